/* The weights that a training starts from. */
#pragma once

#include "train/trainer.h"

void initial_weights(const training *job, const tensor_list *list, float *weights);
