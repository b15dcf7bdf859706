/* The part of the report that shows what the model gets wrong. */
#include <stdlib.h>
#include <string.h>

#include "base/integers.h"
#include "base/memory.h"
#include "data/dataset.h"
#include "render/text_table.h"
#include "render/thumbnail.h"
#include "report/page.h"
#include "run/result_lines.h"
#include "settings/layout.h"

/* Past MOST_CLASSES, the matrix keeps the classes with the most mistakes. */
constexpr int MOST_CLASSES = 20;
constexpr int MOST_THUMBNAILS = 18;
constexpr int MOST_LEFT_OUT = 50;

typedef struct {
    int image, label, predicted;
    double probability;
} answer;

typedef struct {
    dataset data;
    source_notes notes;
    answer *answers;
    int count;
} test_results;

static bool fits_the_data(const prediction_line *line, const dataset *data) {
    return line->image >= 0 && line->image < dataset_images(data) && line->label >= 0 &&
           line->label < data->classes && line->predicted >= 0 && line->predicted < data->classes &&
           line->probability >= 0 && line->probability <= 1.001;
}

/* Passes over the copies that the headline leaves out. */
static bool read_answers(test_results *test, const record *run) {
    const file_path path = path_of("%s/predictions.csv", run->folder);
    int count;
    prediction_line *lines = predictions_csv_read(path.text, &count);
    bool read = lines;
    test->answers = allocate(count, sizeof *test->answers);
    for (int i = 0; read && i < count; i++) {
        const prediction_line *line = &lines[i];
        read = fits_the_data(line, &test->data) ||
               fail("%s: a number in the row of image %d is out of range", path.text, line->image);
        if (read && !dataset_has_earlier_copy(&test->data, line->image))
            test->answers[test->count++] =
                (answer){line->image, line->label, line->predicted, line->probability};
    }
    prediction_lines_free(lines, count);
    return read;
}

/* Sets each shown class's place in the matrix, and -1 for the rest. Returns how many are shown. */
static int choose_classes(int *places, const test_results *test) {
    int classes = test->data.classes, shown = smaller(classes, MOST_CLASSES);
    int *mistakes = allocate(classes, sizeof *mistakes);
    for (const answer *one = test->answers; one < test->answers + test->count; one++)
        mistakes[one->label] += one->predicted != one->label;
    for (int chosen = 0; chosen < shown; chosen++) {
        int worst = 0;
        for (int class = 1; class < classes; class++)
            worst = mistakes[class] > mistakes[worst] ? class : worst;
        mistakes[worst] = -1;
    }
    for (int class = 0, place = 0; class < classes; class++)
        places[class] = mistakes[class] < 0 ? place++ : -1;
    free(mistakes);
    return shown;
}

static void put_matrix_row(FILE *page, const char *name, const int *counts, int columns, int own) {
    int total = 0;
    for (int column = 0; column < columns; column++)
        total += counts[column];
    page_put(page, "\n<tr><th scope=row><span title=\"%s\">%s</span>", name, name);
    for (int column = 0; column < columns; column++) {
        double strength = counts[column] ? 0.06 + 0.6 * counts[column] / total : 0;
        fprintf(page, "<td style=\"background:rgb(%s/%.2f)\">",
                column == own ? "0 114 178" : "213 94 0", strength);
        if (counts[column])
            fprintf(page, "%d", counts[column]);
    }
}

