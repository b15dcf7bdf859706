/* The plan's forward pass in ATen operators, from which autograd derives the backward pass. */
#pragma once

#include <ATen/core/Tensor.h>

#include <vector>

#include "train/torch/interface.hpp"

/* In the order of `tensors_list`, each of shape (blocks, rows, columns). */
using tensor_vector = std::vector<at::Tensor>;

struct forward_pass {
    const network_plan &plan;
    const tensor_list &list;
    const tensor_vector &weights;
    at::ScalarType precision;  /* of activations and products; the weights stay in fp32 */
    tensor_vector *statistics; /* takes the batch's statistics; null uses the running ones */
    at::Tensor dropout;        /* (N, dropout_units), or undefined */
};

/* From images (N, H, W, C) to fp32 logits (N, classes). */
at::Tensor network_forward(const forward_pass &pass, const at::Tensor &images);
