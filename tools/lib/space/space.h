/* A space: the genes that a search may set, each with a few choices, and what they stand for. */
#pragma once

#include <gsl/gsl_rng.h>

#include "network/plan.h"
#include "space/frame.h"

#define GENE_SYMBOLS "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

/* Genes past the space's length are 0, so genomes compare with memcmp. */
typedef struct {
    uint8_t genes[MAX_GENES];
} genome;

/* 0 is unknown in a size, and no limit in a limit. */
typedef struct {
    int64_t parameters, flops;
} network_size;

typedef enum : uint8_t {
    SPACE_PAPER,  /* connection bits */
    SPACE_WIDE,   /* those, then each stage's width and skip, the head and the learning rate */
    SPACE_BLOCKS, /* free depth, width, input size and kinds of layer */
    SPACE_PLAIN,  /* genes that only a table or a user's command understands */
} space_kind;

/* The choices of SPACE, between two nullptrs. */
extern const char *const SPACE_NAMES[];
space_kind space_named(const char *name);

/* Holds nothing to release, and may be copied. */
typedef struct {
    space_kind kind;
    int length;
    uint8_t choices[MAX_GENES];
    int stage_count;
    uint8_t stage_of[MAX_GENES]; /* a plain genome's stages are its thirds */
    network_size limit;
    genome smallest; /* within the limit, where there is one */

    /* The paper's and the wide space. */
    int nodes[MAX_STAGES];
    network_frame frame;

    /* A plain space. Its text is `pattern` with each gene's symbol at that gene's place. */
    genome_text pattern;
    uint8_t places[MAX_GENES];
    char symbols[MAX_GENES][MAX_CHOICES + 1];
    const network_size *listed_sizes; /* a table's, by `genome_rank`; may be nullptr */
} search_space;

/* A space of networks. The blocks have no use for `nodes`, nor for the frame's widths. Fails
 * on a size past its limit, or more stages than the image can be pooled. */
[[nodiscard]] bool space_of_networks(search_space *space, space_kind kind, const int *nodes,
                                     int stage_count, const network_frame *frame);

/* A plain space from GENES=5,5,3. A gene is written as one character: 0-9, then a-z, then A-Z. */
[[nodiscard]] bool space_of_choices(search_space *space, const int *choices, int length);

/* Keeps every search of this space within `limit`. Fails, giving the smallest size possible, if no
 * network meets it, and if the space does not know its sizes. */
[[nodiscard]] bool space_limit(search_space *space, network_size limit);

/* Fails unless the text is a genome of this space. */
[[nodiscard]] bool genome_parse(const search_space *space, const char *text, genome *parsed);

genome_text genome_print(const search_space *space, const genome *genes);

/* The genome that stands for all that are this network; in a plain space, the genome itself. */
genome genome_canonical(const search_space *space, const genome *genes);

/* Numbers in which like networks are alike, scaled so that two random genomes lie about 1 apart. */
constexpr int MAX_TRAITS = 64;
typedef struct {
    int count;
    float values[MAX_TRAITS];
} trait_list;

trait_list genome_traits(const search_space *space, const genome *canonical);

/* Not for a plain space. */
network_plan genome_plan(const search_space *space, const genome *genes);

/* The network that a genome of any space stands for. Fails, quoting the text. */
[[nodiscard]] bool plan_of_genome(const char *text, const network_frame *frame, network_plan *plan);

/* Puts the start of a genome's text before the recorded failure, and returns false. */
bool genome_text_fault(const char *text);

network_size genome_size(const search_space *space, const genome *genes);

bool size_within(network_size size, network_size limit);
bool genome_fits(const search_space *space, const genome *genes);

/* Until the genome is within the limit, gives random genes the smallest network's values. */
void genome_shrink(const search_space *space, genome *genes, gsl_rng *rng);

/* Uniform among the genomes within the limit, unless those are rare; then a shrunk one. */
genome genome_random(const search_space *space, gsl_rng *rng);

/* The number of genes that differ. */
int genome_distance(const search_space *space, const genome *a, const genome *b);

/* A genome's place among all of a small space, with the last gene counting fastest. */
size_t genome_rank(const search_space *space, const genome *genes);
genome genome_of_rank(const search_space *space, size_t rank);

/* SIZE_MAX where there are more. */
size_t space_genome_count(const search_space *space);
