#include <stdlib.h>

#include "base/error.h"
#include "base/options.h"
#include "stats/pairs.h"
#include "stats/signed_rank_json.h"

static const char USAGE[] =
    "FILE\n"
    "Wilcoxon's two-sided signed-rank test on two paired columns of a CSV file (- for standard\n"
    "input). w_plus sums the ranks of the rows in which the first column is higher. Equal pairs\n"
    "are dropped, ties share their mean rank, and p is exact for up to 50 pairs without ties.";

int main(int argc, char **argv) {
    const char *names[2] = {nullptr, nullptr}, *output_path = nullptr;
    bool allow_none = false;
    const option options[] = {
        {"first", "NAME", "the first column, where the file has more than two", .text = &names[0]},
        {"second", "NAME", "the second column", .text = &names[1]},
        {"allow-none", nullptr, "where no pair differs, give n = 0 and p = 1", .flag = &allow_none},
        {"output", "FILE", "where to write the JSON", .text = &output_path},
        {0},
    };
    operands files = options_parse(argc, argv, USAGE, options);
    if (files.count != 1)
        die_usage("give one CSV file with two columns of numbers");
    if (!names[0] != !names[1])
        die_usage("give both --first and --second, or neither");

    paired_sample pairs;
    must(pairs_read(&pairs, files.values[0], names[0] ? names : nullptr));
    signed_rank test = stats_signed_rank(pairs.first, pairs.second, pairs.count);
    if (pairs.count == 0 && !allow_none)
        die("%s has no pairs of numbers", files.values[0]);
    if (test.n == 0 && !allow_none)
        die("%s: all differences are zero, so there is nothing to test", files.values[0]);

    must(signed_rank_write(&test, output_path));
    pairs_release(&pairs);
    return EXIT_SUCCESS;
}
