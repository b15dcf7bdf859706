/* Convolutions by oneDNN, whose kernels use AMX. Each runs on one thread, on one piece, with its
 * factors as cells and its result in fp32. */
#include <omp.h>
#include <oneapi/dnnl/dnnl.h>
#include <string.h>

#include "base/error.h"
#include "train/cpu/convolution.h"

constexpr int PIECE_PIXELS = 2048;
constexpr int MOST_PIECE_IMAGES = 16;
constexpr int OPERANDS = 3;

/* A primitive, with the names and layouts of its operands. The last operand is its result. */
typedef struct {
    dnnl_primitive_t primitive;
    int count, names[OPERANDS];
    const_dnnl_memory_desc_t layouts[OPERANDS], scratchpad;
} operation;

/* Where the parts of a piece lie in a thread's scratch memory, in floats. */
typedef struct {
    size_t input, output, input_cells, output_cells, gradient, gradient_sum, scratchpad;
} scratch_layout;

typedef struct {
    convolution base;
    dnnl_engine_t engine;
    operation convolve[2], pack[2]; /* by direction; `pack` lays the filters out for `convolve` */
    operation correlate, unpack;    /* the filters' gradient, and its way back to our layout */
    void *packed;
    size_t gradient_floats;
    scratch_layout at;
} onednn;

/* These calls fail only where memory runs out. */
static void check(dnnl_status_t status) {
    if (status != dnnl_success)
        die("oneDNN failed with status %d; PRECISION=fp32 trains without it", (int)status);
}

static size_t floats_for(const_dnnl_memory_desc_t layout) {
    return (dnnl_memory_desc_get_size(layout) + 63) / 64 * 16;
}

static void run(const onednn *self, const operation *what, const void *const operands[OPERANDS],
                void *scratchpad) {
    dnnl_exec_arg_t arguments[OPERANDS + 1];
    for (int i = 0; i <= what->count; i++) {
        const bool is_operand = i < what->count && i < OPERANDS;
        arguments[i].arg = is_operand ? what->names[i] : DNNL_ARG_SCRATCHPAD;
        check(dnnl_memory_create(&arguments[i].memory,
                                 is_operand ? what->layouts[i] : what->scratchpad, self->engine,
                                 is_operand ? (void *)operands[i] : scratchpad));
    }
    dnnl_stream_t stream;
    check(dnnl_stream_create(&stream, self->engine, dnnl_stream_default_flags));
    const int threads = omp_get_max_threads();
    omp_set_num_threads(1);
    check(dnnl_primitive_execute(what->primitive, stream, what->count + !!scratchpad, arguments));
    check(dnnl_stream_wait(stream));
    omp_set_num_threads(threads);
    dnnl_stream_destroy(stream);
    for (int i = 0; i <= what->count; i++)
        dnnl_memory_destroy(arguments[i].memory);
}

static void prepare(convolution *base, const float *filters, direction pass, int threads) {
    (void)threads;
    const onednn *self = (const onednn *)base;
    run(self, &self->pack[pass], (const void *[]){filters, self->packed, nullptr}, nullptr);
}

static piece begin(const convolution *base, float *scratch, direction pass) {
    (void)pass;
    const onednn *self = (const onednn *)base;
    const shape output = {base->input.height, base->input.width, base->filters};
    /* By the time its gradient is written, the input has been copied to cells. */
    const sheet input = sheet_channels_last(scratch + self->at.input, base->input);
    return (piece){.input = input,
                   .output = sheet_channels_last(scratch + self->at.output, output),
                   .input_gradient = input,
                   .room = scratch};
}

/* The primitives always take a whole piece, so a short one is filled up with zeros. */
static const cell *to_cells(const onednn *self, const piece *work, size_t at, const sheet *from) {
    cell *cells = (cell *)(work->room + at);
    const size_t used = work->images * from->image, whole = self->base.piece_images * from->image;
    for (size_t i = 0; i < used; i += LANES)
        store_cells(cells + i, load(from->values + i));
    memset(cells + used, 0, (whole - used) * sizeof *cells);
    return cells;
}

static void forward(const convolution *base, const piece *work) {
    const onednn *self = (const onednn *)base;
    const cell *input = to_cells(self, work, self->at.input_cells, &work->input);
    run(self, &self->convolve[FORWARD], (const void *[]){input, self->packed, work->output.values},
        work->room + self->at.scratchpad);
}

