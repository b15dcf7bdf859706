#include <gsl/gsl_permutation.h>
#include <string.h>

#include "base/memory.h"
#include "base/random.h"
#include "network/plan_json.h"
#include "space/architecture_json.h"
#include "space/space.h"
#include "support/unit.h"

static const network_frame CIFAR = {.input = {32, 32, 3}, .classes = 10, .dense = 1024};

static search_space space_of(space_kind kind, int stage_count, const int *nodes) {
    search_space space;
    assert_true(space_of_networks(&space, kind, nodes, stage_count, &CIFAR));
    return space;
}

static network_plan plan_of(const char *text, network_frame frame) {
    network_plan plan;
    assert_true(plan_of_genome(text, &frame, &plan));
    return plan;
}

static int network_count(int stage_count, const int *nodes) {
    search_space space = space_of(SPACE_PAPER, stage_count, nodes);
    int count = 0;
    for (size_t rank = 0; rank < space_genome_count(&space); rank++) {
        genome genes = genome_of_rank(&space, rank), canonical = genome_canonical(&space, &genes);
        count += memcmp(&genes, &canonical, sizeof genes) == 0;
    }
    return count;
}

/* OEIS A003087, and its products. */
static void graphs_are_as_many_as_unlabelled_dags(void **state) {
    (void)state;
    const int expected[] = {2, 6, 31, 302, 5984};
    for (int nodes = 2; nodes <= 6; nodes++)
        assert_int_equal(network_count(1, &nodes), expected[nodes - 2]);
    assert_int_equal(network_count(2, (int[]){3, 5}), 1812);
    assert_int_equal(network_count(3, (int[]){3, 4, 5}), 56172);
}

/* False where the new numbering would turn an edge backward. */
static bool renumber(const stage_graph *graph, const size_t *numbers, stage_graph *result) {
    *result = (stage_graph){.node_count = graph->node_count};
    for (int node = 0; node < graph->node_count; node++)
        for (int source = 0; source < node; source++)
            if (graph->inputs[node] >> source & 1) {
                if (numbers[source] > numbers[node])
                    return false;
                result->inputs[numbers[node]] |= (node_set)(1U << numbers[source]);
            }
    return true;
}

static void check_every_numbering(const stage_graph *graph) {
    stage_graph canonical = graph_canonical(graph), other;
    gsl_permutation *numbers = gsl_permutation_calloc(graph->node_count);
    bool canonical_is_one = false;
    do {
        if (renumber(graph, numbers->data, &other)) {
            stage_graph others_canonical = graph_canonical(&other);
            assert_memory_equal(others_canonical.inputs, canonical.inputs, MAX_NODES);
            canonical_is_one |= memcmp(other.inputs, canonical.inputs, MAX_NODES) == 0;
        }
    } while (gsl_permutation_next(numbers) == GSL_SUCCESS);
    assert_true(canonical_is_one);
    gsl_permutation_free(numbers);
}

static void canonical_forms_agree_with_brute_force(void **state) {
    (void)state;
    gsl_rng *rng = random_stream(1, "test", 0, 0);
    for (int nodes = 2; nodes <= MAX_NODES; nodes++) {
        search_space space = space_of(SPACE_PAPER, 1, &nodes);
        bool all = nodes <= 5;
        for (size_t rank = 0; rank < (all ? space_genome_count(&space) : 30); rank++) {
            genome genes = all ? genome_of_rank(&space, rank) : genome_random(&space, rng);
            stage_graph graph = graph_from_bits(nodes, genes.genes);
            check_every_numbering(&graph);
        }
    }
    gsl_rng_free(rng);
}

/* The counts of a PyTorch model of the paper's rules. */
static void parameter_counts_match_pytorch(void **state) {
    (void)state;
    const struct {
        const char *text;
        int side, channels, classes, dense, convolutions;
        int64_t parameters;
    } cases[] = {
        {"100-010000", 28, 1, 10, 512, 8, 1769002},
        {"010-011010-1000000010", 32, 3, 10, 1024, 16, 3153258},
        {"101-001100-0111010001", 32, 3, 100, 2048, 18, 5603076},
        {"111-100111-1010100110", 64, 3, 200, 4096, 18, 35579752},
        {"000-000000-0000000000", 32, 3, 10, 1024, 3, 2201898},
        {"111-111111-1111111111", 32, 3, 10, 1024, 18, 3310250},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        network_frame frame = {.input = {cases[i].side, cases[i].side, cases[i].channels},
                               .classes = cases[i].classes,
                               .dense = cases[i].dense};
        network_plan plan = plan_of(cases[i].text, frame);
        assert_int_equal(plan_convolutions(&plan), cases[i].convolutions);
        assert_int_equal(plan_parameters(&plan), cases[i].parameters);
    }
}

