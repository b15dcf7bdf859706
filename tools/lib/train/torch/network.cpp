#include "train/torch/network.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/addmm.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/max_pool2d.h>
#include <ATen/ops/native_batch_norm.h>

namespace {

/* Feature maps are indexed (N, C, H, W), as ATen wants, and lie with their channels last. */
at::Tensor convolve(const forward_pass &pass, const at::Tensor &filters, const at::Tensor &input) {
    at::Tensor window = filters.view({3, 3, filters.size(1), filters.size(2)})
                            .permute({3, 2, 0, 1})
                            .to(pass.precision, false, true, at::MemoryFormat::ChannelsLast);
    const std::vector<int64_t> ones{1, 1};
    return at::conv2d(input, window, {}, ones, at::IntArrayRef(ones));
}

at::Tensor normalise(const forward_pass &pass, size_t first, const at::Tensor &input) {
    auto part = [&](size_t which) { return pass.weights[first + which].view(-1); };
    if (!pass.statistics)
        return std::get<0>(at::native_batch_norm(input, part(UNIT_SCALE), part(UNIT_SHIFT),
                                                 part(UNIT_MEAN), part(UNIT_VARIANCE), false, 0,
                                                 NORM_EPSILON));
    auto [output, mean, inverse_deviation] = at::native_batch_norm(
        input, part(UNIT_SCALE), part(UNIT_SHIFT), {}, {}, true, 0, NORM_EPSILON);
    at::Tensor variance = inverse_deviation.detach().pow(-2).sub_(NORM_EPSILON).clamp_min_(0);
    (*pass.statistics)[first + UNIT_MEAN] = mean.detach().view({1, 1, -1});
    (*pass.statistics)[first + UNIT_VARIANCE] = variance.view({1, 1, -1});
    return output;
}

at::Tensor sum_of(const tensor_vector &outputs, unit_set units) {
    at::Tensor sum;
    for (size_t u = 0; u < outputs.size(); u++)
        if (units >> u & 1)
            sum = sum.defined() ? sum + outputs[u] : outputs[u];
    return sum;
}

/* `first` is the index of the stage's first tensor. */
at::Tensor run_stage(const forward_pass &pass, const stage_plan &stage, size_t first,
                     const at::Tensor &input) {
    tensor_vector outputs;
    for (int u = 0; u < stage.unit_count; u++, first += UNIT_TENSORS) {
        at::Tensor taken = u ? sum_of(outputs, stage.sources[u]) : input;
        at::Tensor convolved = convolve(pass, pass.weights[first + UNIT_FILTERS], taken);
        outputs.push_back(normalise(pass, first, convolved).relu_());
    }
    return at::max_pool2d(sum_of(outputs, stage.pooled), {2, 2});
}

at::Tensor linear(const forward_pass &pass, size_t first, const at::Tensor &input) {
    return at::addmm(pass.weights[first + 1].view(-1).to(pass.precision), input,
                     pass.weights[first].flatten(0, 1).to(pass.precision));
}

at::Tensor run_head(const forward_pass &pass, size_t first, const at::Tensor &maps) {
    if (!pass.plan.dense)
        return linear(pass, first, at::max_pool2d(maps, {maps.size(2), maps.size(3)}).flatten(1));
    at::Tensor hidden = linear(pass, first, maps.permute({0, 2, 3, 1}).flatten(1)).relu_();
    if (pass.dropout.defined())
        hidden = hidden * pass.dropout.to(pass.precision);
    return linear(pass, first + 2, hidden);
}

} // namespace

at::Tensor network_forward(const forward_pass &pass, const at::Tensor &images) {
    at::Tensor maps = images.to(pass.precision).permute({0, 3, 1, 2});
    size_t first = 0;
    for (int s = 0; s < pass.plan.stage_count; s++) {
        maps = run_stage(pass, pass.plan.stages[s], first, maps);
        first += static_cast<size_t>(pass.plan.stages[s].unit_count) * UNIT_TENSORS;
    }
    return run_head(pass, first, maps).to(at::kFloat);
}