static void backward(const convolution *base, const piece *work) {
    const onednn *self = (const onednn *)base;
    const cell *input = to_cells(self, work, self->at.input_cells, &work->input);
    const cell *output = to_cells(self, work, self->at.output_cells, &work->output);
    float *gradient = work->room + self->at.gradient, *sum = work->room + self->at.gradient_sum;
    float *scratchpad = work->room + self->at.scratchpad;
    run(self, &self->correlate, (const void *[]){input, output, work->pieces_done ? gradient : sum},
        scratchpad);
    for (size_t i = 0; work->pieces_done && i < self->gradient_floats; i += LANES)
        store(sum + i, load(sum + i) + load(gradient + i));
    run(self, &self->convolve[BACKWARD],
        (const void *[]){output, self->packed, work->input_gradient.values}, scratchpad);
}

static void finish(const convolution *base, const piece *work, float *gradient) {
    const onednn *self = (const onednn *)base;
    run(self, &self->unpack,
        (const void *[]){work->room + self->at.gradient_sum, gradient, nullptr},
        work->room + self->at.scratchpad);
}

static void close_primitives(convolution *base) {
    onednn *self = (onednn *)base;
    for (direction pass = FORWARD; pass <= BACKWARD; pass++) {
        dnnl_primitive_destroy(self->convolve[pass].primitive);
        dnnl_primitive_destroy(self->pack[pass].primitive);
    }
    dnnl_primitive_destroy(self->correlate.primitive);
    dnnl_primitive_destroy(self->unpack.primitive);
    dnnl_engine_destroy(self->engine);
}

/* Releases `description`. The primitive holds a copy, in which the layouts lie. */
static operation operation_of(dnnl_primitive_desc_t description, int first, int second, int third) {
    operation made = {.count = third ? 3 : 2, .names = {first, second, third}};
    check(dnnl_primitive_create(&made.primitive, description));
    dnnl_primitive_desc_destroy(description);
    const_dnnl_primitive_desc_t kept;
    check(dnnl_primitive_get_primitive_desc(made.primitive, &kept));
    for (int i = 0; i < made.count; i++)
        made.layouts[i] = dnnl_primitive_desc_query_md(kept, dnnl_query_exec_arg_md, made.names[i]);
    made.scratchpad = dnnl_primitive_desc_query_md(kept, dnnl_query_scratchpad_md, 0);
    return made;
}

static operation reorder_of(const onednn *self, const_dnnl_memory_desc_t from,
                            const_dnnl_memory_desc_t to, const_dnnl_primitive_attr_t attributes) {
    dnnl_primitive_desc_t found;
    check(dnnl_reorder_primitive_desc_create(&found, from, self->engine, to, self->engine,
                                             attributes));
    return operation_of(found, DNNL_ARG_FROM, DNNL_ARG_TO, 0);
}

/* Layouts of a piece's arrays. oneDNN chooses those of the packed filters and their gradient. */
enum { INPUT, INPUT_CELLS, OUTPUT, OUTPUT_CELLS, FILTERS, PACKED, GRADIENT, LAYOUTS };

static void describe(const convolution *base, dnnl_memory_desc_t layouts[LAYOUTS]) {
    const shape size = base->input;
    const dnnl_dims_t input = {base->piece_images, size.channels, size.height, size.width};
    const dnnl_dims_t output = {base->piece_images, base->filters, size.height, size.width};
    const dnnl_dims_t filters = {base->filters, size.channels, 3, 3};
    const dnnl_data_type_t cells = CELLS_PER_WORD == 2 ? dnnl_bf16 : dnnl_f32;
    const struct {
        const dnnl_dim_t *sizes;
        dnnl_data_type_t type;
        dnnl_format_tag_t order;
    } wanted[LAYOUTS] = {
        [INPUT] = {input, dnnl_f32, dnnl_nhwc},
        [INPUT_CELLS] = {input, cells, dnnl_nhwc},
        [OUTPUT] = {output, dnnl_f32, dnnl_nhwc},
        [OUTPUT_CELLS] = {output, cells, dnnl_nhwc},
        [FILTERS] = {filters, dnnl_f32, dnnl_hwio},
        [PACKED] = {filters, cells, dnnl_format_tag_any},
        [GRADIENT] = {filters, dnnl_f32, dnnl_format_tag_any},
    };
    for (int i = 0; i < LAYOUTS; i++)
        check(dnnl_memory_desc_create_with_tag(&layouts[i], 4, wanted[i].sizes, wanted[i].type,
                                               wanted[i].order));
}

