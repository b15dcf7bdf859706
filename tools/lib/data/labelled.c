#include "data/labelled.h"

#include <stdlib.h>

#include "base/memory.h"

#define DECORATED(name) "?(seg_)" name "?([-_ ])?(set|data|dataset|images)*([0-9])"

split_kind split_named(span name) {
    static const char *const patterns[] = {[SPLIT_TRAINING] = DECORATED("train?(ing)"),
                                           [SPLIT_VALIDATION] = DECORATED("val?(id|idation)"),
                                           [SPLIT_TEST] = DECORATED("test?(ing)")};
    constexpr int LONGEST = 31;
    if (name.length > LONGEST)
        return SPLIT_NONE;
    split_kind split = SPLIT_TRAINING;
    while (split < SPLIT_NONE && !span_matches(name, patterns[split]))
        split++;
    return split;
}

bool model_has_class(const reading *job, span name) {
    for (int c = 0; job->model && c < job->model->classes; c++)
        if (!span_compare_caseless(name, span_of(job->model->class_names[c])))
            return true;
    return false;
}

static int by_class(const void *first, const void *second) {
    const labelled_picture *a = first, *b = second;
    int order = span_compare_caseless(a->class_name, b->class_name);
    if (!order)
        order = span_compare(a->class_name, b->class_name);
    return order ? order : a->file - b->file;
}

static int by_number(const void *first, const void *second) {
    const labelled_picture *a = first, *b = second;
    const int longer = a->class_name.length - b->class_name.length;
    return longer ? longer : by_class(a, b);
}

/* The pictures' names differ at most in letter case. */
static bool classify_alike(labelled_picture *pictures, int count, bool case_may_count,
                           collection *images) {
    const span *spelling = nullptr;
    bool several = false;
    for (int i = 0; i < count; i++)
        if (pictures[i].split == SPLIT_TRAINING) {
            several |=
                case_may_count && spelling && span_compare(*spelling, pictures[i].class_name);
            spelling = &pictures[i].class_name;
        }
    for (int i = 0; i < count; i++) {
        span name = spelling && !several ? *spelling : pictures[i].class_name;
        bool is_new = !i || (several && span_compare(name, pictures[i - 1].class_name));
        if (is_new && !collection_add_class(images, name.text, name.length))
            return false;
        pictures[i].label = images->classes - 1;
    }
    return true;
}

static bool classify_sorted(labelled_picture *pictures, int count, bool typed, collection *images) {
    for (int first = 0, end = 0; first < count; first = end) {
        const span name = pictures[first].class_name;
        while (end < count && !span_compare_caseless(name, pictures[end].class_name))
            end++;
        if (!classify_alike(pictures + first, end - first, !typed || span_is_one_character(name),
                            images))
            return false;
    }
    return true;
}

static bool classify(labelled_picture *pictures, int count,
                     int (*order)(const void *, const void *), bool typed, collection *images) {
    char **composed = allocate(count, sizeof *composed);
    for (int i = 0; i < count; i++)
        pictures[i].class_name = span_of(composed[i] = span_composed(pictures[i].class_name));
    qsort(pictures, count, sizeof *pictures, order);
    const bool classified = classify_sorted(pictures, count, typed, images);
    for (int i = 0; i < count; i++) {
        pictures[i].class_name = span_of(classified ? images->class_names[pictures[i].label] : "");
        free(composed[i]);
    }
    free(composed);
    return classified;
}

bool labelled_classify(labelled_picture *pictures, int count, collection *images) {
    return classify(pictures, count, by_class, false, images);
}

bool labelled_classify_values(labelled_picture *pictures, int count, collection *images) {
    bool numbered = true;
    for (int i = 0; i < count; i++)
        numbered &= span_is_number(pictures[i].class_name);
    return classify(pictures, count, numbered ? by_number : by_class, true, images);
}
