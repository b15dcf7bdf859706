/* The C headers that this back end implements, as C++ reads them. */
#pragma once

extern "C" {
#include "base/error.h"
#include "train/backend.h"
}
