/* The update rules of train/backend.h, with one fused call for all the tensors of a role. */
#pragma once

#include "train/torch/network.hpp"

struct role_tensors {
    update_kind update = UPDATE_SGD;
    tensor_vector weights, velocities, gradients;
};

/* `precision` is that of Muon's matrix products. */
void update_role(const role_tensors &role, const update_rule &rule, at::ScalarType precision);
