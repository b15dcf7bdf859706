#include "data/classes.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/options.h"

constexpr int DEEPEST = INT_MAX;

/* 0 where LABELS makes no choice. */
static bool chosen_depth(const reading *job, int *depth) {
    const span choice = span_of(job->labels ? job->labels : "");
    *depth = span_matches(choice, "top") ? 1 : span_matches(choice, "deepest") ? DEEPEST : 0;
    return *depth || !job->labels || (parse_integer(job->labels, depth) && *depth > 0) ||
           fail("LABELS is '%s', but without a list of labels it is top, deepest or a depth",
                job->labels);
}

/* The pictures' classes under one reading of their paths. */
typedef struct {
    span *names;
    int count, classes;
} naming;

static naming naming_by(span (*name_of)(const labelled_picture *, int), int depth,
                        const labelled_picture *pictures, int count) {
    naming all = {allocate(count, sizeof(span)), count, 0};
    bool some_have_none = false;
    for (int i = 0; i < count; i++) {
        all.names[i] = name_of(&pictures[i], depth);
        some_have_none |= !all.names[i].length;
    }
    all.classes = spans_distinct(all.names, count) - some_have_none;
    return all;
}

static void adopt(naming chosen, labelled_picture *pictures) {
    for (int i = 0; i < chosen.count; i++)
        pictures[i].class_name = chosen.names[i];
}

/* Whether a model knows most of the pictures' classes, judged by a few of them. */
static bool suits_model(const reading *job, naming candidate) {
    constexpr int SAMPLES = 100;
    int lead = 0;
    for (int i = 0; i < candidate.count; i += candidate.count / SAMPLES + 1)
        lead += model_has_class(job, candidate.names[i]) ? 1 : -1;
    return lead > 0;
}

static bool fail_with_choices(const char *where, naming top, naming deepest) {
    int shown = 0;
    while (shown < top.count - 1 && !span_compare(top.names[shown], deepest.names[shown]))
        shown++;
    return fail("%s could give %d classes such as '%.*s', or %d such as '%.*s'; choose the first "
                "with LABELS=top or the second with LABELS=deepest",
                where, top.classes, SPAN_ARGUMENTS(top.names[shown]), deepest.classes,
                SPAN_ARGUMENTS(deepest.names[shown]));
}

/* The numbers, and what separates them, at one end of a name; at most `most` of them. */
static span without_numbers(span name, int most, bool at_start) {
    for (int round = 0; round < most; round++) {
        span rest = name;
        int digits = 0;
        for (bool past_digits = false; rest.length; rest.length--, rest.text += at_start) {
            const unsigned char end = rest.text[at_start ? 0 : rest.length - 1];
            const bool separates = strchr("._- ()#", end);
            if (!separates && (!isdigit(end) || past_digits))
                break;
            digits += !separates;
            past_digits |= separates && digits;
        }
        if (!digits || (round && !rest.length))
            break;
        name = rest;
    }
    return name;
}

/* "dog_3_17.jpg" gives "dog" at depth 1, and "dog_3" at any other. */
static span class_in_name(const labelled_picture *picture, int depth) {
    span stem = span_last_step(span_of(picture->source));
    if (has_picture_name(stem.text))
        stem.length = (int)(strrchr(stem.text, '.') - stem.text);
    span name = without_numbers(stem, depth == 1 ? INT_MAX : 1, false);
    if (name.length == stem.length)
        name = without_numbers(stem, INT_MAX, true);
    const bool from_camera = span_matches(
        name, "@(?(_)@(img|image|dsc?([fn])|dji|pxl|p|pic|picture|photo|frame|scan|screenshot|"
              "untitled|gopr|whatsapp image)?([-_ .]*)|[0-9][0-9][0-9][0-9][0-9]*)");
    return (span){name.text, name.length == stem.length || from_camera ? 0 : name.length};
}

bool names_hold_classes(const reading *job, const labelled_picture *pictures, int count) {
    naming top = naming_by(class_in_name, 1, pictures, count),
           deepest = naming_by(class_in_name, DEEPEST, pictures, count);
    int training = 0, named = 0;
    for (int i = 0; i < count; i++) {
        training += pictures[i].split == SPLIT_TRAINING;
        named += pictures[i].split == SPLIT_TRAINING && top.names[i].length;
    }
    const bool hold =
        job->model ? suits_model(job, top) || suits_model(job, deepest)
                   : deepest.classes > 1 && 2 * top.classes <= named && 10 * named >= 9 * training;
    free(deepest.names);
    free(top.names);
    return hold;
}

bool classes_from_names(const reading *job, labelled_picture *pictures, int count) {
    int depth;
    if (!chosen_depth(job, &depth))
        return false;
    naming top = naming_by(class_in_name, 1, pictures, count),
           deepest = naming_by(class_in_name, DEEPEST, pictures, count);
    if (!depth && job->model)
        depth = suits_model(job, deepest) ? DEEPEST : 1;
    else if (!depth && (top.classes == 1 || top.classes == deepest.classes))
        depth = top.classes == 1 ? DEEPEST : 1;
    else if (!depth && 2 * deepest.classes > count)
        depth = 1;
    const bool chosen = depth || fail_with_choices("the files' names", top, deepest);
    adopt(depth == 1 ? top : deepest, pictures);
    free(deepest.names);
    free(top.names);
    return chosen;
}