/* `shared` lets threads run one primitive at the same time, each with a scratchpad of its own. */
static void create_operations(onednn *self, const dnnl_memory_desc_t of[LAYOUTS],
                              const_dnnl_primitive_attr_t shared) {
    const dnnl_dims_t ones = {1, 1}, zeros = {0, 0};
    const dnnl_alg_kind_t direct = dnnl_convolution_direct;
    dnnl_primitive_desc_t forth, back, across;
    check(dnnl_convolution_forward_primitive_desc_create(
        &forth, self->engine, dnnl_forward_training, direct, of[INPUT_CELLS], of[PACKED], nullptr,
        of[OUTPUT], ones, zeros, ones, ones, shared));
    check(dnnl_convolution_backward_data_primitive_desc_create(
        &back, self->engine, direct, of[INPUT], of[PACKED], of[OUTPUT_CELLS], ones, zeros, ones,
        ones, forth, shared));
    check(dnnl_convolution_backward_weights_primitive_desc_create(
        &across, self->engine, direct, of[INPUT_CELLS], of[GRADIENT], nullptr, of[OUTPUT_CELLS],
        ones, zeros, ones, ones, forth, shared));
    self->convolve[FORWARD] = operation_of(forth, DNNL_ARG_SRC, DNNL_ARG_WEIGHTS, DNNL_ARG_DST);
    self->convolve[BACKWARD] =
        operation_of(back, DNNL_ARG_DIFF_DST, DNNL_ARG_WEIGHTS, DNNL_ARG_DIFF_SRC);
    self->correlate = operation_of(across, DNNL_ARG_SRC, DNNL_ARG_DIFF_DST, DNNL_ARG_DIFF_WEIGHTS);
    for (direction pass = FORWARD; pass <= BACKWARD; pass++)
        self->pack[pass] = reorder_of(self, of[FILTERS], self->convolve[pass].layouts[1], nullptr);
    self->unpack = reorder_of(self, self->correlate.layouts[2], of[FILTERS], shared);
}

static size_t reserve(convolution *base, size_t floats) {
    base->scratch_floats += floats;
    return base->scratch_floats - floats;
}

static void lay_out_scratch(onednn *self, const dnnl_memory_desc_t of[LAYOUTS]) {
    convolution *base = &self->base;
    self->gradient_floats = floats_for(self->correlate.layouts[2]);
    self->at.input = reserve(base, floats_for(of[INPUT]));
    self->at.output = reserve(base, floats_for(of[OUTPUT]));
    self->at.input_cells = reserve(base, floats_for(of[INPUT_CELLS]));
    self->at.output_cells = reserve(base, floats_for(of[OUTPUT_CELLS]));
    self->at.gradient = reserve(base, self->gradient_floats);
    self->at.gradient_sum = reserve(base, self->gradient_floats);
    size_t most =
        larger(floats_for(self->correlate.scratchpad), floats_for(self->unpack.scratchpad));
    for (direction pass = FORWARD; pass <= BACKWARD; pass++)
        most = larger(most, floats_for(self->convolve[pass].scratchpad));
    self->at.scratchpad = reserve(base, most);
}

convolution *convolution_open(arena *memory, shape input, int filters) {
    static const convolution_calls calls = {prepare,  begin,  forward,
                                            backward, finish, close_primitives};
    onednn *self = arena_take(memory, 1, sizeof *self);
    int images = MOST_PIECE_IMAGES;
    while (images > 1 && images * input.height * input.width > PIECE_PIXELS)
        images /= 2;
    self->base = (convolution){&calls, input, filters, images, 0};

    dnnl_memory_desc_t layouts[LAYOUTS];
    dnnl_primitive_attr_t shared;
    describe(&self->base, layouts);
    check(dnnl_engine_create(&self->engine, dnnl_cpu, 0));
    check(dnnl_primitive_attr_create(&shared));
    check(dnnl_primitive_attr_set_scratchpad_mode(shared, dnnl_scratchpad_mode_user));
    /* A primitive divides its work among as many threads as there are when it is created. */
    const int threads = omp_get_max_threads();
    omp_set_num_threads(1);
    create_operations(self, layouts, shared);
    omp_set_num_threads(threads);
    lay_out_scratch(self, layouts);
    self->packed = arena_take(memory,
                              larger(floats_for(self->convolve[FORWARD].layouts[1]),
                                     floats_for(self->convolve[BACKWARD].layouts[1])),
                              sizeof(float));
    dnnl_primitive_attr_destroy(shared);
    for (int i = 0; i < LAYOUTS; i++)
        dnnl_memory_desc_destroy(layouts[i]);
    return &self->base;
}
