/* The space of blocks: a stem, up to five stages of one kind of block each, and a pooling head.
 *
 *     stem32-conv64x2p-skip256x1p-res64x3s-max-gelu-in100-r1
 *
 * A stage is written as its kind, its width, its number of blocks, and p or s where it starts by
 * pooling or with a stride. The head, the activation, the input's size in percent and the rate
 * follow. docs/methods.md describes the kinds. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/integers.h"
#include "base/memory.h"
#include "space/calls.h"

constexpr int STAGES = 5;
constexpr int MOST_BLOCKS = 9;     /* in a genome that a user writes */
constexpr int SMALLEST_HALVED = 4; /* a map with a shorter side is not downsampled */
constexpr int EXPANSION = 4;       /* of an inverted block */

/* The largest genomes would take a hundred times the work of the paper's networks. Where MAX_FLOPS
 * is not given, this keeps a search to about the paper's size. */
constexpr int USUAL_FLOPS_A_PIXEL = 400000;
constexpr int FEWEST_PIXELS = 64;

typedef enum { CONV, SKIP, RESIDUAL, SEPARABLE, INVERTED, BLOCK_KINDS } block_kind;
static const char *const KIND_NAMES[] = {"conv", "skip", "res", "sep", "inv"};
static const char *const DOWNSAMPLING_MARKS[] = {"", "p", "s"};
static const char *const HEAD_NAMES[] = {"max", "mean"};
static const char *const ACTIVATIONS[] = {"relu", "gelu"};

/* A design has the value of each gene, where a genome has its place among the gene's choices. */
enum { BLOCKS, KIND, WIDTH, DOWNSAMPLING, STAGE_GENES };
enum {
    STEM_WIDTH,
    STEM_DOWNSAMPLING,
    FIRST_STAGE,
    HEAD = FIRST_STAGE + STAGES * STAGE_GENES,
    ACTIVATION,
    INPUT_PERCENT,
    RATE_PERCENT,
    GENES
};

typedef struct {
    int of[GENES];
} design;

typedef struct {
    const char *name;
    int count, values[12];
} gene_choices;

static gene_choices choices_of(int gene) {
    static const gene_choices OF_STAGE[] = {
        [BLOCKS] = {"number of blocks", 5, {0, 1, 2, 3, 4}},
        [KIND] = {"kind", BLOCK_KINDS, {CONV, SKIP, RESIDUAL, SEPARABLE, INVERTED}},
        [WIDTH] = {"width", 12, {8, 16, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512}},
        [DOWNSAMPLING] = {"downsampling", DOWNSAMPLING_KINDS, {0, 1, 2}}};
    static const gene_choices OTHERS[] = {
        [STEM_WIDTH] = {"stem width", 6, {8, 16, 24, 32, 48, 64}},
        [STEM_DOWNSAMPLING] = {"downsampling", DOWNSAMPLING_KINDS, {0, 1, 2}},
        [HEAD] = {"head", 2, {0, 1}},
        [ACTIVATION] = {"activation", 2, {0, 1}},
        [INPUT_PERCENT] = {"input size", 4, {25, 50, 75, 100}},
        [RATE_PERCENT] = {"rate, in percent,", 5, {50, 70, 100, 140, 200}}};
    return gene >= FIRST_STAGE && gene < HEAD ? OF_STAGE[(gene - FIRST_STAGE) % STAGE_GENES]
                                              : OTHERS[gene];
}

static design design_of(const genome *genes) {
    design values;
    for (int gene = 0; gene < GENES; gene++)
        values.of[gene] = choices_of(gene).values[genes->genes[gene]];
    return values;
}

static int stage_start(int stage) {
    return FIRST_STAGE + stage * STAGE_GENES;
}

