/* Genes that only a table or a user's command understands. */
#include <math.h>
#include <string.h>

#include "base/error.h"
#include "space/calls.h"

bool space_of_choices(search_space *space, const int *choices, int length) {
    if (length < 1 || length > MAX_GENES)
        return fail("a genome has 1 to %d genes, not %d", MAX_GENES, length);
    *space = (search_space){.kind = SPACE_PLAIN, .stage_count = 3};
    for (int gene = 0; gene < length; gene++) {
        if (choices[gene] < 1 || choices[gene] > MAX_CHOICES)
            return fail("a gene has 1 to %d choices, not %d", MAX_CHOICES, choices[gene]);
        space_add_gene(space, choices[gene], gene * space->stage_count / length);
        space->places[gene] = (uint8_t)gene;
        space->pattern.text[gene] = GENE_SYMBOLS[0];
        memcpy(space->symbols[gene], GENE_SYMBOLS, (size_t)choices[gene]);
    }
    return true;
}

static genome_text print(const search_space *space, const genome *genes) {
    genome_text printed = space->pattern;
    for (int gene = 0; gene < space->length; gene++)
        printed.text[space->places[gene]] = space->symbols[gene][genes->genes[gene]];
    return printed;
}

static bool parse(const search_space *space, const char *text, genome *parsed) {
    if (strlen(text) != strlen(space->pattern.text))
        return fail("it has %zu characters, not %zu", strlen(text), strlen(space->pattern.text));
    for (int gene = 0; gene < space->length; gene++) {
        const char *symbol = strchr(space->symbols[gene], text[space->places[gene]]);
        if (!symbol)
            return fail("character %d must be one of %s", space->places[gene] + 1,
                        space->symbols[gene]);
        parsed->genes[gene] = (uint8_t)(symbol - space->symbols[gene]);
    }
    return strcmp(print(space, parsed).text, text) == 0 ||
           fail("it is not written like %s", space->pattern.text);
}

static genome itself(const search_space *, const genome *genes) {
    return *genes;
}

/* How often each value occurs: in a table of cells, how many of each operation. */
static void value_counts(const search_space *space, const genome *genes, trait_list *traits) {
    const float step = 1 / sqrtf(2 * (float)space->length);
    for (int gene = 0; gene < space->length; gene++) {
        traits->values[genes->genes[gene]] += step;
        if (space->choices[gene] > traits->count)
            traits->count = space->choices[gene];
    }
}

/* Any row of a table may be the smallest. */
static bool every_genome(const search_space *space, size_t index, genome *genes) {
    *genes = genome_of_rank(space, index);
    return index < space_genome_count(space);
}

const space_calls PLAIN_SPACE = {.parse = parse,
                                 .print = print,
                                 .canonical = itself,
                                 .traits = value_counts,
                                 .small_genome = every_genome};
