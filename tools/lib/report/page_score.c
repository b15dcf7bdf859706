/* The part of the report that tells how well the model does on the test pictures. */
#include <math.h>

#include "base/memory.h"
#include "render/text_table.h"
#include "report/page.h"

/* An interval wider than this makes an accuracy a rough one. */
constexpr double WIDE_INTERVAL = 0.1;

/* A confidence from fewer pictures is too noisy to show. */
constexpr int FEWEST_IN_BAND = 10;

/* A summary of release 0.1.0 has only the overall figures, and no classes or bins. */
static scorecard card_of(const record *run) {
    const run_summary *summary = &run->summary;
    const data_facts *data = &run->settings.data;
    if (summary->test_score.class_count > 0)
        return summary->test_score;
    return (scorecard){.pictures = data->test,
                       .groups = data->test,
                       .accuracy = summary->test.top1.value,
                       .accuracy_interval = summary->test.top1.range,
                       .balanced_accuracy = summary->test.balanced.value,
                       .baseline_accuracy = fmax(data->chance, 1.0 / data->classes)};
}

static void put_headline(FILE *page, const scorecard *card, bool balanced) {
    const phrase pictures = grouped(card->pictures);
    if (balanced)
        page_put(page,
                 "<p class=lead>The model's balanced accuracy is <b>%s</b> on %s test pictures "
                 "that it never trained on. That is the share of each class that it recognises, "
                 "averaged over the classes, so a rare class counts as much as a common one.</p>\n",
                 page_share(card->balanced_accuracy).text, pictures.text);
    else
        page_put(page,
                 "<p class=lead>The model names the right class for <b>%s</b> of %s test pictures "
                 "that it never trained on.</p>\n",
                 page_share(card->accuracy).text, pictures.text);
}

static void put_range(FILE *page, const scorecard *card, bool balanced) {
    const interval bounds = balanced ? card->balanced_accuracy_interval : card->accuracy_interval;
    const double baseline = balanced ? card->baseline_balanced_accuracy : card->baseline_accuracy;
    page_put(page, "<p>On more pictures like these, expect %s to %s.", page_share(bounds.low).text,
             page_share(bounds.high).text);
    if (bounds.high - bounds.low > WIDE_INTERVAL)
        page_put(page, " That range is wide because the test has few different pictures%s.",
                 balanced ? " of some classes" : "");
    page_put(page, " Always guessing the largest class would get %s.", page_share(baseline).text);
    if (bounds.low <= baseline)
        fputs(" <b>So this test does not show that the model has learned anything.</b>", page);
    fputs("</p>\n", page);
    if (balanced)
        page_put(page,
                 "<p>Counting each picture alike, it is right on %s, and always guessing the "
                 "largest class is right on %s.</p>\n",
                 page_share(card->accuracy).text, page_share(card->baseline_accuracy).text);
    else if (fabs(card->balanced_accuracy - card->accuracy) >= 0.001)
        page_put(page, "<p>With each class counting the same, it gets %s.</p>\n",
                 page_share(card->balanced_accuracy).text);
}

static void put_copies(FILE *page, const scorecard *card, double with_copies) {
    if (card->groups < card->pictures)
        page_put(page,
                 "<p>Some test pictures are copies of each other, or belong together. They form "
                 "%s, and the range counts each group once.</p>\n",
                 counted(card->groups, "group").text);
    if (card->left_out > 0)
        page_put(page,
                 "<p>These figures leave out %s with a copy among the pictures that the model "
                 "learned from. With the copies, it is right on %s.</p>\n",
                 counted(card->left_out, "test picture").text, page_share(with_copies).text);
}

void page_put_headline(FILE *page, const record *run) {
    const scorecard card = card_of(run);
    if (card.pictures == 0) {
        page_put(page,
                 "<p class=lead>The model is untested: each of the %s test pictures has a copy "
                 "among the pictures that it learned from.</p>\n",
                 grouped(card.left_out).text);
        return;
    }
    put_headline(page, &card, run->summary.balanced);
    put_range(page, &card, run->summary.balanced);
    put_copies(page, &card, run->summary.test_with_copies.top1.value);
}

void page_put_classes(FILE *page, const record *run) {
    const scorecard *card = &run->summary.test_score;
    if (card->class_count == 0 || card->pictures == 0)
        return;
    fputs("<h2>Each class</h2>\n<p>Recall is the share of a class's pictures that the model "
          "recognises. Precision is how often it is right when it names that class.</p>\n",
          page);
    text_table table = {};
    text_table_columns(&table, "", NAMES("Class", "Test pictures", "Recall", "Precision"));
    for (const class_score *each = card->classes; each < card->classes + card->class_count;
         each++) {
        text_table_add_text(&table, each->name);
        text_table_add(&table, grouped(each->count));
        text_table_add(&table, page_share(each->recall));
        text_table_add(&table, page_share(each->precision));
    }
    text_table_put_html(page, &table);
    text_table_release(&table);
}

/* Joins neighbouring bins, from the surest down, until each row has enough pictures. */
static void add_bands(text_table *table, const scorecard *card) {
    int count = 0, below = card->pictures;
    double confidence = 0, right = 0;
    for (int bin = CONFIDENCE_BINS - 1; bin >= 0; bin--) {
        const confidence_bin *each = &card->bins[bin];
        if (each->count == 0)
            continue;
        count += each->count;
        below -= each->count;
        confidence += each->count * each->confidence;
        right += each->count * each->accuracy;
        if (below > 0 && (count < FEWEST_IN_BAND || below < FEWEST_IN_BAND))
            continue;
        text_table_add(table, page_share(confidence / count));
        text_table_add(table, page_share(right / count));
        text_table_add(table, grouped(count));
        confidence = right = count = 0;
    }
}

void page_put_calibration(FILE *page, const record *run) {
    const scorecard *card = &run->summary.test_score;
    if (card->class_count == 0 || card->pictures == 0)
        return;
    fputs("<h2>How far to trust its probabilities</h2>\n<p>", page);
    if (run->summary.calibration_pictures > 0)
        page_put(page, "They were calibrated on %s that the model did not train on. ",
                 counted(run->summary.calibration_pictures, "picture").text);
    else
        fputs("They were not calibrated, as no picture could be spared for that. ", page);
    page_put(page,
             "On the test pictures, the probability that it gives and the share that it gets right "
             "differ by %s points on average. That is the expected calibration error; a small test "
             "raises it by chance alone.%s</p>\n",
             percent(card->calibration_error, 1).text,
             run->summary.balanced
                 ? " The probabilities take every class to be equally likely "
                   "beforehand, so they overstate a rare class where it is as rare as here."
                 : "");
    text_table table = {};
    text_table_columns(&table, "", NAMES("It says", "It is right on", "Test pictures"));
    add_bands(&table, card);
    text_table_put_html(page, &table);
    text_table_release(&table);
}