/* Stages at the end whose genes are all at their first choice are left out. */
static genome_text design_print(const design *values) {
    const design blank = design_of(&(genome){});
    int stages = STAGES;
    while (stages && memcmp(values->of + stage_start(stages - 1), blank.of + FIRST_STAGE,
                            STAGE_GENES * sizeof(int)) == 0)
        stages--;
    genome_text printed;
    char *next = printed.text;
    const int *of = values->of;
    next += sprintf(next, "stem%d%s", of[STEM_WIDTH], DOWNSAMPLING_MARKS[of[STEM_DOWNSAMPLING]]);
    for (const int *stage = of + FIRST_STAGE; stage < of + stage_start(stages);
         stage += STAGE_GENES)
        next += sprintf(next, "-%s%dx%d%s", KIND_NAMES[stage[KIND]], stage[WIDTH], stage[BLOCKS],
                        DOWNSAMPLING_MARKS[stage[DOWNSAMPLING]]);
    sprintf(next, "-%s-%s-in%d-r%g", HEAD_NAMES[of[HEAD]], ACTIVATIONS[of[ACTIVATION]],
            of[INPUT_PERCENT], of[RATE_PERCENT] / 100.0);
    return printed;
}

static bool take_downsampling(const char **text, int *value) {
    *value = text_take(text, "p") ? DOWNSAMPLING_POOL : text_take(text, "s") * DOWNSAMPLING_STRIDE;
    return text_take(text, "-") || fail("a dash must follow the stem and each stage");
}

static bool take_name(const char **text, const char *const *names, int count, int *value) {
    for (int name = 0; name < count; name++)
        if (text_take(text, names[name])) {
            *value = name;
            return true;
        }
    return false;
}

static bool design_parse(const char *text, design *values) {
    *values = design_of(&(genome){});
    int *of = values->of;
    if (!(text_take(&text, "stem") || fail("a genome of SPACE=blocks starts like stem32")) ||
        !text_take_integer(&text, "the stem's width", 1, MAX_WIDTH, &of[STEM_WIDTH]) ||
        !take_downsampling(&text, &of[STEM_DOWNSAMPLING]))
        return false;
    for (int *stage = of + FIRST_STAGE;
         stage < of + HEAD && take_name(&text, KIND_NAMES, BLOCK_KINDS, &stage[KIND]);
         stage += STAGE_GENES)
        if (!text_take_integer(&text, "a stage's width", 1, MAX_WIDTH, &stage[WIDTH]) ||
            !(text_take(&text, "x") || fail("a stage is written like conv64x2")) ||
            !text_take_integer(&text, "the number of blocks", 0, MOST_BLOCKS, &stage[BLOCKS]) ||
            !take_downsampling(&text, &stage[DOWNSAMPLING]))
            return false;
    if (!take_name(&text, HEAD_NAMES, COUNT_OF(HEAD_NAMES), &of[HEAD]) || !text_take(&text, "-") ||
        !take_name(&text, ACTIVATIONS, COUNT_OF(ACTIVATIONS), &of[ACTIVATION]) ||
        !text_take(&text, "-in"))
        return fail("after at most %d stages of conv, skip, res, sep or inv, it must end like "
                    "max-relu-in100-r1",
                    STAGES);
    return text_take_integer(&text, "the input's size", 1, 100, &of[INPUT_PERCENT]) &&
           (text_take(&text, "-r") || fail("it must end in a rate, such as -r1")) &&
           text_take_rate(&text, &of[RATE_PERCENT]) &&
           (!*text || fail("it goes on after its rate"));
}

/* Adds layers to a plan. After a failure it adds no more. */
typedef struct {
    network_plan *plan;
    layer next; /* its inputs are the layers whose sum is the network's output so far */
    activation_kind activation;
    int stage, layers_in_stage;
    bool failed;
} builder;

static shape shape_so_far(const builder *self) {
    return self->plan->layers[self->next.inputs[0]].output;
}

static void add(builder *self, layer added) {
    added.input_count = self->next.input_count;
    memcpy(added.inputs, self->next.inputs, sizeof added.inputs);
    if (smaller(shape_so_far(self).height, shape_so_far(self).width) < SMALLEST_HALVED)
        added.downsampling = DOWNSAMPLING_NONE;
    if (!*added.name)
        snprintf(added.name, sizeof added.name, "stage%hhu.layer%hhu", (uint8_t)self->stage,
                 (uint8_t)self->layers_in_stage++);
    self->failed = self->failed || !plan_add(self->plan, added);
    self->next = (layer){.input_count = 1, .inputs = {self->plan->layer_count - 1}};
}

