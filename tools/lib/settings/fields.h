/* For report/, until it reads the settings as a struct. */
#pragma once

#include "base/json_fields.h"
#include "base/memory.h"
#include "stats/describe.h"

int setting_list(const char *text, int *values, int room);
