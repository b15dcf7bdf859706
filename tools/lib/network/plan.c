#include "network/plan.h"

#include <string.h>

#include "base/error.h"
#include "network/kinds.h"

static bool within(const char *name, int value, int lowest, int highest) {
    return (value >= lowest && value <= highest) ||
           fail("%s must be from %d to %d, not %d", name, lowest, highest, value);
}

bool plan_begin(network_plan *plan, shape input, int classes, double rate_factor) {
    *plan = (network_plan){.input = input,
                           .classes = classes,
                           .rate_factor = rate_factor,
                           .layer_count = 1,
                           .layers = {{LAYER_IMAGES, "images", .output = input}}};
    return within("the image's height", input.height, 1, MAX_IMAGE_SIDE) &&
           within("the image's width", input.width, 1, MAX_IMAGE_SIDE) &&
           within("the number of channels", input.channels, 1, MAX_CHANNELS) &&
           within("the number of classes", classes, 2, MAX_CLASSES) &&
           ((rate_factor > 0 && rate_factor <= MAX_RATE_FACTOR) ||
            fail("the rate factor must be above 0 and at most %d", MAX_RATE_FACTOR));
}

/* Names go into model files and drawings as they are. */
static bool check_name(const network_plan *plan, const char *name) {
    if (!*name || name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789._")])
        return fail("its name must consist of small letters, digits, dots and underscores");
    for (int index = 0; index < plan->layer_count; index++)
        if (strcmp(plan->layers[index].name, name) == 0)
            return fail("layer %d has the same name", index);
    return true;
}

/* Only feature maps can be summed or read from afar, so the layers after them form a chain. */
static bool check_inputs(const network_plan *plan, const layer *added) {
    const int last = plan->layer_count - 1;
    if (!layer_gives_map(&plan->layers[last]) &&
        (added->input_count > 1 || added->inputs[0] != last))
        return fail("it must take the layer before it, and no other");
    for (int i = 0; i < added->input_count; i++) {
        if (added->inputs[i] > last || (i && added->inputs[i] <= added->inputs[i - 1]))
            return fail("its inputs must be earlier layers, in rising order");
        const layer *source = &plan->layers[added->inputs[i]];
        if (!(KINDS_OF_LAYER[added->kind].takes & KINDS_OF_LAYER[source->kind].gives) ||
            (added->input_count > 1 && !layer_gives_map(source)))
            return fail("it cannot take %s", source->name);
        if (memcmp(&source->output, &plan->layers[added->inputs[0]].output, sizeof(shape)) != 0)
            return fail("its inputs differ in shape");
    }
    return true;
}

static bool fit(const network_plan *plan, layer *added) {
    const kind_of_layer *kind = &KINDS_OF_LAYER[added->kind];
    if (!check_name(plan, added->name) || !check_inputs(plan, added) ||
        !within("its width", added->width, kind->max_width > 0, kind->max_width))
        return false;
    if ((added->downsampling && !kind->window) || (added->activation && !kind->activates))
        return fail("a %s layer has no such option", kind->name);
    added->input = plan->layers[added->inputs[0]].output;
    added->output = kind->output(added);
    return shape_size(added->output) ||
           fail("its input of %dx%d is too small", added->input.height, added->input.width);
}

bool plan_add(network_plan *plan, layer added) {
    if (plan->layer_count == MAX_LAYERS)
        return fail("a network has at most %d layers", MAX_LAYERS);
    if (!added.input_count)
        added.inputs[added.input_count++] = (uint8_t)(plan->layer_count - 1);
    if (!fit(plan, &added))
        return fail("layer %d: %s", plan->layer_count, failure());
    if (added.kind == LAYER_DENSE) {
        added.first_dropout_unit = plan->dropout_units;
        plan->dropout_units += added.width;
    }
    plan->layers[plan->layer_count++] = added;
    return true;
}

bool plan_end(const network_plan *plan) {
    const layer *last = &plan->layers[plan->layer_count - 1];
    if (last->kind != LAYER_CLASSIFIER || last->width != plan->classes)
        return fail("the last layer must be a classifier of %d classes", plan->classes);
    for (int index = 0; index < plan->layer_count - 1; index++)
        if (plan_last_reader(plan, index) == index)
            return fail("nothing reads %s", plan->layers[index].name);
    return true;
}

int plan_last_reader(const network_plan *plan, int index) {
    int reader = plan->layer_count - 1;
    while (reader > index &&
           !memchr(plan->layers[reader].inputs, index, plan->layers[reader].input_count))
        reader--;
    return reader;
}

const layer *plan_find(const network_plan *plan, layer_kind kind) {
    for (const layer *each = plan->layers; each < plan->layers + plan->layer_count; each++)
        if (each->kind == kind)
            return each;
    return nullptr;
}

bool layer_convolves(const layer *of) {
    return KINDS_OF_LAYER[of->kind].window > 0;
}

int plan_convolutions(const network_plan *plan) {
    int count = 0;
    for (int index = 0; index < plan->layer_count; index++)
        count += layer_convolves(&plan->layers[index]);
    return count;
}