static void convolve(builder *self, layer_kind kind, int width, downsampling_kind downsampling) {
    add(self, (layer){kind, .width = width, self->activation, downsampling});
}

static void project(builder *self, layer_kind kind, int width, downsampling_kind downsampling) {
    add(self, (layer){kind, .width = width, ACTIVATION_NONE, downsampling});
}

/* The next layer takes the sum of the last one and the inputs of `earlier`. */
static void join(builder *self, layer earlier) {
    earlier.inputs[earlier.input_count++] = self->next.inputs[0];
    self->next = earlier;
}

static void add_residual(builder *self, int width, downsampling_kind downsampling) {
    const layer input = self->next;
    if (downsampling || shape_so_far(self).channels != width ||
        input.input_count == MAX_LAYER_INPUTS)
        project(self, LAYER_POINTWISE, width, downsampling);
    const layer shortcut = self->next;
    self->next = input;
    convolve(self, LAYER_CONVOLUTION, width, downsampling);
    project(self, LAYER_CONVOLUTION, width, DOWNSAMPLING_NONE);
    join(self, shortcut);
    add(self, (layer){LAYER_ADD, .activation = self->activation});
}

static void add_inverted(builder *self, int width, downsampling_kind downsampling) {
    const layer input = self->next;
    const int channels = shape_so_far(self).channels;
    convolve(self, LAYER_POINTWISE, smaller(EXPANSION * channels, MAX_WIDTH), DOWNSAMPLING_NONE);
    convolve(self, LAYER_DEPTHWISE, 0, downsampling);
    project(self, LAYER_POINTWISE, width, DOWNSAMPLING_NONE);
    if (!downsampling && channels == width && input.input_count < MAX_LAYER_INPUTS - 1)
        join(self, input);
}

static void add_skipped_pair(builder *self, int width) {
    const layer input = self->next;
    convolve(self, LAYER_CONVOLUTION, width, DOWNSAMPLING_NONE);
    convolve(self, LAYER_CONVOLUTION, width, DOWNSAMPLING_NONE);
    join(self, input);
}

static void add_block(builder *self, const int *stage, bool first) {
    const int width = stage[WIDTH];
    const downsampling_kind downsampling = first ? stage[DOWNSAMPLING] : DOWNSAMPLING_NONE;
    if (stage[KIND] == CONV || (stage[KIND] == SKIP && first))
        convolve(self, LAYER_CONVOLUTION, width, downsampling);
    if (stage[KIND] == SKIP)
        add_skipped_pair(self, width);
    if (stage[KIND] == RESIDUAL)
        add_residual(self, width, downsampling);
    if (stage[KIND] == INVERTED)
        add_inverted(self, width, downsampling);
    if (stage[KIND] == SEPARABLE) {
        convolve(self, LAYER_DEPTHWISE, 0, downsampling);
        convolve(self, LAYER_POINTWISE, width, DOWNSAMPLING_NONE);
    }
}

static bool design_plan(const design *values, const network_frame *frame, network_plan *plan) {
    const int *of = values->of;
    const shape input = {divide_up(frame->input.height * of[INPUT_PERCENT], 100),
                         divide_up(frame->input.width * of[INPUT_PERCENT], 100),
                         frame->input.channels};
    if (!plan_begin(plan, input, frame->classes, of[RATE_PERCENT] / 100.0))
        return false;
    builder self = {plan,
                    {.input_count = 1},
                    .activation = of[ACTIVATION] ? ACTIVATION_HARD_GELU : ACTIVATION_RELU};
    add(&self, (layer){LAYER_CONVOLUTION, "stem", of[STEM_WIDTH], self.activation,
                       .downsampling = of[STEM_DOWNSAMPLING]});
    for (const int *stage = of + FIRST_STAGE; stage < of + HEAD; stage += STAGE_GENES) {
        self.stage += stage[BLOCKS] > 0;
        self.layers_in_stage = 0;
        for (int block = 0; block < stage[BLOCKS]; block++)
            add_block(&self, stage, block == 0);
    }
    add(&self, (layer){of[HEAD] ? LAYER_GLOBAL_MEAN : LAYER_GLOBAL_MAX, .name = "pool"});
    add(&self, (layer){LAYER_CLASSIFIER, "classifier", .width = frame->classes});
    return !self.failed && plan_end(plan);
}

