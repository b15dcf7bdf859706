/* The scorecard's one writer and one reader. A share that is NaN is null in JSON. */
#include <limits.h>

#include "base/json.h"
#include "base/memory.h"
#include "stats/scorecard.h"

static void add_interval(cJSON *object, const char *name, interval range) {
    cJSON_AddItemToObject(object, name,
                          cJSON_CreateDoubleArray((double[]){range.low, range.high}, 2));
}

static cJSON *class_to_json(const class_score *score) {
    cJSON *object = cJSON_CreateObject();
    cJSON_AddStringToObject(object, "name", score->name);
    cJSON_AddNumberToObject(object, "count", score->count);
    cJSON_AddNumberToObject(object, "predicted", score->predicted);
    cJSON_AddNumberToObject(object, "precision", score->precision);
    cJSON_AddNumberToObject(object, "recall", score->recall);
    return object;
}

static cJSON *bin_to_json(const confidence_bin *bin) {
    cJSON *object = cJSON_CreateObject();
    cJSON_AddNumberToObject(object, "count", bin->count);
    cJSON_AddNumberToObject(object, "confidence", bin->confidence);
    cJSON_AddNumberToObject(object, "accuracy", bin->accuracy);
    return object;
}

cJSON *scorecard_to_json(const scorecard *card) {
    cJSON *object = cJSON_CreateObject();
    cJSON_AddNumberToObject(object, "pictures", card->pictures);
    cJSON_AddNumberToObject(object, "groups", card->groups);
    cJSON_AddNumberToObject(object, "left_out", card->left_out);
    cJSON_AddNumberToObject(object, "accuracy", card->accuracy);
    add_interval(object, "accuracy_interval", card->accuracy_interval);
    cJSON_AddNumberToObject(object, "balanced_accuracy", card->balanced_accuracy);
    add_interval(object, "balanced_accuracy_interval", card->balanced_accuracy_interval);
    cJSON_AddNumberToObject(object, "baseline_accuracy", card->baseline_accuracy);
    cJSON_AddNumberToObject(object, "baseline_balanced_accuracy", card->baseline_balanced_accuracy);
    cJSON_AddNumberToObject(object, "calibration_error", card->calibration_error);
    cJSON_AddNumberToObject(object, "balanced_calibration_error", card->balanced_calibration_error);
    cJSON_AddNumberToObject(object, "per_output", card->per_output);
    cJSON_AddNumberToObject(object, "loss", card->loss);
    cJSON *classes = cJSON_AddArrayToObject(object, "classes");
    for (int c = 0; c < card->class_count; c++)
        cJSON_AddItemToArray(classes, class_to_json(&card->classes[c]));
    cJSON *bins = cJSON_AddArrayToObject(object, "bins");
    for (int bin = 0; bin < CONFIDENCE_BINS; bin++)
        cJSON_AddItemToArray(bins, bin_to_json(&card->bins[bin]));
    return object;
}

static bool read_count(const cJSON *object, const char *name, int *count) {
    return json_integer(object, name, 0, INT_MAX, count);
}

static bool read_share(const cJSON *object, const char *name, double *share) {
    const cJSON *item = cJSON_GetObjectItemCaseSensitive(object, name);
    *share = cJSON_GetNumberValue(item);
    return cJSON_IsNull(item) || cJSON_IsNumber(item) || fail("its %s is not a number", name);
}

static bool read_interval(const cJSON *object, const char *name, interval *range) {
    const cJSON *ends = cJSON_GetObjectItemCaseSensitive(object, name);
    *range = (interval){cJSON_GetNumberValue(cJSON_GetArrayItem(ends, 0)),
                        cJSON_GetNumberValue(cJSON_GetArrayItem(ends, 1))};
    return range->low <= range->high || fail("its %s is not an interval", name);
}

static bool read_classes(const cJSON *list, scorecard *card) {
    if (!cJSON_IsArray(list))
        return fail("it has no list of classes");
    card->classes = allocate(cJSON_GetArraySize(list), sizeof *card->classes);
    for (const cJSON *object = list->child; object; object = object->next) {
        class_score *score = &card->classes[card->class_count++];
        const char *name;
        if (!json_text(object, "name", &name) || !read_count(object, "count", &score->count) ||
            !read_count(object, "predicted", &score->predicted) ||
            !read_share(object, "precision", &score->precision) ||
            !read_share(object, "recall", &score->recall))
            return false;
        score->name = text_format("%s", name);
    }
    return true;
}

static bool read_bins(const cJSON *list, confidence_bin *bins) {
    for (int bin = 0; bin < CONFIDENCE_BINS; bin++) {
        const cJSON *object = cJSON_GetArrayItem(list, bin);
        if (!read_count(object, "count", &bins[bin].count) ||
            !read_share(object, "confidence", &bins[bin].confidence) ||
            !read_share(object, "accuracy", &bins[bin].accuracy))
            return false;
    }
    return true;
}

bool scorecard_from_json(const cJSON *object, scorecard *card) {
    *card = (scorecard){};
    const bool valid =
        read_count(object, "pictures", &card->pictures) &&
        read_count(object, "groups", &card->groups) &&
        read_count(object, "left_out", &card->left_out) &&
        read_share(object, "accuracy", &card->accuracy) &&
        read_interval(object, "accuracy_interval", &card->accuracy_interval) &&
        read_share(object, "balanced_accuracy", &card->balanced_accuracy) &&
        read_interval(object, "balanced_accuracy_interval", &card->balanced_accuracy_interval) &&
        read_share(object, "baseline_accuracy", &card->baseline_accuracy) &&
        read_share(object, "baseline_balanced_accuracy", &card->baseline_balanced_accuracy) &&
        read_share(object, "calibration_error", &card->calibration_error) &&
        read_share(object, "balanced_calibration_error", &card->balanced_calibration_error) &&
        read_share(object, "per_output", &card->per_output) &&
        read_share(object, "loss", &card->loss) &&
        read_classes(cJSON_GetObjectItemCaseSensitive(object, "classes"), card) &&
        read_bins(cJSON_GetObjectItemCaseSensitive(object, "bins"), card->bins);
    if (!valid)
        scorecard_free(card);
    return valid;
}
