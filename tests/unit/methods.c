#include <string.h>

#include "base/memory.h"
#include "base/random.h"
#include "network/stages.h"
#include "search/flight.h"
#include "search/trials.h"

#include "support/unit.h"

constexpr int FLOCK = 20;

static search_space network_space(space_kind kind) {
    const network_frame frame = {.input = {32, 32, 3}, .classes = 10, .dense = 1024};
    search_space space;
    assert_true(space_of_networks(&space, kind, (int[]){3, 4, 5}, 3, &frame));
    return space;
}

static search_state started(const search_space *space, const char *method, int flock, int seed) {
    search_settings settings = {space, method_named(method), (uint64_t)seed, .flock = flock};
    search_state search;
    assert_true(search_start(&search, &settings, nullptr, 0));
    return search;
}

/* A made-up accuracy that likes depth, and in the wide space a wide middle stage, a skip around the
 * last and a high rate. The noise is fixed for a network. */
static double made_up_accuracy(const search_space *space, const genome *genes, double noise) {
    network_plan plan = genome_plan(space, genes);
    stage_list list;
    assert_true(plan_as_stages(&plan, &list));
    double points = log2(list.stages[1].width) + (list.stages[2].pooled & 1) + plan.rate_factor;
    for (int stage = 0; stage < list.count; stage++) {
        int depths[MAX_STAGE_UNITS] = {0}, last = list.stages[stage].unit_count - 1;
        for (int unit = 1; unit <= last; unit++)
            for (int source = 0; source < unit; source++)
                if (list.stages[stage].sources[unit] >> source & 1 &&
                    depths[source] >= depths[unit])
                    depths[unit] = depths[source] + 1;
        points += depths[last] - 0.1 * list.stages[stage].unit_count;
    }
    genome canonical = genome_canonical(space, genes);
    gsl_rng *rng = random_stream(0, "noise", genome_rank(space, &canonical), 0);
    points += gsl_ran_gaussian(rng, noise);
    gsl_rng_free(rng);
    return 0.5 + points / 100;
}

/* Ends an iteration in which the genomes that start with two edges fail. */
static void absorb(search_state *search, const crow_move *moves) {
    double fitnesses[FLOCK];
    for (int index = 0; index < search->settings.flock; index++) {
        const genome *genes = &moves[index].position;
        bool fails = genes->genes[0] + genes->genes[1] + genes->genes[2] == 2;
        fitnesses[index] = fails ? NAN : made_up_accuracy(search->settings.space, genes, 0.5);
    }
    search_absorb(search, moves, fitnesses);
}

static void the_dynamic_range_follows_equation_6(void **state) {
    (void)state;
    const int ranges[] = {2, 3, 5, 7, 8, 9, 10, 11, 12, 13, 13, 14, 15, 15, 16, 17, 17, 18, 18, 19};
    for (int distance = 0; distance <= 19; distance++)
        assert_int_equal(flight_range(19, distance), ranges[distance]);
}

static void a_flight_goes_its_length_toward_the_target_and_then_past_it(void **state) {
    (void)state;
    gsl_rng *rng = random_stream(1, "test", 0, 0);
    for (int round = 0; round < 2000; round++) {
        int choices[30], length = 1 + random_below(rng, COUNT_OF(choices));
        for (int gene = 0; gene < length; gene++)
            choices[gene] = round % 2 ? 2 : 2 + random_below(rng, 5);
        search_space space;
        assert_true(space_of_choices(&space, choices, length));
        genome from = genome_random(&space, rng), target = genome_random(&space, rng), to = from;
        int flight = random_below(rng, length + 1), gap = genome_distance(&space, &from, &target);
        crow_fly(&space, &to, &target, flight, rng);
        assert_int_equal(genome_distance(&space, &from, &to), flight);
        assert_int_equal(genome_distance(&space, &to, &target), abs(gap - flight));
        for (int gene = 0; gene < length; gene++)
            assert_in_range(to.genes[gene], 0, choices[gene] - 1);
    }
    gsl_rng_free(rng);
}

