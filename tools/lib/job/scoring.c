#include "job/scoring.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/sealed.h"
#include "job/held_out.h"
#include "model/model.h"
#include "network/tensors.h"
#include "stats/class_shift.h"
#include "stats/scorecard.h"
#include "train/recipe.h"

/* A network's answers for a range of the data, with the arrays that they point to. */
typedef struct {
    answers given;
    float *probabilities;
    bool *left_out;
} answer_sheet;

/* Takes over `left_out`. Free `sheet` also after a failure. */
static bool ask(const classifier *network, const dataset *data, image_range images, bool *left_out,
                answer_sheet *sheet) {
    float *probabilities = allocate((size_t)images.count * data->classes, sizeof(float));
    *sheet = (answer_sheet){{.count = images.count,
                             .classes = data->classes,
                             .probabilities = probabilities,
                             .labels = data->labels + images.first,
                             .groups = data->groups ? data->groups + images.first : nullptr,
                             .left_out = left_out},
                            probabilities,
                            left_out};
    return classify(network, data->image, images.count,
                    data->pixels + images.first * shape_size(data->image), probabilities);
}

static void sheet_free(answer_sheet *sheet) {
    free(sheet->probabilities);
    free(sheet->left_out);
}

static void mark(const answer_sheet *sheet, const dataset *data, job_outcome *outcome) {
    scorecard card = scorecard_of(&sheet->given, data->class_names);
    if (isfinite(card.loss)) {
        outcome->accuracy = card.accuracy;
        outcome->balanced_accuracy = card.balanced_accuracy;
        outcome->per_output = card.per_output;
        outcome->loss = card.loss;
    } else {
        fail("the training diverged: its outputs are not finite");
        outcome_fail(outcome);
    }
    scorecard_free(&card);
}

/* Fits the rare classes' shifts on `sheet`, and applies them to it. The caller frees them. */
static float *shift_rare_classes(const training *trained, answer_sheet *sheet) {
    int *sizes = class_sizes(trained->data, trained->images);
    float *shifts = class_shift_fit(&sheet->given, sizes);
    class_shift_apply(shifts, sheet->probabilities, sheet->given.count, sheet->given.classes);
    free(sizes);
    return shifts;
}

/* A candidate gets the shift that its model would, or the search would favour the networks that
 * have learnt the rare classes least well by heart. */
bool score_candidate(const training *trained, const float *weights, job_outcome *outcome) {
    const dataset *data = trained->data;
    const classifier network = {.plan = &trained->plan,
                                .weights = weights,
                                .mean = data->mean,
                                .deviation = data->deviation,
                                .backend = trained->backend};
    answer_sheet sheet;
    const bool asked = ask(&network, data, data->validation, left_out_of_validation(data), &sheet);
    if (asked && trained->balanced)
        free(shift_rare_classes(trained, &sheet));
    if (asked)
        mark(&sheet, data, outcome);
    sheet_free(&sheet);
    return asked;
}

static void add_to_logits(model *kept, const float *shifts) {
    tensor_list list;
    tensors_list(&kept->plan, &list);
    const int first = list.first_of_layer[kept->plan.layer_count - 1];
    float *biases = kept->weights + list.tensors[first + TENSOR_BIAS].offset;
    for (int c = 0; c < kept->plan.classes; c++)
        biases[c] += shifts[c];
}

static bool calibrate(model *kept, const training *trained, int held_out) {
    const dataset *data = trained->data;
    const image_range images = {data->test.first - held_out, held_out};
    const classifier network = model_classifier(kept, trained->backend);
    answer_sheet sheet;
    const bool asked = ask(&network, data, images, earlier_copies_in(data, images), &sheet);
    if (asked && trained->balanced) {
        float *shifts = shift_rare_classes(trained, &sheet);
        add_to_logits(kept, shifts);
        free(shifts);
    }
    if (asked)
        kept->calibration = calibration_fit(&sheet.given, trained->balanced);
    sheet_free(&sheet);
    return asked;
}

static bool validate(const classifier *network, const dataset *data, job_outcome *outcome) {
    answer_sheet sheet;
    job_outcome found = NO_OUTCOME;
    const bool asked = ask(network, data, data->validation, left_out_of_validation(data), &sheet);
    if (asked)
        mark(&sheet, data, &found);
    outcome->validation_accuracy = found.accuracy;
    outcome->validation_balanced_accuracy = found.balanced_accuracy;
    sheet_free(&sheet);
    return asked;
}

static bool test(const classifier *network, const dataset *data, job_result *result) {
    answer_sheet sheet;
    const bool asked = ask(network, data, data->test, nullptr, &sheet);
    if (asked)
        mark(&sheet, data, result->outcomes);
    result->first_image = data->test.first;
    result->prediction_count = data->test.count;
    result->predictions = allocate(data->test.count, sizeof(test_answer));
    for (int i = 0; i < data->test.count; i++) {
        const float *row = sheet.probabilities + (ptrdiff_t)i * data->classes;
        const int best = likeliest_class(row, data->classes);
        result->predictions[i] =
            (test_answer){sheet.given.labels[i], (uint16_t)best, round(row[best] * 1e6) / 1e6};
    }
    sheet_free(&sheet);
    return asked;
}

/* A training too short for mirroring leaves a network that gets mirror images wrong. The jobs that
 * hold nothing out are the paper's and those of version 0.1.0, whose stored results take both. */
static bool takes_both_views(const training_job *job, const training *trained) {
    return !job->single_view && (recipe_for(trained).mirrors || !job->held_out);
}

bool score_model(const training_job *job, const training *trained, const float *weights,
                 const char *path, job_result *result) {
    const dataset *data = trained->data;
    model kept = model_of(&trained->plan, weights, job->model.text, data);
    kept.mirrors = kept.mirrors && takes_both_views(job, trained);
    bool done =
        (!job->held_out || calibrate(&kept, trained, job->held_out)) && model_save(&kept, path);
    const classifier network = model_classifier(&kept, trained->backend);
    const bool saw_validation = trained->images.count > data->training.count;
    done = done && (saw_validation || validate(&network, data, result->outcomes)) &&
           test(&network, data, result);
    if (done)
        result->model = file_digest(path);
    model_free(&kept);
    return done;
}
