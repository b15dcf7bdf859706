/* The final training takes most of TIME, and the run's estimate can be 15% off for one network. So
 * the winner's own speed is measured first. The result lies in jobs/, beside those of trainings. */
#pragma once

#include "settings/context.h"

/* Of TIME. */
constexpr double WINNER_MEASURING_SHARE = 0.01;

/* Does nothing where the result is there already, or TIME does not decide the final epochs. */
[[nodiscard]] bool winner_speed_measure(const run_context *run, const char *genome_name);

/* The model's training, with as many epochs as fit in `seconds` where TIME decides them. */
training_spec winner_training(const run_context *run, const char *genome_name, double seconds);