static void put_matrix(FILE *page, const test_results *test) {
    int classes = test->data.classes, *places = allocate(classes, sizeof *places);
    int shown = choose_classes(places, test), columns = shown + (shown < classes);
    int counts[MOST_CLASSES][MOST_CLASSES + 1] = {{0}};
    for (const answer *one = test->answers; one < test->answers + test->count; one++)
        if (places[one->label] >= 0)
            counts[places[one->label]]
                  [places[one->predicted] < 0 ? shown : places[one->predicted]]++;
    const char *names[MOST_CLASSES + 1] = {[MOST_CLASSES] = "any other"};
    for (int class = 0; class < classes; class++)
        if (places[class] >= 0)
            names[places[class]] = test->data.class_names[class];
    free(places);

    fputs("<p>In this confusion matrix, a row counts the test pictures of one class by the model's "
          "answer. Blue cells are right, and orange ones wrong.",
          page);
    if (shown < classes)
        fprintf(page, " It shows the %d of %d classes with the most mistakes.", shown, classes);
    fputs("</p>\n<div class=scroll><table class=confusion><thead><tr><th>", page);
    for (int column = 0; column < columns; column++)
        page_put(page, "<th scope=col><span>%s</span>", names[column]);
    fputs("<tbody>", page);
    for (int row = 0; row < shown; row++)
        put_matrix_row(page, names[row], counts[row], columns, row);
    fputs("\n</table></div>\n", page);
}

static int most_confident_first(const void *left, const void *right) {
    const answer *a = left, *b = right;
    return a->probability != b->probability ? (a->probability < b->probability ? 1 : -1)
                                            : a->image - b->image;
}

static void put_mistake(FILE *page, const test_results *test, const answer *one) {
    const dataset *data = &test->data;
    fputs("<figure><img src=\"", page);
    put_thumbnail(page, data->pixels + one->image * shape_size(data->image), data->image);
    const char *label = data->class_names[one->label];
    page_put(page,
             "\" alt=\"%s\"><figcaption><b>%s</b>, taken for %s (%s)<small>%s</small></figcaption>"
             "</figure>\n",
             label, label, data->class_names[one->predicted],
             phrase_of("%.0f%%", 100 * one->probability).text,
             one->image < test->notes.source_count ? test->notes.sources[one->image] : "");
}

static void put_mistakes(FILE *page, test_results *test) {
    qsort(test->answers, test->count, sizeof *test->answers, most_confident_first);
    int shown = 0;
    for (const answer *one = test->answers; one < test->answers + test->count; one++) {
        if (one->label == one->predicted || shown == MOST_THUMBNAILS)
            continue;
        if (shown++ == 0)
            fputs("<h2>The most confident mistakes</h2>\n<p>Each is shown as the model sees it. "
                  "Look here first for pictures with a wrong label.</p>\n<div class=mistakes>\n",
                  page);
        put_mistake(page, test, one);
    }
    fputs(shown ? "</div>\n" : "<p>The model made no mistake on the test pictures.</p>\n", page);
}

static void put_left_out(FILE *page, const source_notes *notes) {
    const int count = notes->left_out_count;
    if (count == 0)
        return;
    fprintf(page, "<h2>Pictures left out: %d</h2>\n<ul>\n", count);
    for (int i = 0; i < count && i < MOST_LEFT_OUT; i++)
        page_put(page, "<li><code>%s</code>: %s\n", notes->left_out[i].file,
                 notes->left_out[i].reason);
    if (count > MOST_LEFT_OUT)
        fprintf(page, "<li>and %d more\n", count - MOST_LEFT_OUT);
    fputs("</ul>\n", page);
}

static bool put_test(FILE *page, const record *run) {
    test_results test = {0};
    const char *file = run->settings.data.file;
    if (!file)
        return fail("its settings name no data set file");
    if (!dataset_open(&test.data, file))
        return false;
    bool read = (strcmp(run->settings.data.fingerprint.text, test.data.fingerprint.text) == 0 ||
                 fail("%s is not this run's data", file)) &&
                read_answers(&test, run) && dataset_read_notes(&test.data, &test.notes);
    if (read) {
        put_matrix(page, &test);
        put_mistakes(page, &test);
        put_left_out(page, &test.notes);
    }
    notes_free(&test.notes);
    free(test.answers);
    dataset_close(&test.data);
    return read;
}

void page_put_mistakes(FILE *page, const record *run) {
    fputs("<h2>What it confuses</h2>\n", page);
    if (!put_test(page, run))
        page_leave_out(page, "the confusion matrix and the mistakes");
}