static void check_flight(const search_state *search, int index, const crow_move *move,
                         bool dynamic) {
    const search_space *space = search->settings.space;
    const genome *from = &search->crows[index].position.genes;
    assert_int_not_equal(move->target, index);
    const genome *memory = &search->crows[move->target].memory.genes;
    assert_int_equal(move->distance, genome_distance(space, from, memory));
    if (move->kind == MOVE_AWARE)
        return;
    assert_int_equal(move->range, dynamic ? flight_range(19, move->distance) : 19);
    assert_in_range(move->flight_length, 0, move->distance ? move->range - 1 : 0);
    assert_int_equal(genome_distance(space, from, &move->position), move->flight_length);
}

/* The best of 5 of the 19 others has 14/6 above it on average, and the best of 4, which is left a
 * quarter of the time, 15/5. Any other crow has 9. Ties only lower these. */
static void crows_follow_the_papers_rules(void **state) {
    (void)state;
    search_space space = network_space(SPACE_PAPER);
    const char *names[] = {"bcsa", "bcsa-ts", "bcsa-dfl"};
    for (int method = 0; method < COUNT_OF(names); method++) {
        search_state search = started(&space, names[method], FLOCK, 1);
        gsl_rng *rng = random_stream(1, "test", 0, 0);
        int aware = 0, better_than_target = 0, flights = 200 * FLOCK;
        for (crow_move moves[FLOCK]; search.iteration <= 200;) {
            double fitnesses[FLOCK];
            search_propose(&search, moves);
            for (int index = 0; index < FLOCK; index++) {
                fitnesses[index] = gsl_rng_uniform(rng);
                if (!search.iteration)
                    continue;
                check_flight(&search, index, &moves[index], method == 2);
                aware += moves[index].kind == MOVE_AWARE;
                double followed = search.crows[moves[index].target].memory.fitness;
                for (int other = 0; other < FLOCK; other++)
                    better_than_target +=
                        other != index && search.crows[other].memory.fitness > followed;
            }
            search_absorb(&search, moves, fitnesses);
        }
        assert_close((double)aware / flights, 0.15, 0.02);
        assert_close((double)better_than_target / flights, (method ? 2.5 : 9), 0.25);
        gsl_rng_free(rng);
        search_free(&search);
    }
}

static void a_memory_moves_only_for_a_strictly_higher_fitness(void **state) {
    (void)state;
    search_space space = network_space(SPACE_PAPER);
    search_state search = started(&space, "random", 4, 1);
    crow_move first[4], second[4];
    search_propose(&search, first);
    search_absorb(&search, first, (double[]){0.5, 0.5, 0.5, FITNESS_FAILED});
    search_propose(&search, second);
    search_absorb(&search, second, (double[]){0.6, 0.5, NAN, -7});
    for (int index = 0; index < 4; index++) {
        const crow_move *kept = index == 0 || index == 3 ? second : first;
        assert_memory_equal(&search.crows[index].memory.genes, &kept[index].position, MAX_GENES);
    }
    search_free(&search);
}

static void all_methods_start_from_one_flock_or_from_given_genomes(void **state) {
    (void)state;
    search_space space = network_space(SPACE_PAPER);
    search_state reference = started(&space, "ga", FLOCK, 7),
                 other = started(&space, "ga", FLOCK, 8);
    assert_memory_not_equal(reference.crows, other.crows, sizeof *other.crows);
    for (int method = 0; method_at(method); method++) {
        search_settings settings = reference.settings;
        settings.method = method_at(method);
        search_state search;
        crow_move moves[FLOCK];
        assert_true(search_start(&search, &settings, &other.crows->position.genes, 1));
        search_propose(&search, moves);
        for (int index = 0; index < FLOCK; index++) {
            const crow *expected = index ? &reference.crows[index] : other.crows;
            assert_memory_equal(&moves[index].position, &expected->position.genes, MAX_GENES);
        }
        search_free(&search);
    }
    search_free(&other);
    search_free(&reference);
}

static void store_and_restore(search_state *search) {
    search_settings settings = search->settings;
    cJSON *json = search_to_json(search);
    char *text = cJSON_Print(json);
    cJSON *parsed = cJSON_Parse(text);
    search_free(search);
    assert_true(search_from_json(search, &settings, parsed));
    settings.flock++;
    assert_false(search_from_json(&(search_state){0}, &settings, parsed));
    cJSON_Delete(parsed);
    cJSON_Delete(json);
    free(text);
}

