/* What each kind of layer is, whichever back end runs it: its name, its shapes and its tensors. */
#pragma once

#include "network/tensors.h"

/* What passes from one layer to another. */
typedef enum : uint8_t { IMAGES = 1, FEATURE_MAP = 2, VECTOR = 4, LOGITS = 8 } value_form;

typedef struct {
    const char *name;
    uint8_t takes; /* a set of forms */
    value_form gives;
    int max_width;  /* 0 for a kind without a width */
    int window;     /* the side of a convolution's, else 0 */
    bool activates; /* by the layer's `activation` */
    shape (*output)(const layer *of);

    /* Fills `parts` but for their offsets, and returns their number. May be nullptr. */
    int (*tensors)(const network_plan *plan, const layer *of, tensor parts[MAX_LAYER_TENSORS]);
} kind_of_layer;

extern const kind_of_layer KINDS_OF_LAYER[LAYER_KINDS];
extern const char *const ACTIVATION_NAMES[ACTIVATION_KINDS];
extern const char *const DOWNSAMPLING_NAMES[DOWNSAMPLING_KINDS];

static inline bool layer_gives_map(const layer *of) {
    return KINDS_OF_LAYER[of->kind].gives == FEATURE_MAP;
}

/* The layer's tensors, named without the layer's own name. Returns their number. */
static inline int layer_tensors(const network_plan *plan, const layer *of,
                                tensor parts[MAX_LAYER_TENSORS]) {
    const kind_of_layer *kind = &KINDS_OF_LAYER[of->kind];
    return kind->tensors ? kind->tensors(plan, of, parts) : 0;
}