static span folders_to_depth(const labelled_picture *picture, int depth) {
    span path = picture->class_name;
    for (int i = 0; i < path.length; i++)
        if (path.text[i] == '/' && --depth == 0)
            path.length = i;
    return path;
}

/* Names each class by its own folder alone, unless two of those are alike. A class may lie deeper
 * in one split than in another. */
static bool shorten(const labelled_picture *pictures, naming top, naming *paths) {
    span *last = allocate(paths->count, sizeof *last),
         *whole = allocate(paths->count, sizeof *whole);
    bool unique = true;
    for (split_kind split = SPLIT_TRAINING; split < SPLIT_NONE; split++) {
        int count = 0;
        for (int i = 0; i < paths->count; i++)
            if (pictures[i].split == split) {
                whole[count] = paths->names[i];
                last[count++] = span_last_step(paths->names[i]);
            }
        unique &= spans_determine(last, whole, count);
    }
    for (int i = 0; i < paths->count; i++)
        last[i] = span_last_step(paths->names[i]);
    unique &= spans_determine(last, top.names, paths->count);
    if (unique) {
        memcpy(paths->names, last, paths->count * sizeof *last);
        paths->classes = spans_distinct(last, paths->count);
    }
    free(whole);
    free(last);
    return unique;
}

static bool keeps_order(span folder) {
    return span_matches(
        folder, "@(@(19|20)[0-9][0-9]?([-_. 0-9]*)|@(batch|part|day|session|dcim)*([-_ 0-9]))");
}

/* Whether the top folders that have subfolders hold most of their pictures themselves, or below a
 * folder that only keeps order. The pictures are in the order of their paths. */
static bool subfolders_keep_order(const labelled_picture *pictures, naming top) {
    int lead = 0;
    for (int first = 0, end = 0; first < top.count; first = end) {
        int own_lead = 0;
        bool has_subfolders = false;
        for (; end < top.count && !span_compare(top.names[first], top.names[end]); end++) {
            const span path = folders_to_depth(&pictures[end], 2);
            const bool lies_deeper = path.length > top.names[end].length;
            has_subfolders |= lies_deeper;
            own_lead += !lies_deeper || keeps_order(span_last_step(path)) ? 1 : -1;
        }
        lead += has_subfolders ? own_lead : 0;
    }
    return lead > 0;
}

static int by_span(const void *a, const void *b) {
    return span_compare(*(const span *)a, *(const span *)b);
}

/* Folders of patients, days or sources don't recur on both sides of a split that someone made, and
 * a set's makers name the files after the classes. */
static bool deepest_are_classes(const labelled_picture *pictures, naming deepest) {
    span *trained = allocate(deepest.count, sizeof *trained);
    int training = 0, held_out = 0, recurring = 0, named_alike = 0;
    for (int i = 0; i < deepest.count; i++)
        if (pictures[i].split == SPLIT_TRAINING)
            trained[training++] = deepest.names[i];
    qsort(trained, training, sizeof *trained, by_span);
    for (int i = 0; i < deepest.count; i++) {
        const span name = deepest.names[i];
        named_alike += strncasecmp(basename(pictures[i].source), name.text, name.length) == 0;
        held_out += pictures[i].split != SPLIT_TRAINING;
        recurring += pictures[i].split != SPLIT_TRAINING &&
                     bsearch(&name, trained, training, sizeof *trained, by_span);
    }
    free(trained);
    return held_out && recurring == held_out && 2 * named_alike > deepest.count;
}

/* 0 where the folders don't tell. */
static int evident_depth(const reading *job, const labelled_picture *pictures, naming top,
                         naming deepest, bool unique) {
    if (job->model && (suits_model(job, top) || suits_model(job, deepest)))
        return suits_model(job, deepest) ? DEEPEST : 1;
    if (top.classes == deepest.classes || subfolders_keep_order(pictures, top))
        return 1;
    if (!unique || !deepest_are_classes(pictures, deepest))
        return 0;
    notice("taking the %d deepest folders for the classes; LABELS=top takes the %d top ones",
           deepest.classes, top.classes);
    return DEEPEST;
}

bool classes_from_folders(const reading *job, labelled_picture *pictures, int count) {
    int depth;
    if (!chosen_depth(job, &depth))
        return false;
    naming top = naming_by(folders_to_depth, 1, pictures, count),
           deeper = naming_by(folders_to_depth, depth > 1 ? depth : DEEPEST, pictures, count);
    const bool unique = shorten(pictures, top, &deeper);
    if (!depth)
        depth = evident_depth(job, pictures, top, deeper, unique);
    const bool chosen = depth || fail_with_choices("the nested folders", top, deeper);
    adopt(depth == 1 ? top : deeper, pictures);
    free(deeper.names);
    free(top.names);
    return chosen;
}
