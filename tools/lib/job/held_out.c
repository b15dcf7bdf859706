#include "job/held_out.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "stats/answers.h"

/* A temperature is one number, which a few hundred groups settle. What a model does not train on
 * costs accuracy, so it gives up more than the usual share of the labelled images only to reach the
 * fewest groups, or enough of each rare class. */
constexpr int WANTED_GROUPS = 1000;
constexpr int FEWEST_GROUPS = 300;
constexpr int ENOUGH_OF_A_CLASS = 10;
constexpr double USUAL_SHARE = 0.1;
constexpr double LARGEST_SHARE = 0.2;

bool *earlier_copies_in(const dataset *data, image_range images) {
    bool *copies = allocate(images.count, sizeof *copies);
    for (int i = 0; i < images.count; i++)
        copies[i] = dataset_has_earlier_copy(data, images.first + i);
    return copies;
}

bool *left_out_of_validation(const dataset *data) {
    return dataset_earlier_copies(data, data->validation) < data->validation.count
               ? earlier_copies_in(data, data->validation)
               : nullptr;
}

validation_facts validation_facts_of(const dataset *data, bool balanced) {
    const image_range split = data->validation;
    bool *left_out = left_out_of_validation(data);
    const answers labelled = {.count = split.count,
                              .classes = data->classes,
                              .labels = data->labels + split.first,
                              .groups = data->groups ? data->groups + split.first : nullptr,
                              .left_out = left_out};
    double *weights = answers_weights(&labelled, balanced);
    double *shares = allocate(data->classes, sizeof *shares), chance = 0;
    for (int i = 0; i < split.count; i++)
        chance = fmax(chance, shares[labelled.labels[i]] += weights[i]);
    const double trials = answers_effective_count(&labelled, weights, nullptr);
    free(shares);
    free(weights);
    free(left_out);
    /* Rounded, so that sums of shares give back a plain count. */
    return (validation_facts){round(chance * 1e12) / 1e12, round(trials * 1e3) / 1e3};
}

int held_out_count(const dataset *data, bool balanced) {
    const int end = data->validation.first + data->validation.count;
    int *of_class = allocate(data->classes, sizeof *of_class);
    int first = end, groups = 0, classes_short = balanced ? data->classes : 0;
    while (first > data->validation.first) {
        const double share = (double)(end - first) / end;
        const bool settles_temperature =
            groups >= (share < USUAL_SHARE ? WANTED_GROUPS : FEWEST_GROUPS);
        if ((settles_temperature && classes_short <= 0) || share >= LARGEST_SHARE)
            break;
        const int last = --first;
        while (first > data->validation.first &&
               dataset_group(data, first - 1) == dataset_group(data, last))
            first--;
        if (!dataset_has_earlier_copy(data, last)) {
            groups++;
            classes_short -= ++of_class[data->labels[last]] == ENOUGH_OF_A_CLASS;
        }
    }
    free(of_class);
    return groups ? end - first : 0;
}
