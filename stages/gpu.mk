# The checks of the GPU path. All but check-cuda need a GPU, and skip without one.

.PHONY: check-cuda load-cuda test-gpu bench-gpu

check-cuda: ## build and load the back end with a CUDA libtorch; needs no GPU, but 10 GB of disk
	+@$(MAKE) BUILD=$(BUILD)/cuda load-cuda

# Training on the CPU through that build shows that every symbol resolves.
NEEDS_load-cuda := cuda
load-cuda: $(BUILD)/lib/crow-nas/torch.so $(BUILD)/bench/throughput
	ldd $< | grep 'libtorch_cuda.so => /'
	echo '$(SMALL_PLAN)' | $(BUILD)/bench/throughput --backend torch --seconds 0.1

SMALL_PLAN := {"height": 8, "width": 8, "channels": 3, "classes": 4, "dense": 16, "rate_factor": 1, \
               "stages": [{"width": 8, "sources": [[], [0]], "pooled": [1]}]}

ifneq ($(if $(filter test-gpu bench-gpu,$(MAKECMDGOALS)),$(HAS_GPU)),)
NEEDS_test-gpu := cuda test
test-gpu: tools $(BUILD)/tests/backends $(BUILD)/tests/bin/sample-data ## test training on a GPU
	@$(TEST_ENVIRONMENT) tests/run.sh $(BUILD)/tests/backends $(wildcard tests/gpu/*.bats)

NEEDS_bench-gpu := cuda peers
bench-gpu: bench-programs ## networks an hour on one GPU, beside eager and compiled PyTorch
	$(call run_peer,gpu)
else
test-gpu bench-gpu:
	@echo '$@: skipped, as nvidia-smi finds no GPU on this machine'
endif
