#pragma once

#include "data/collection.h"

/* Sets each sample's `original`. Copies are images with equal pixels and, within a class, those
 * that differ no more than by resizing, saving again, brightening or mirroring. The time is about
 * linear. */
void copies_find(collection *images);