static void a_wide_genome_brings_its_own_sizes(void **state) {
    (void)state;
    network_plan plan = plan_of("110w16s-0w48s-d0-r0.7", CIFAR);
    stage_list list;
    assert_true(plan_as_stages(&plan, &list));
    const unit_set fork[] = {0, 1 << 0, 1 << 1, 1 << 1, 1 << 2 | 1 << 3};
    assert_memory_equal(list.stages[0].sources, fork, sizeof fork);
    assert_int_equal(list.stages[0].pooled, 1 << 4 | 1);
    assert_int_equal(list.stages[1].pooled, 1);
    assert_true(plan.rate_factor == 0.7);
    int first = 9 * (3 * 16 + 4 * 16 * 16), second = 9 * 16 * 48, classifier = 48 * 10;
    assert_int_equal(plan_parameters(&plan), first + second + classifier + 2 * (5 * 16 + 48) + 10);
    assert_int_equal(plan_flops(&plan), 2 * (first * 32 * 32 + second * 16 * 16 + classifier));
}

static void check_round_trips(const search_space *space, const genome *genes) {
    genome_text text = genome_print(space, genes);
    genome parsed;
    assert_true(genome_parse(space, text.text, &parsed));
    assert_memory_equal(&parsed, genes, sizeof parsed);

    architecture network;
    assert_true(architecture_parse(text.text, &network));
    cJSON *graph = architecture_to_json(&network);
    assert_true(architecture_from_json(graph, &network));
    assert_string_equal(architecture_print(&network).text, text.text);

    genome canonical = genome_canonical(space, genes);
    network_plan plan = plan_of(text.text, CIFAR), twin = genome_plan(space, &canonical), stored;
    cJSON *json = plan_to_json(&plan), *twins_json = plan_to_json(&twin);
    assert_true(cJSON_Compare(json, twins_json, true) && plan_from_json(json, &stored));
    cJSON *stored_json = plan_to_json(&stored);
    assert_true(cJSON_Compare(json, stored_json, true));
    cJSON_Delete(stored_json);
    cJSON_Delete(twins_json);
    cJSON_Delete(json);
    cJSON_Delete(graph);
}

static void text_graph_and_plan_lose_nothing(void **state) {
    (void)state;
    gsl_rng *rng = random_stream(2, "test", 0, 0);
    for (int round = 0; round < 1000; round++) {
        int nodes[5], stage_count = 1 + random_below(rng, COUNT_OF(nodes));
        for (int stage = 0; stage < stage_count; stage++)
            nodes[stage] = 2 + random_below(rng, MAX_NODES - 1);
        search_space space = space_of(round % 2 ? SPACE_WIDE : SPACE_PAPER, stage_count, nodes);
        genome genes = genome_random(&space, rng);
        check_round_trips(&space, &genes);
    }
    gsl_rng_free(rng);
}

static void the_longest_genome_fits_its_text(void **state) {
    (void)state;
    network_frame frame = {{64, 64, 3}, 10, {MAX_WIDTH}, MAX_DENSE};
    int nodes[MAX_STAGES];
    for (int stage = 0; stage < MAX_STAGES; stage++)
        nodes[stage] = MAX_NODES;
    search_space space;
    assert_true(space_of_networks(&space, SPACE_WIDE, nodes, MAX_STAGES, &frame));
    genome genes = {0}, parsed;
    for (int gene = 0; gene < space.length; gene++)
        genes.genes[gene] = space.choices[gene] - 1;
    assert_true(genome_parse(&space, genome_print(&space, &genes).text, &parsed));
    assert_memory_equal(&parsed, &genes, sizeof genes);
}

