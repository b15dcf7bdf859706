/* Drawing photos' splits so that they stay put. docs/splits.md has the promise. */
#pragma once

#include "data/ledger.h"

/* Moves training samples to the splits that are `drawn`, and records every such choice in `ledger`.
 * A photo that the ledger knows keeps its split, and a new one follows its group. A new group goes
 * by a hash of its content, unless a class needs it elsewhere. */
void lots_draw(collection *images, const bool drawn[SPLIT_NONE], uint64_t seed,
               split_ledger *ledger);
