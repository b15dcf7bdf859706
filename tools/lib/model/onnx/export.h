#pragma once

#include "model/model.h"

/* Writes the model as ONNX: from pixels of 0 to 255, (N, H, W, C), to probabilities. */
[[nodiscard]] bool model_export_onnx(const model *network, const char *path);
