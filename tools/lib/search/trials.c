#include "search/trials.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "base/memory.h"

constexpr int FIRST_SLOT_COUNT = 64;

/* The genome's slot, or the empty one where it belongs. */
static int *slot_of(const trial_log *log, const genome *genes) {
    for (size_t probe = XXH3_64bits(genes, sizeof *genes);; probe++) {
        int *slot = &log->slots[probe & (log->slot_count - 1)];
        if (!*slot || memcmp(&log->trials[*slot - 1].genes, genes, sizeof *genes) == 0)
            return slot;
    }
}

static void grow(trial_log *log) {
    log->slot_count = log->slot_count ? 2 * log->slot_count : FIRST_SLOT_COUNT;
    log->trials = reallocate(log->trials, log->slot_count / 2, sizeof *log->trials);
    free(log->slots);
    log->slots = allocate(log->slot_count, sizeof *log->slots);
    for (int index = 0; index < log->count; index++)
        *slot_of(log, &log->trials[index].genes) = index + 1;
}

bool trials_hold(const trial_log *log, const genome *canonical) {
    return log->count && *slot_of(log, canonical);
}

bool trials_add(trial_log *log, const genome *canonical, double fitness) {
    if ((size_t)log->count == log->slot_count / 2)
        grow(log);
    int *slot = slot_of(log, canonical);
    if (*slot)
        return false;
    log->trials[log->count] = (trial){*canonical, fitness};
    *slot = ++log->count;
    return true;
}

void trials_free(trial_log *log) {
    free(log->trials);
    free(log->slots);
    *log = (trial_log){0};
}
