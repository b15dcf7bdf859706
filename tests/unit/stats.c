#include "base/memory.h"
#include "base/random.h"
#include "stats/describe.h"
#include "stats/ranks.h"
#include "support/unit.h"

/* The expected values for these two are SciPy 1.18's. */
static const double FIRST[] = {12, 7, 3, 9, 9, 15, 4, 8, 11, 6};
static const double SECOND[] = {10, 7, 5, 4, 7, 9, 5, 8, 6, 7};

static void tests_agree_with_scipy_on_ties_and_zeros(void **) {
    signed_rank paired = stats_signed_rank(FIRST, SECOND, 10);
    assert_int_equal(paired.n, 8);
    assert_close(paired.w_minus, 7, 0);
    assert_close(paired.z, 1.551760354888916, 1e-12);
    assert_close(paired.p, 0.12071957526500347, 1e-12);
    rank_sum independent = stats_rank_sum(FIRST, 10, SECOND, 7);
    assert_close(independent.u, 44.5, 0);
    assert_close(independent.p, 0.37683558693701147, 1e-12);
    assert_close(stats_spearman(FIRST, SECOND, 10), 0.5494245881363342, 1e-12);
}

static void descriptions_agree_with_scipy(void **) {
    description of = stats_describe(FIRST, 10);
    assert_close(of.deviation, 3.6575644598253874, 1e-12);
    assert_close(of.mean_interval.low, 5.783536004631046, 1e-9);
    assert_close(stats_binomial_interval(0.88, 100).low, 0.8018790057328857, 1e-12);
    assert_close(stats_binomial_interval(0, 7).high, 0.35433043506668743, 1e-12);
}

static void table_14s_rank_sums_give_its_z(void **) {
    const struct {
        int w_plus;
        double z, p;
    } rows[] = {{46316, 2.6866, 0.00722}, {48165, 3.4857, 0.000491}, {48373, 3.5756, 0.000349}};
    constexpr int MOVES = 400;
    for (int i = 0; i < COUNT_OF(rows); i++) {
        double changes[MOVES], zeros[MOVES] = {0};
        for (int rank = MOVES, left = rows[i].w_plus; rank > 0; rank--) {
            changes[rank - 1] = rank <= left ? rank : -rank;
            left -= rank <= left ? rank : 0;
        }
        signed_rank test = stats_signed_rank(changes, zeros, MOVES);
        assert_close(test.w_plus, rows[i].w_plus, 0);
        assert_close(test.z, rows[i].z, 5e-5);
        assert_close(test.p, rows[i].p, rows[i].p * 2e-3);
    }
}

static void exact_p_counts_every_way_to_sign_the_ranks(void **) {
    gsl_rng *rng = random_stream(1, "signs", 0, 0);
    for (int n = 1; n <= 12; n++) {
        double changes[12], zeros[12] = {0};
        for (int i = 0; i < n; i++)
            changes[i] = random_below(rng, 3) ? i + 1 : -i - 1;
        signed_rank test = stats_signed_rank(changes, zeros, n);
        int as_extreme = 0;
        for (int signs = 0; signs < 1 << n; signs++) {
            int balance = 0;
            for (int i = 0; i < n; i++)
                balance += signs >> i & 1 ? i + 1 : -i - 1;
            as_extreme += fabs((double)balance) >= fabs(test.w_plus - test.w_minus);
        }
        assert_true(test.exact);
        assert_close(test.p, ldexp(as_extreme, -n), 1e-15);
    }
    gsl_rng_free(rng);
}

static void differences_that_read_the_same_tie(void **) {
    signed_rank test = stats_signed_rank((double[]){0.3, 0.1, 1000.2, 0.1 + 0.2},
                                         (double[]){0.2, 0.2, 1000.1, 0.3}, 4);
    assert_int_equal(test.zeros, 1);
    assert_close(test.w_plus, 4, 0);
    assert_close(test.w_minus, 2, 0);
    test = stats_signed_rank((double[]){0.0666666666666667, 0.933333333333333},
                             (double[]){0.0333333333333333, 0.966666666666667}, 2);
    assert_close(test.w_plus, 1.5, 0);
}

static void equal_samples_are_no_evidence(void **) {
    const double same[] = {1, 1, 1};
    assert_close(stats_signed_rank(same, same, 3).p, 1, 0);
    assert_close(stats_rank_sum(same, 3, same, 2).p, 1, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tests_agree_with_scipy_on_ties_and_zeros),
        cmocka_unit_test(descriptions_agree_with_scipy),
        cmocka_unit_test(table_14s_rank_sums_give_its_z),
        cmocka_unit_test(exact_p_counts_every_way_to_sign_the_ranks),
        cmocka_unit_test(differences_that_read_the_same_tie),
        cmocka_unit_test(equal_samples_are_no_evidence),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
