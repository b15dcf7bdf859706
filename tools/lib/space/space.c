#include "space/space.h"

#include <string.h>

#include "base/error.h"
#include "space/networks.h"

bool space_of_choices(search_space *space, const int *choices, int length) {
    if (length < 1 || length > MAX_GENES)
        return fail("a genome has 1 to %d genes, not %d", MAX_GENES, length);
    *space = (search_space){.kind = SPACE_PLAIN, .length = length, .stage_count = 3};
    for (int gene = 0; gene < length; gene++) {
        if (choices[gene] < 1 || choices[gene] > MAX_CHOICES)
            return fail("a gene has 1 to %d choices, not %d", MAX_CHOICES, choices[gene]);
        space->choices[gene] = (uint8_t)choices[gene];
        space->stage_of[gene] = (uint8_t)(gene * space->stage_count / length);
        space->places[gene] = (uint8_t)gene;
        space->pattern.text[gene] = GENE_SYMBOLS[0];
        memcpy(space->symbols[gene], GENE_SYMBOLS, (size_t)choices[gene]);
    }
    return true;
}

static bool parse_plain(const search_space *space, const char *text, genome *parsed) {
    *parsed = (genome){0};
    if (strlen(text) != strlen(space->pattern.text))
        return fail("it has %zu characters, not %zu", strlen(text), strlen(space->pattern.text));
    for (int gene = 0; gene < space->length; gene++) {
        const char *symbol = strchr(space->symbols[gene], text[space->places[gene]]);
        if (!symbol)
            return fail("character %d must be one of %s", space->places[gene] + 1,
                        space->symbols[gene]);
        parsed->genes[gene] = (uint8_t)(symbol - space->symbols[gene]);
    }
    return strcmp(genome_print(space, parsed).text, text) == 0 ||
           fail("it is not written like %s", space->pattern.text);
}

bool genome_parse(const search_space *space, const char *text, genome *parsed) {
    if (space->kind == SPACE_PLAIN)
        return parse_plain(space, text, parsed) || genome_text_fault(text);
    architecture network;
    return architecture_parse(text, &network) &&
           (genome_of_architecture(space, &network, parsed) || genome_text_fault(text));
}

genome_text genome_print(const search_space *space, const genome *genes) {
    if (space->kind != SPACE_PLAIN) {
        architecture network = genome_architecture(space, genes);
        return architecture_print(&network);
    }
    genome_text printed = space->pattern;
    for (int gene = 0; gene < space->length; gene++)
        printed.text[space->places[gene]] = space->symbols[gene][genes->genes[gene]];
    return printed;
}

genome genome_canonical(const search_space *space, const genome *genes) {
    if (space->kind == SPACE_PLAIN)
        return *genes;
    architecture network = genome_architecture(space, genes);
    network = architecture_canonical(&network);
    genome canonical;
    must(genome_of_architecture(space, &network, &canonical));
    return canonical;
}

int genome_distance(const search_space *space, const genome *a, const genome *b) {
    int distance = 0;
    for (int gene = 0; gene < space->length; gene++)
        distance += a->genes[gene] != b->genes[gene];
    return distance;
}

size_t genome_rank(const search_space *space, const genome *genes) {
    size_t rank = 0;
    for (int gene = 0; gene < space->length; gene++)
        rank = rank * space->choices[gene] + genes->genes[gene];
    return rank;
}

genome genome_of_rank(const search_space *space, size_t rank) {
    genome genes = {0};
    for (int gene = space->length - 1; gene >= 0; gene--) {
        genes.genes[gene] = (uint8_t)(rank % space->choices[gene]);
        rank /= space->choices[gene];
    }
    return genes;
}

size_t space_genome_count(const search_space *space) {
    size_t count = 1;
    for (int gene = 0; gene < space->length; gene++)
        if (__builtin_mul_overflow(count, space->choices[gene], &count))
            return SIZE_MAX;
    return count;
}