static void a_restored_search_makes_the_same_moves_within_the_limit(void **state) {
    (void)state;
    search_space space = network_space(SPACE_WIDE);
    assert_true(space_limit(&space, (network_size){.parameters = 200000}));
    for (int method = 0; method_at(method); method++) {
        const char *name = method_name(method_at(method));
        search_state whole = started(&space, name, 5, 1), broken = started(&space, name, 5, 1);
        whole.settings.pareto = broken.settings.pareto = strcmp(name, "guided") == 0;
        for (crow_move moves[5], again[5]; whole.iteration < 10;) {
            store_and_restore(&broken);
            search_propose(&whole, moves);
            search_propose(&broken, again);
            assert_memory_equal(moves, again, sizeof moves);
            for (int index = 0; index < 5; index++)
                assert_in_range(genome_size(&space, &moves[index].position).parameters, 1, 200000);
            absorb(&whole, moves);
            absorb(&broken, again);
        }
        search_free(&broken);
        search_free(&whole);
    }
}

static void every_method_outlives_failures_and_a_space_used_up(void **state) {
    (void)state;
    search_space space;
    assert_true(space_of_choices(&space, (int[]){1, 2, 1}, 3));
    for (int method = 0; method_at(method); method++) {
        search_state search = started(&space, method_name(method_at(method)), 3, 1);
        for (crow_move moves[3]; search.iteration < 12;) {
            search_propose(&search, moves);
            for (int index = 0; index < 3; index++)
                assert_in_range(genome_rank(&space, &moves[index].position), 0, 1);
            double fitness = search.iteration < 8 ? FITNESS_FAILED : 0.1;
            search_absorb(&search, moves, (double[]){fitness, fitness, FITNESS_FAILED});
        }
        search_free(&search);
    }
}

static void guided_tries_each_network_once_until_none_is_left(void **state) {
    (void)state;
    const network_frame frame = {.input = {8, 8, 1}, .classes = 2};
    search_space space;
    assert_true(space_of_networks(&space, SPACE_PAPER, (int[]){3, 4}, 2, &frame));
    search_state search = started(&space, "guided", 1, 1);
    for (crow_move move; search.iteration < 6 * 31;) {
        search_propose(&search, &move);
        search_absorb(&search, &move, (double[]){move.position.genes[4]});
        assert_in_range(search.iteration - search.tried->count, 0, search.iteration < 180 ? 0 : 2);
    }
    search_free(&search);
}

/* The mean over seeds of the true accuracy of the network that looked best. */
static double mean_pick(const search_space *space, const char *method, int trainings) {
    double total = 0;
    for (int seed = 1; seed <= 12; seed++) {
        int flock = method_default_flock(method_named(method));
        search_state search = started(space, method, flock, seed);
        trial_log seen = {0};
        trial best = {.fitness = FITNESS_FAILED};
        for (crow_move moves[FLOCK]; seen.count < trainings;) {
            search_propose(&search, moves);
            absorb(&search, moves);
            for (int index = 0; index < flock; index++) {
                genome canonical = genome_canonical(space, &moves[index].position);
                trials_add(&seen, &canonical, 0);
                if (search.crows[index].position.fitness > best.fitness)
                    best = search.crows[index].position;
            }
        }
        total += made_up_accuracy(space, &best.genes, 0);
        trials_free(&seen);
        search_free(&search);
    }
    return total / 12;
}

static void guided_beats_all_others_on_noisy_networks_with_fewer_trainings(void **state) {
    (void)state;
    for (space_kind kind = SPACE_PAPER; kind <= SPACE_WIDE; kind++) {
        search_space space = network_space(kind);
        double guided = mean_pick(&space, "guided", 60);
        for (int method = 0; method_at(method); method++)
            if (method_at(method) != method_named("guided"))
                assert_true(guided > mean_pick(&space, method_name(method_at(method)), 80));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_dynamic_range_follows_equation_6),
        cmocka_unit_test(a_flight_goes_its_length_toward_the_target_and_then_past_it),
        cmocka_unit_test(crows_follow_the_papers_rules),
        cmocka_unit_test(a_memory_moves_only_for_a_strictly_higher_fitness),
        cmocka_unit_test(all_methods_start_from_one_flock_or_from_given_genomes),
        cmocka_unit_test(a_restored_search_makes_the_same_moves_within_the_limit),
        cmocka_unit_test(every_method_outlives_failures_and_a_space_used_up),
        cmocka_unit_test(guided_tries_each_network_once_until_none_is_left),
        cmocka_unit_test(guided_beats_all_others_on_noisy_networks_with_fewer_trainings),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
