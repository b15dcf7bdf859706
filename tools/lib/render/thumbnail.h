#pragma once

#include <stdint.h>
#include <stdio.h>

#include "base/shape.h"

/* Writes an image of 1 to 4 channels as a data: address that holds a PNG. */
void put_thumbnail(FILE *stream, const uint8_t *pixels /* (H, W, C) */, shape image);
