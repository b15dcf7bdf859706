#include "run/closing_lines.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/integers.h"
#include "base/memory.h"
#include "run/outputs.h"
#include "run/summary.h"
#include "settings/layout.h"

constexpr int MOST_CLASSES_SHOWN = 12;

static void print_share(const char *label, measured_share share, const char *remark) {
    if (isnan(share.value))
        return;
    printf("%-20s %.2f%%", label, 100 * share.value);
    if (isfinite(share.range.low))
        printf(" (95%% interval %.2f to %.2f)", 100 * share.range.low, 100 * share.range.high);
    printf("%s\n", remark);
}

static const char *metric_remark(const run_summary *summary) {
    return summary->balanced ? ", balanced over the classes" : "";
}

static void print_validation(const run_summary *summary) {
    print_share("validation accuracy", by_metric(summary->validation, summary->balanced),
                metric_remark(summary));
    print_share("  random networks", by_metric(summary->random, summary->balanced), "");
    if (summary->method_count && isfinite(summary->final_epochs))
        printf("%-20s (of short trainings, which only rank the networks)\n", "");
}

static void print_copies(const run_summary *summary) {
    const scorecard *card = &summary->test_score;
    if (card->left_out)
        printf("%-20s %d of %.0f test pictures have a copy among the training or validation "
               "pictures\n%-20s and are left out; with them it would be %.2f%%\n",
               "  copies", card->left_out, summary->test_images, "",
               100 * by_metric(summary->test_with_copies, summary->balanced).value);
    if (card->groups < card->pictures)
        printf("%-20s the interval counts %d test pictures as %d groups of copies\n", "  groups",
               card->pictures, card->groups);
}

static void print_test(const run_summary *summary) {
    const scorecard *card = &summary->test_score;
    if (card->left_out && !card->pictures)
        printf("%-20s unknown, as no test picture is new to the model\n", "test accuracy");
    print_share("test accuracy", by_metric(summary->test, summary->balanced),
                metric_remark(summary));
    print_copies(summary);
    if (!card->pictures)
        return;
    if (summary->balanced) {
        printf("%-20s %.2f%% (balanced; %.2f%% of the pictures)\n", "  always one class",
               100 * card->baseline_balanced_accuracy, 100 * card->baseline_accuracy);
        print_share("  of the pictures", (measured_share){card->accuracy, card->accuracy_interval},
                    "");
        return;
    }
    printf("%-20s %.2f%%\n", "  always one class", 100 * card->baseline_accuracy);
    if (fabs(card->balanced_accuracy - card->accuracy) >= 0.01)
        print_share("  classes balanced",
                    (measured_share){card->balanced_accuracy, card->balanced_accuracy_interval},
                    "");
}

static void print_percent(double share) {
    if (isnan(share))
        printf(" %9s", "-");
    else
        printf(" %8.1f%%", 100 * share);
}

/* The name comes last, so that the columns line up whatever its letters. */
static void print_class(const class_score *class) {
    printf("%-20s %8d", "", class->count);
    print_percent(class->precision);
    print_percent(class->recall);
    fputs("  ", stdout);
    for (const char *letter = class->name; *letter; letter++)
        putchar(iscntrl((unsigned char)*letter) ? '?' : *letter);
    putchar('\n');
}

/* A class without a test picture comes last. */
static int by_rising_recall(const void *left, const void *right) {
    const class_score *a = left, *b = right;
    const double first = fmin(a->recall, 2), second = fmin(b->recall, 2);
    return first != second ? (first < second ? -1 : 1) : strcmp(a->name, b->name);
}

static void print_classes(scorecard *card) {
    if (!card->pictures)
        return;
    const bool all = card->class_count <= MOST_CLASSES_SHOWN;
    if (!all)
        qsort(card->classes, card->class_count, sizeof *card->classes, by_rising_recall);
    printf("%-20s %8s %9s %9s\n", all ? "classes" : "weakest classes", "pictures", "precision",
           "recall");
    for (int c = 0; c < smaller(card->class_count, MOST_CLASSES_SHOWN); c++)
        print_class(&card->classes[c]);
    if (!all)
        printf("%-20s " SUMMARY_FILE " has all %d\n", "", card->class_count);
}

static void print_size(const run_summary *summary) {
    if (isnan(summary->parameters))
        return;
    printf("%-20s %.0f parameters", "size", summary->parameters);
    if (isfinite(summary->prediction_flops))
        printf(", %.*f MFLOP a picture%s", summary->prediction_flops < 1e6 ? 3 : 1,
               summary->prediction_flops / 1e6,
               summary->prediction_flops > summary->flops ? " with its mirror image" : "");
    putchar('\n');
}

static void print_winner(run_summary *summary) {
    printf("%-20s %s\n", "genome", summary->genome);
    if (summary->hardware.backend) {
        print_validation(summary);
        print_test(summary);
        print_classes(&summary->test_score);
    } else {
        printf("%-20s %g\n", "fitness", summary->fitness);
    }
    print_size(summary);
    if (summary->method_count)
        printf("%-20s %d evaluations, %d trainings, %d failures\n", "search", summary->evaluations,
               summary->trainings, summary->failures);
}

bool closing_lines_print(const char *folder) {
    run_summary summary;
    if (!summary_read(SUMMARY_FILE, &summary))
        return false;
    if (summary.genome)
        print_winner(&summary);
    summary_free(&summary);
    printf("%-20s %s:", "files", folder);
    for (int i = 0; i < OUTPUT_COUNT; i++)
        if (file_exists(OUTPUTS[i].name))
            printf(" %s", OUTPUTS[i].name);
    puts(file_exists(HISTORY_FILE) ? " " HISTORY_FILE : "");
    return true;
}