static void foreign_genomes_are_refused_with_their_cause(void **state) {
    (void)state;
    search_space space = space_of(SPACE_WIDE, 2, (int[]){3, 4});
    const char *cases[][2] = {
        {"", "stage 1 has 0 bits"},
        {"101010100011", "stage 1 has 12 bits"},
        {"010-011010-", "stage 3 has 0 bits"},
        {"012-011010", "'2' is out of place"},
        {"0-0-0-0-0-0-0", "more than 6 stages"},
        {"010w32-011010-d0-r1", "for every stage or for none"},
        {"010w32-011010w64", "ends in a dense size"},
        {"010w99999999999999999999-d0-r1", "width after w must be from 1 to 1024"},
        {"010w32-011010w64-d0-r1e1", "in hundredths"},
        {"010-011010", "SPACE=paper"},
        {"010w32-010w64-d0-r1", "stage 2 has 3 nodes"},
        {"010w33-011010w64-d0-r1", "no width of 33"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        assert_false(genome_parse(&space, cases[i][0], &(genome){0}));
        assert_non_null(strstr(failure(), cases[i][1]));
    }
    assert_false(space_of_networks(&space, SPACE_PAPER, (int[]){2, 2, 2, 2, 2, 2}, 6, &CIFAR));
    assert_non_null(strstr(failure(), "use at most 5"));
}

static void a_limit_is_refused_only_below_the_smallest_network(void **state) {
    (void)state;
    search_space space = space_of(SPACE_WIDE, 2, (int[]){2, 3});
    network_size least = {INT64_MAX, INT64_MAX};
    for (size_t rank = 0; rank < space_genome_count(&space); rank++) {
        genome genes = genome_of_rank(&space, rank);
        network_size size = genome_size(&space, &genes);
        least.parameters = size.parameters < least.parameters ? size.parameters : least.parameters;
        least.flops = size.flops < least.flops ? size.flops : least.flops;
    }
    assert_false(space_limit(&space, (network_size){.flops = least.flops - 1}));
    assert_false(space_limit(&space, (network_size){.parameters = least.parameters - 1}));
    assert_non_null(strstr(failure(), "the smallest has 5466 parameters"));
    assert_true(space_limit(&space, least));
    gsl_rng *rng = random_stream(3, "test", 0, 0);
    genome genes = genome_random(&space, rng);
    assert_int_equal(genome_size(&space, &genes).parameters, least.parameters);
    gsl_rng_free(rng);
}

/* The published counts of the two ResNets with projection shortcuts; the others are by hand. */
static void blocks_hold_the_well_known_networks(void **) {
    const struct {
        const char *text;
        int convolutions, last_side;
        int64_t parameters;
    } cases[] = {
        {"stem16-res16x1-res32x1s-res64x1s-mean-relu-in100-r1", 9, 8, 78042},
        {"stem16-res16x3-res32x3s-res64x3s-mean-relu-in100-r1", 21, 8, 272474},
        {"stem24-conv64x2p-conv256x2p-conv256x2p-max-gelu-in100-r1", 7, 4,
         9 * (3 * 24 + 24 * 64 + 64 * 64 + 64 * 256 + 3 * 256 * 256) + 2 * (24 + 128 + 1024) +
             2570},
        {"stem8s-sep16x1-inv16x1-mean-relu-in50-r1", 6, 8,
         27 * 8 + 9 * 8 + 8 * 16 + 2 * 16 * 64 + 9 * 64 + 2 * (8 + 8 + 16 + 128 + 16) + 170},
    };
    const search_space space = space_of(SPACE_BLOCKS, 1, (int[]){2});
    for (int i = 0; i < COUNT_OF(cases); i++) {
        genome genes;
        assert_true(genome_parse(&space, cases[i].text, &genes));
        const network_plan plan = genome_plan(&space, &genes);
        assert_int_equal(plan_convolutions(&plan), cases[i].convolutions);
        assert_int_equal(plan.layers[plan.layer_count - 2].input.height, cases[i].last_side);
        assert_int_equal(plan_parameters(&plan), cases[i].parameters);
    }
}

static void every_genome_of_blocks_is_a_network_and_keeps_its_text(void **) {
    const network_plan longest_sum = plan_of("stem8-skip8x9-res8x1-max-relu-in100-r1", CIFAR);
    assert_non_null(plan_find(&longest_sum, LAYER_POINTWISE));
    gsl_rng *rng = random_stream(4, "test", 0, 0);
    for (int round = 0; round < 2000; round++) {
        const network_frame frame = {{1 + random_below(rng, 70), 1 + random_below(rng, 70), 3},
                                     .classes = 5};
        search_space space;
        assert_true(space_of_networks(&space, SPACE_BLOCKS, (int[]){2}, 1, &frame));
        genome genes = genome_random(&space, rng), parsed;
        const genome_text text = genome_print(&space, &genes);
        assert_true(genome_parse(&space, text.text, &parsed));
        assert_memory_equal(&parsed, &genes, sizeof genes);
        const genome canonical = genome_canonical(&space, &genes);
        const network_plan plan = plan_of(text.text, frame), twin = genome_plan(&space, &canonical);
        cJSON *json = plan_to_json(&plan), *twins_json = plan_to_json(&twin);
        assert_true(cJSON_Compare(json, twins_json, true));
        cJSON_Delete(twins_json);
        cJSON_Delete(json);
    }
    gsl_rng_free(rng);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(graphs_are_as_many_as_unlabelled_dags),
        cmocka_unit_test(canonical_forms_agree_with_brute_force),
        cmocka_unit_test(parameter_counts_match_pytorch),
        cmocka_unit_test(a_wide_genome_brings_its_own_sizes),
        cmocka_unit_test(text_graph_and_plan_lose_nothing),
        cmocka_unit_test(the_longest_genome_fits_its_text),
        cmocka_unit_test(foreign_genomes_are_refused_with_their_cause),
        cmocka_unit_test(a_limit_is_refused_only_below_the_smallest_network),
        cmocka_unit_test(blocks_hold_the_well_known_networks),
        cmocka_unit_test(every_genome_of_blocks_is_a_network_and_keeps_its_text),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
