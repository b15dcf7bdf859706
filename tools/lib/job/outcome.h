/* What the evaluation of one network found, and what it cost. A number that it did not find is NaN.
 */
#pragma once

#include <math.h>

#include "base/members.h"

typedef struct {
    /* On the validation split; for a final training, on the test split. From a table or a user's
     * command, `accuracy` is the fitness and there is no more. */
    double accuracy, balanced_accuracy, per_output, loss;
    /* Of a final training that left the validation split alone. */
    double validation_accuracy, validation_balanced_accuracy;
    double trained_parameters, trained_flops;
    char failure[200]; /* empty unless the network failed by its own fault */
} job_outcome;

constexpr job_outcome NO_OUTCOME = {NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, ""};

typedef struct {
    double seconds;
    double threads; /* NaN, and no kernels, unless it is a training */
    char kernels[32];
} job_cost;

/* As results and an iteration's record name them. */
extern const member OUTCOME_MEMBERS[], COST_MEMBERS[];

/* Takes the last recorded failure as the network's own. */
void outcome_fail(job_outcome *outcome);
