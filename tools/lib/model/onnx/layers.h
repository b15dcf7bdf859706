/* A plan's layers as ONNX operators. */
#pragma once

#include "model/onnx/builder.h"
#include "network/plan.h"

/* From normalised images `x`, with their channels first, to the logits. */
const char *add_layers(onnx_builder *out, const network_plan *plan, const float *weights,
                       const char *x);

const char *add_transpose(onnx_builder *out, integers order, const char *x);

/* A constant that holds a copy of `values`. */
const char *add_values(onnx_builder *out, const char *label, integers sizes, const float *values,
                       size_t count);
