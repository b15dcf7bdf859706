#include "train/torch/network.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/addmm.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/hardswish.h>
#include <ATen/ops/max_pool2d.h>
#include <ATen/ops/native_batch_norm.h>

#include <utility>

namespace {

/* Feature maps are indexed (N, C, H, W), as ATen wants, and lie with their channels last. In each
 * function, `first` is the index of the layer's first tensor. */
at::Tensor convolve(const forward_pass &pass, const layer &of, size_t first,
                    const at::Tensor &input) {
    const at::Tensor &filters = pass.weights[first + TENSOR_FILTERS];
    const int64_t side = of.kind == LAYER_POINTWISE ? 1 : 3;
    at::Tensor window = filters.view({side, side, filters.size(1), filters.size(2)})
                            .permute({3, 2, 0, 1})
                            .to(pass.precision, false, true, at::MemoryFormat::ChannelsLast);
    const std::vector<int64_t> stride(2, of.downsampling == DOWNSAMPLING_STRIDE ? 2 : 1);
    const std::vector<int64_t> padding(2, side / 2), dilation(2, 1);
    at::Tensor output = at::conv2d(input, window, {}, stride, at::IntArrayRef(padding), dilation,
                                   input.size(1) / filters.size(1));
    return of.downsampling == DOWNSAMPLING_POOL ? at::max_pool2d(output, {2, 2}) : output;
}

/* It may overwrite `input`. */
at::Tensor activate(const layer &of, const at::Tensor &input) {
    if (of.activation == ACTIVATION_HARD_GELU) /* ATen's hard swish has a slope of 1/6 */
        return at::hardswish(input * (6 * HARD_GELU_SLOPE)) / (6 * HARD_GELU_SLOPE);
    return of.activation == ACTIVATION_RELU ? input.relu_() : input;
}

at::Tensor normalise(const forward_pass &pass, size_t first, const at::Tensor &input) {
    auto part = [&](size_t which) { return pass.weights[first + which].view(-1); };
    if (!pass.statistics)
        return std::get<0>(at::native_batch_norm(input, part(TENSOR_SCALE), part(TENSOR_SHIFT),
                                                 part(TENSOR_MEAN), part(TENSOR_VARIANCE), false, 0,
                                                 NORM_EPSILON));
    auto [output, mean, inverse_deviation] = at::native_batch_norm(
        input, part(TENSOR_SCALE), part(TENSOR_SHIFT), {}, {}, true, 0, NORM_EPSILON);
    at::Tensor variance = inverse_deviation.detach().pow(-2).sub_(NORM_EPSILON).clamp_min_(0);
    (*pass.statistics)[first + TENSOR_MEAN] = mean.detach().view({1, 1, -1});
    (*pass.statistics)[first + TENSOR_VARIANCE] = variance.view({1, 1, -1});
    return output;
}

at::Tensor linear(const forward_pass &pass, size_t first, const at::Tensor &input) {
    return at::addmm(pass.weights[first + TENSOR_BIAS].view(-1).to(pass.precision), input,
                     pass.weights[first + TENSOR_WEIGHT].flatten(0, 1).to(pass.precision));
}

at::Tensor drop_out(const forward_pass &pass, const layer &of, const at::Tensor &input) {
    if (!pass.dropout.defined())
        return input;
    return input * pass.dropout.narrow(1, of.first_dropout_unit, of.width).to(pass.precision);
}

at::Tensor run_layer(const forward_pass &pass, const layer &of, size_t first,
                     const at::Tensor &input) {
    switch (of.kind) {
    case LAYER_CONVOLUTION:
    case LAYER_POINTWISE:
    case LAYER_DEPTHWISE:
        return activate(of, normalise(pass, first, convolve(pass, of, first, input)));
    case LAYER_ADD:
        return activate(of, of.input_count > 1 ? input : input.clone());
    case LAYER_MAX_POOL:
        return at::max_pool2d(input, {2, 2});
    case LAYER_FLATTEN:
        return input.permute({0, 2, 3, 1}).flatten(1);
    case LAYER_GLOBAL_MAX:
        return at::max_pool2d(input, {input.size(2), input.size(3)}).flatten(1);
    case LAYER_GLOBAL_MEAN:
        return input.mean({2, 3});
    case LAYER_DENSE:
        return drop_out(pass, of, linear(pass, first, input).relu_());
    case LAYER_CLASSIFIER:
        return linear(pass, first, input);
    case LAYER_IMAGES:
    case LAYER_KINDS:
        break;
    }
    std::unreachable();
}

} // namespace

at::Tensor network_forward(const forward_pass &pass, const at::Tensor &images) {
    tensor_vector outputs{images.to(pass.precision).permute({0, 3, 1, 2})};
    for (int index = 1; index < pass.plan.layer_count; index++) {
        const layer &each = pass.plan.layers[index];
        at::Tensor sum = outputs[each.inputs[0]];
        for (int i = 1; i < each.input_count; i++)
            sum = sum + outputs[each.inputs[i]];
        outputs.push_back(run_layer(pass, each, pass.list.first_of_layer[index], sum));
        for (int i = 0; i < each.input_count; i++)
            if (plan_last_reader(&pass.plan, each.inputs[i]) == index)
                outputs[each.inputs[i]].reset();
    }
    return outputs.back().to(at::kFloat);
}
