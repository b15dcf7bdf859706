#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/random.h"
#include "paper/study.h"
#include "report/tracks.h"
#include "support/unit.h"

static void assert_written(void (*put_escaped)(FILE *, const char *), const char *text,
                           const char *expected) {
    char *written;
    size_t size;
    FILE *stream = open_memstream(&written, &size);
    put_escaped(stream, text);
    fclose(stream);
    assert_string_equal(written, expected);
    free(written);
}

static void put_text_in_base64(FILE *stream, const char *text) {
    put_base64(stream, (const unsigned char *)text, strlen(text));
}

static void base64_gives_the_vectors_of_rfc_4648(void **) {
    assert_written(put_text_in_base64, "foob", "Zm9vYg==");
    assert_written(put_text_in_base64, "fooba", "Zm9vYmE=");
    assert_written(put_text_in_base64, "foobar", "Zm9vYmFy");
}

static void text_stays_text(void **) {
    assert_written(put_html, "<b a=\"&\">", "&lt;b a=&quot;&amp;&quot;&gt;");
    assert_written(put_latex, "5%_\\x", "5\\%\\_\\textbackslash{}x");
    assert_written(put_markdown, "a|b\n<i>", "a\\|b &lt;i>");
    assert_written(put_gnuplot, "it's\n`a`", "'it'.\"\\047\".'s `a`'");
}

#define HEADER "method,iteration,crow,genome,fitness,failure\n"
#define START HEADER "ga,0,0,a,,diverged\nga,0,1,b,0.5,\nbcsa,0,0,a,0.25,\nbcsa,0,1,b,0.5,\n"

static bool read_text(track_set *past, const char *text, int finished_rows) {
    *past = (track_set){0};
    assert_true(csv_from_bytes(&past->file, "h.csv", text, strlen(text)));
    return tracks_from_file(past, 2, finished_rows);
}

static void a_failed_candidate_is_never_the_best_nor_in_the_mean(void **) {
    track_set past;
    assert_true(read_text(&past, START, 4));
    assert_string_equal(track_winner(&past.tracks[0])->genome, "b");
    assert_true(track_describe(&past.tracks[0], 0, TOP_1).mean == 0.5);
    assert_true(track_describe(&past.tracks[1], 0, TOP_1).mean == 0.375);
    tracks_release(&past);
}

static void a_ragged_last_iteration_counts_only_in_a_finished_run(void **) {
    track_set past;
    assert_true(read_text(&past, START "ga,1,0,c,0.75,\n", 5));
    assert_int_equal(track_passes(&past.tracks[0], 0.5), 1);
    tracks_release(&past);
    assert_true(read_text(&past, START "ga,1,0,c,0.75,\nga,1,1,d,0.7", 8));
    assert_int_equal(past.rows.count, 5);
    assert_int_equal(track_passes(&past.tracks[0], 0.5), -1);
    tracks_release(&past);
}

/* Networks differ by 2, seeds add noise of 1, and a shared seed moves all networks by 3. */
static void the_study_finds_the_spreads_that_were_put_in(void **) {
    constexpr int NETWORKS = 1000;
    constexpr int SEEDS = 3;
    double truth[NETWORKS], scores[SEEDS][NETWORKS];
    gsl_rng *rng = random_stream(1, "study test", 0, 0);
    for (int network = 0; network < NETWORKS; network++) {
        truth[network] = gsl_ran_gaussian(rng, 2);
        for (int seed = 0; seed < SEEDS; seed++)
            scores[seed][network] = truth[network] + 3 * seed + gsl_ran_gaussian(rng, 1);
    }
    gsl_rng_free(rng);
    study_finding shared = study_analyse(&scores[0][0], truth, SEEDS, NETWORKS, false);
    assert_close(shared.network_deviation, 2, 0.15);
    assert_close(shared.seed_deviation, 1, 0.05);
    /* For normal scores, Spearman's is 6 / pi * asin(r / 2) of Pearson's r. */
    assert_close(shared.seed_correlation, (6 / M_PI * asin(0.8 / 2)), 0.03);
    assert_close(shared.correlation, (6 / M_PI * asin(sqrt(0.8) / 2)), 0.03);
    study_finding own = study_analyse(&scores[0][0], truth, SEEDS, NETWORKS, true);
    assert_close(own.seed_deviation, sqrt(1 + 9), 0.1);
    assert_true(isnan(study_analyse(&scores[0][0], truth, 1, NETWORKS, false).seed_deviation));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(base64_gives_the_vectors_of_rfc_4648),
        cmocka_unit_test(text_stays_text),
        cmocka_unit_test(a_failed_candidate_is_never_the_best_nor_in_the_mean),
        cmocka_unit_test(a_ragged_last_iteration_counts_only_in_a_finished_run),
        cmocka_unit_test(the_study_finds_the_spreads_that_were_put_in),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
