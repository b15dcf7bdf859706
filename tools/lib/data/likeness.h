/* Whether two pictures show the same thing, once one is laid over the other. */
#pragma once

#include "data/sketch.h"

/* Lays the pictures over each other so that the two landmarks meet, refines that affine map, and
 * returns the correlation of their fine detail, at most 1. It is 0 where they do not align, or only
 * by a small overlap or a strong distortion. */
float likeness_of(const sketch *a, const landmark *in_a, const sketch *b, const landmark *in_b);
