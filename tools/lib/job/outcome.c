#include "job/outcome.h"

#include "base/error.h"

const member OUTCOME_MEMBERS[] = {MEMBER(job_outcome, trained_parameters),
                                  MEMBER(job_outcome, trained_flops),
                                  MEMBER(job_outcome, validation_accuracy),
                                  MEMBER(job_outcome, validation_balanced_accuracy),
                                  MEMBER(job_outcome, accuracy),
                                  MEMBER(job_outcome, balanced_accuracy),
                                  MEMBER(job_outcome, per_output),
                                  MEMBER(job_outcome, loss),
                                  MEMBER(job_outcome, failure),
                                  {}};

const member COST_MEMBERS[] = {
    MEMBER(job_cost, seconds), MEMBER(job_cost, kernels), MEMBER(job_cost, threads), {}};

void outcome_fail(job_outcome *outcome) {
    snprintf(outcome->failure, sizeof outcome->failure, "%s", failure());
}
