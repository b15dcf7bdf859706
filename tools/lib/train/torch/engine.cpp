/* The libtorch back end: fp32 on the CPU, where it is the reference, and bf16 on a GPU. */
#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <ATen/core/grad_mode.h>
#include <ATen/ops/cross_entropy_loss.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/zeros.h>
#include <torch/csrc/autograd/autograd.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <string>

#include "train/torch/update.hpp"

struct engine {
    network_plan plan;
    engine_options options;
    tensor_list list;
    at::Device device = at::kCPU;
    at::ScalarType precision = at::kFloat;
    tensor_vector parts[PART_GRADIENTS + 1];
    at::Tensor loss_sum; /* stays on the device, so that a step never waits for it */
};

namespace {

/* How libtorch, cuBLAS and cuDNN say so. cuDNN finds no engine when none has room to work in. */
constexpr const char *OUT_OF_MEMORY[] = {"CUDA out of memory", "CUDA error: out of memory",
                                         "_STATUS_ALLOC_FAILED", "_DEVICE_ALLOCATION_FAILED",
                                         "unable to find an engine"};

/* Runs `work`, and turns an exception into the recorded failure. */
template <typename Work> bool guarded(Work work) {
    try {
        work();
        return true;
    } catch (const std::exception &error) {
        const std::string text = error.what();
        const std::string line = text.substr(0, text.find('\n'));
        const auto says = [&](const char *words) { return line.contains(words); };
        if (std::ranges::any_of(OUT_OF_MEMORY, says))
            return fail_as(FAILURE_GPU_MEMORY, "out of GPU memory: %s", line.c_str());
        return fail("libtorch: %s", line.c_str());
    }
}

/* The caller's array, not copied. */
at::Tensor borrow(const void *values, at::IntArrayRef sizes, at::ScalarType type = at::kFloat) {
    return at::from_blob(const_cast<void *>(values), sizes, at::TensorOptions(type));
}

/* On a GPU this returns once the values are in pinned memory, while the copy is still queued. */
at::Tensor upload(const engine &self, const at::Tensor &values) {
    return self.options.on_gpu ? values.pin_memory().to(self.device, values.scalar_type(), true)
                               : values;
}

at::Tensor upload_images(const engine &self, const batch &images) {
    const shape input = self.plan.input;
    return upload(self,
                  borrow(images.images, {images.count, input.height, input.width, input.channels}));
}

bool use_gpu(engine &self) {
    if (!at::hasCUDA())
        return fail("BACKEND=cuda needs a GPU and a CUDA build of libtorch; one is missing here");
    /* Both libraries would otherwise choose among algorithms whose bits differ. */
    setenv("CUBLAS_WORKSPACE_CONFIG", ":4096:8", 0);
    at::globalContext().setDeterministicCuDNN(true);
    at::globalContext().setBenchmarkCuDNN(false);
    self.device = at::kCUDA;
    self.precision = at::kBFloat16;
    return true;
}

void allocate_tensors(engine &self) {
    const at::TensorOptions floats = at::TensorOptions(at::kFloat).device(self.device);
    for (int i = 0; i < self.list.count; i++) {
        const tensor &each = self.list.tensors[i];
        for (tensor_vector &part : self.parts)
            part.push_back(at::zeros({each.blocks, each.rows, each.columns}, floats));
        self.parts[PART_WEIGHTS][i].set_requires_grad(self.options.trains &&
                                                      each.update != UPDATE_AVERAGE);
    }
    self.loss_sum = at::zeros({}, floats.dtype(at::kDouble));
}

engine *engine_open(const network_plan *plan, const engine_options *options) {
    auto self = std::make_unique<engine>();
    self->plan = *plan;
    self->options = *options;
    tensors_list(plan, &self->list);
    if (options->on_gpu && !use_gpu(*self))
        return nullptr;
    const bool opened = guarded([&] {
        if (options->threads > 0)
            at::set_num_threads(options->threads);
        allocate_tensors(*self);
    });
    return opened ? self.release() : nullptr;
}

void engine_close(engine *self) {
    delete self;
}

bool engine_write(engine *self, engine_part part, const float *values) {
    return guarded([&] {
        const at::NoGradGuard untracked;
        for (int i = 0; i < self->list.count; i++) {
            const at::Tensor &target = self->parts[part][i];
            target.copy_(borrow(values + self->list.tensors[i].offset, target.sizes()));
        }
    });
}

bool engine_read(engine *self, engine_part part, float *values) {
    return guarded([&] {
        const at::NoGradGuard untracked;
        for (int i = 0; i < self->list.count; i++) {
            const at::Tensor &source = self->parts[part][i];
            borrow(values + self->list.tensors[i].offset, source.sizes()).copy_(source);
        }
    });
}

/* The batch's mean loss. Its statistics go to their places among the gradients. */
at::Tensor batch_loss(engine &self, const batch &images) {
    at::Tensor dropout;
    if (self.plan.dropout_units && images.dropout)
        dropout = upload(self, borrow(images.dropout, {images.count, self.plan.dropout_units}));
    const at::Tensor logits =
        network_forward({self.plan, self.list, self.parts[PART_WEIGHTS], self.precision,
                         &self.parts[PART_GRADIENTS], dropout},
                        upload_images(self, images));
    static_assert(MAX_CLASSES <= 1 << 15, "labels are read as signed 16-bit numbers");
    const at::Tensor labels = borrow(images.labels, {images.count}, at::kShort).to(at::kLong);
    return at::cross_entropy_loss(logits, upload(self, labels), {}, at::Reduction::Mean, -1,
                                  self.options.smoothing);
}

void differentiate(engine &self, const at::Tensor &loss) {
    tensor_vector trained;
    for (const at::Tensor &weight : self.parts[PART_WEIGHTS])
        if (weight.requires_grad())
            trained.push_back(weight);
    const tensor_vector gradients = torch::autograd::grad({loss}, trained);
    auto next = gradients.begin();
    for (int i = 0; i < self.list.count; i++)
        if (self.parts[PART_WEIGHTS][i].requires_grad())
            self.parts[PART_GRADIENTS][i] = (next++)->contiguous();
}

void update(engine &self, const update_rule rules[ROLE_COUNT]) {
    const at::NoGradGuard untracked;
    role_tensors roles[ROLE_COUNT];
    for (int i = 0; i < self.list.count; i++) {
        role_tensors &role = roles[self.list.tensors[i].role];
        role.update = self.list.tensors[i].update;
        role.weights.push_back(self.parts[PART_WEIGHTS][i]);
        role.velocities.push_back(self.parts[PART_VELOCITIES][i]);
        role.gradients.push_back(self.parts[PART_GRADIENTS][i]);
    }
    for (int role = 0; role < ROLE_COUNT; role++)
        update_role(roles[role], rules[role], self.precision);
}

bool engine_step(engine *self, const batch *images, const update_rule rules[ROLE_COUNT]) {
    return guarded([&] {
        const at::Tensor loss = batch_loss(*self, *images);
        differentiate(*self, loss);
        update(*self, rules);
        self->loss_sum.add_(loss.detach());
    });
}

bool engine_take_loss(engine *self, double *sum) {
    return guarded([&] {
        *sum = self->loss_sum.item<double>();
        self->loss_sum.zero_();
    });
}

bool engine_predict(engine *self, const batch *images, float *logits) {
    return guarded([&] {
        const at::NoGradGuard untracked;
        const forward_pass pass{self->plan,      self->list, self->parts[PART_WEIGHTS],
                                self->precision, nullptr,    {}};
        borrow(logits, {images->count, self->plan.classes})
            .copy_(network_forward(pass, upload_images(*self, *images)));
    });
}

} // namespace

extern "C" [[gnu::visibility("default")]] const backend crow_backend = {
    .open = engine_open,
    .close = engine_close,
    .write = engine_write,
    .read = engine_read,
    .step = engine_step,
    .take_loss = engine_take_loss,
    .predict = engine_predict,
};
