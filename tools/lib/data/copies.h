#pragma once

#include "data/collection.h"

/* Sets each sample's `original`, whatever the labels. A group holds pictures with equal pixels,
 * those that a list puts together, and those that look like turned, cropped, mirrored, dimmed or
 * resized copies of each other, directly or through others. Where such likeness joins much of a
 * class, as under a fixed camera, it is judged more strictly, with a notice. */
void copies_find(collection *images);