static bool open_space(search_space *space) {
    space->stage_count = STAGES;
    for (int gene = 0; gene < GENES; gene++) {
        const int stage = gene < FIRST_STAGE ? 0 : (gene - FIRST_STAGE) / STAGE_GENES;
        space_add_gene(space, choices_of(gene).count, smaller(stage, STAGES - 1));
    }
    const design smallest = design_of(&(genome){});
    const shape image = space->frame.input;
    const int64_t pixels = larger(FEWEST_PIXELS, (size_t)image.height * image.width);
    return design_plan(&smallest, &space->frame, &(network_plan){}) &&
           space_limit(space, (network_size){.flops = USUAL_FLOPS_A_PIXEL * pixels});
}

static bool parse(const search_space *, const char *text, genome *parsed) {
    design values;
    if (!design_parse(text, &values))
        return false;
    for (int gene = 0; gene < GENES; gene++) {
        const gene_choices choices = choices_of(gene);
        if (!gene_choose(choices.values, choices.count, values.of[gene], choices.name,
                         &parsed->genes[gene]))
            return false;
    }
    return true;
}

static genome_text print(const search_space *, const genome *genes) {
    const design values = design_of(genes);
    return design_print(&values);
}

/* Stages without blocks are dropped. */
static genome canonical_form(const search_space *, const genome *genes) {
    genome canonical = *genes;
    uint8_t *kept = memset(canonical.genes + FIRST_STAGE, 0, HEAD - FIRST_STAGE);
    for (int stage = 0; stage < STAGES; stage++)
        if (genes->genes[stage_start(stage) + BLOCKS])
            kept = mempcpy(kept, genes->genes + stage_start(stage), STAGE_GENES);
    return canonical;
}

static void network_of_genes(const search_space *space, const genome *genes, network_plan *plan) {
    const design values = design_of(genes);
    must(design_plan(&values, &space->frame, plan)); /* no choice passes a limit of the plan */
}

static bool starts_with_stem(const char *text) {
    return text_take(&text, "stem");
}

static bool network_of_text(const char *text, const network_frame *frame, network_plan *plan) {
    design values;
    return design_parse(text, &values) && design_plan(&values, frame, plan);
}

static bool strided_stem(const search_space *, size_t index, genome *genes) {
    *genes = (genome){.genes[STEM_DOWNSAMPLING] = DOWNSAMPLING_STRIDE};
    return index == 0;
}

static void network_traits(const search_space *space, const genome *genes, trait_list *traits) {
    const network_plan plan = genome_plan(space, genes);
    const shape last = plan.layers[plan.layer_count - 2].input;
    traits_add(traits, log2((double)plan_parameters(&plan)), 1.5);
    traits_add(traits, log2((double)plan_flops(&plan)), 1.5);
    traits_add(traits, log2(plan_convolutions(&plan)), 0.7);
    traits_add(traits, log2(plan.input.height), 0.7);
    traits_add(traits, log2(last.height), 0.7);
    traits_add(traits, log2(last.channels), 1.5);
    traits_weigh(traits, 0, 0.6);
    const int first = traits->count;
    int blocks[BLOCK_KINDS] = {};
    for (int stage = 0; stage < STAGES; stage++)
        blocks[genes->genes[stage_start(stage) + KIND]] +=
            genes->genes[stage_start(stage) + BLOCKS];
    for (block_kind kind = 0; kind < BLOCK_KINDS; kind++)
        traits_add(traits, blocks[kind], 2);
    traits_add(traits, genes->genes[HEAD], 0.5);
    traits_add(traits, genes->genes[ACTIVATION], 0.5);
    traits_add(traits, log2(plan.rate_factor), 0.7);
    traits_weigh(traits, first, 0.4);
}

const space_calls BLOCKS_SPACE = {.open = open_space,
                                  .parse = parse,
                                  .print = print,
                                  .canonical = canonical_form,
                                  .traits = network_traits,
                                  .small_genome = strided_stem,
                                  .network = network_of_genes,
                                  .writes = starts_with_stem,
                                  .network_of_text = network_of_text};
