#include "train/torch/update.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/_foreach_add.h>
#include <ATen/ops/_foreach_mul.h>
#include <ATen/ops/baddbmm.h>
#include <ATen/ops/stack.h>

#include <cmath>
#include <map>

namespace {

at::Tensor norms_of(const at::Tensor &matrices) {
    return matrices.norm(2, {1, 2}, true);
}

/* Newton-Schulz steps on a stack of matrices. */
at::Tensor orthogonalise(const at::Tensor &matrices, at::ScalarType precision) {
    at::Tensor x = (matrices / (norms_of(matrices) + MUON_EPSILON)).to(precision);
    for (int step = 0; step < MUON_STEPS; step++) {
        at::Tensor gram = x.transpose(1, 2).bmm(x);
        x = at::baddbmm(x, x, at::baddbmm(gram, gram, gram, MUON_B, MUON_C), MUON_A);
    }
    return x;
}

void move_by_muon(const tensor_vector &weights, const tensor_vector &directions, float rate,
                  at::ScalarType precision) {
    at::Tensor stacked = at::stack(weights);
    at::Tensor matrices = stacked.flatten(1, 2);
    matrices.mul_(std::sqrt(matrices.size(2)) / norms_of(matrices));
    matrices.sub_(orthogonalise(at::stack(directions).flatten(1, 2), precision), rate);
    /* libtorch 1.13 has no fused copy. */
    at::_foreach_mul_(weights, 0);
    at::_foreach_add_(weights, stacked.unbind());
}

/* Tensors of one shape move as one stack, which saves most of a GPU's kernel launches. */
void move_each_shape_by_muon(const tensor_vector &weights, const tensor_vector &directions,
                             float rate, at::ScalarType precision) {
    std::map<std::vector<int64_t>, std::pair<tensor_vector, tensor_vector>> shapes;
    for (size_t i = 0; i < weights.size(); i++) {
        auto &alike = shapes[weights[i].sizes().vec()];
        alike.first.push_back(weights[i]);
        alike.second.push_back(directions[i]);
    }
    for (const auto &[sizes, alike] : shapes)
        move_by_muon(alike.first, alike.second, rate, precision);
}

} // namespace

void update_role(const role_tensors &role, const update_rule &rule, at::ScalarType precision) {
    if (role.weights.empty())
        return;
    if (role.update == UPDATE_AVERAGE) {
        at::_foreach_mul_(role.weights, 1 - rule.rate);
        at::_foreach_add_(role.weights, role.gradients, rule.rate);
        return;
    }
    at::_foreach_mul_(role.velocities, rule.momentum);
    at::_foreach_add_(role.velocities, role.gradients);
    tensor_vector directions = at::_foreach_add(role.gradients, role.velocities, rule.momentum);
    if (role.update == UPDATE_MUON) {
        move_each_shape_by_muon(role.weights, directions, rule.rate, precision);
    } else {
        at::_foreach_mul_(role.weights, 1 - rule.rate * rule.decay);
        at::_foreach_add_(role.weights, directions, -rule.rate);
    }
}
