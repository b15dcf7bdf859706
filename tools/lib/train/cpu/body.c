#include "train/cpu/body.h"

static shape stage_output(const network_plan *plan, int index) {
    shape size = plan_stage_input(plan, index);
    size.channels = padded(plan->stages[index].width);
    return size;
}

/* Memory for unit `position` of whichever stage is at work. */
static cell *shared_cells(arena *memory, const network_plan *plan, int position, int images) {
    size_t cells = 0;
    for (int s = 0; s < plan->stage_count; s++)
        if (position < plan->stages[s].unit_count)
            cells = larger(cells, shape_size(stage_output(plan, s)));
    return arena_take(memory, cells * images, sizeof(cell));
}

/* Its activation starts as the value itself, which is what a pooled map needs. */
static map open_map(arena *memory, shape size, int images) {
    const size_t channels = size.channels;
    float *factors = arena_take(memory, (4 + 2 * (size_t)images) * channels, sizeof(float));
    for (size_t c = 0; c < channels; c++)
        factors[c] = 1;
    return (map){.size = size,
                 .scale = factors,
                 .shift = factors + channels,
                 .slope = factors + 2 * channels,
                 .offset = factors + 3 * channels,
                 .sums = factors + 4 * channels};
}

static cell *own_cells(arena *memory, const map *of, int images) {
    return arena_take(memory, shape_size(of->size) * images, sizeof(cell));
}

static map_sum outputs_of(stage *within, unit_set units) {
    map_sum sum = {0};
    for (int u = 0; u < within->unit_count; u++)
        if (units >> u & 1)
            sum.maps[sum.count++] = &within->units[u].output;
    return sum;
}

static void open_stage(body *self, int index, arena *memory, const network_plan *plan,
                       const engine_options *options, cell *const shared[MAX_STAGE_UNITS]) {
    stage *opened = &self->stages[index];
    const stage_plan *planned = &plan->stages[index];
    const shape size = stage_output(plan, index);
    opened->unit_count = planned->unit_count;
    for (int u = 0; u < opened->unit_count; u++) {
        unit *added = &opened->units[u];
        added->sources = outputs_of(opened, planned->sources[u]);
        if (u == 0 && index > 0)
            added->sources = (map_sum){{&self->stages[index - 1].pooled}, 1};
        added->convolution =
            added->sources.count
                ? convolution_open(memory, added->sources.maps[0]->size, size.channels)
                : first_convolution_open(memory, plan->input, size.channels);
        /* Training keeps every value for the backward pass, but only one stage's gradients. */
        map *out = &added->output;
        *out = open_map(memory, size, options->batch);
        out->values = options->trains ? own_cells(memory, out, options->batch) : shared[u];
        out->gradient = shared[u];
    }
    opened->to_pool = outputs_of(opened, planned->pooled);
    const shape halved = {size.height / 2, size.width / 2, size.channels};
    opened->pooled = open_map(memory, halved, options->batch);
    opened->pooled.values = own_cells(memory, &opened->pooled, options->batch);
    if (options->trains)
        opened->pooled.gradient = own_cells(memory, &opened->pooled, options->batch);
}

const parameter *body_open(body *self, arena *memory, workers *team, const network_plan *plan,
                           const engine_options *options, const parameter *tensors) {
    cell *shared[MAX_STAGE_UNITS];
    for (int u = 0; u < MAX_STAGE_UNITS; u++)
        shared[u] = shared_cells(memory, plan, u, options->batch);
    size_t partial_floats = 0;
    self->stage_count = plan->stage_count;
    for (int s = 0; s < self->stage_count; s++) {
        open_stage(self, s, memory, plan, options, shared);
        workers_need(team, shape_size(stage_output(plan, s)));
        for (int u = 0; u < self->stages[s].unit_count; u++, tensors += UNIT_TENSORS) {
            unit *opened = &self->stages[s].units[u];
            opened->tensors = tensors;
            workers_need(team, opened->convolution->scratch_floats);
            size_t shares = unit_shares(opened, options->batch);
            partial_floats = larger(partial_floats, shares * tensors[UNIT_FILTERS].size);
        }
    }
    if (options->trains)
        self->partial_gradients = arena_take(memory, partial_floats, sizeof(float));
    return tensors;
}

void body_close(body *self) {
    for (stage *s = self->stages; s < self->stages + self->stage_count; s++)
        for (unit *u = s->units; u < s->units + s->unit_count; u++)
            if (u->convolution->calls->close)
                u->convolution->calls->close(u->convolution);
}

void body_forget_filters(body *self) {
    for (stage *s = self->stages; s < self->stages + self->stage_count; s++)
        for (unit *u = s->units; u < s->units + s->unit_count; u++)
            u->prepared = false;
}

const map *body_output(const body *self) {
    return &self->stages[self->stage_count - 1].pooled;
}

void body_forward(body *self, const batch *images, bool training, const workers *team) {
    for (stage *s = self->stages; s < self->stages + self->stage_count; s++) {
        for (int u = 0; u < s->unit_count; u++)
            unit_forward(&s->units[u], images, training, team);
#pragma omp parallel for num_threads(team->threads)
        for (int image = 0; image < images->count; image++)
            pool_forward(&s->pooled, &s->to_pool, image, own_scratch(team));
        s->pooled.has_gradient = false;
    }
}

void body_backward(body *self, const batch *images, const workers *team) {
    for (int index = self->stage_count - 1; index >= 0; index--) {
        stage *s = &self->stages[index];
#pragma omp parallel for num_threads(team->threads)
        for (int image = 0; image < images->count; image++)
            pool_backward(&s->pooled, &s->to_pool, image, own_scratch(team));
        for (int m = 0; m < s->to_pool.count; m++)
            s->to_pool.maps[m]->has_gradient = true;
        for (int u = s->unit_count - 1; u >= 0; u--)
            unit_backward(&s->units[u], images, self->partial_gradients, team);
    }
}
