# Set-up runs before any rule, as the recipe of an included file, and installs what the goals need.
# A fragment names a target's groups of needs as NEEDS_target; packages.txt and setup.sh serve them.

BUILD := build
DEPS := $(BUILD)/deps
FOUND_FILE := $(DEPS)/found.mk

# Each names a prefix to use instead of installing one. Set-up remembers it.
PREFIX_KNOBS := LIBTORCH ONEDNN READERS PEERS
KNOBS += $(PREFIX_KNOBS)

# Set-up replaces these by the GCC 16 that it finds, fetches or is given, and remembers that too.
CC := gcc
CXX := g++
# The fuzzers' Make, which this one starts, has clang as its CC.
GIVEN_COMPILER = $(if $(filter fuzzers,$(MAKECMDGOALS)),,$(filter CC CXX,$(TYPED)))

# oneDNN pays on CPUs with AMX. Elsewhere our own kernels are faster.
HAS_AMX := $(findstring amx_bf16,$(file < /proc/cpuinfo))

HAS_GPU = $(findstring GPU 0,$(shell nvidia-smi --list-gpus 2>/dev/null))

# A CUDA libtorch takes gigabytes, so it is fetched only where a GPU may use it.
BACKEND_NEEDS = $(filter torch,$(CROW_SET_BACKEND)) $(if $(filter cuda,$(CROW_SET_BACKEND)), \
                $(if $(filter slurm,$(CROW_SET_LAUNCHER))$(HAS_GPU),cuda))
NEEDS = $(sort core $(if $(HAS_AMX),onednn) $(BACKEND_NEEDS) \
               $(foreach goal,$(MAKECMDGOALS),$(NEEDS_$(goal))))
READY := $(notdir $(wildcard $(DEPS)/ready/*))
SETUP_DUE = $(strip $(filter-out $(READY),$(NEEDS)) $(filter %.txt,$?) $(GIVEN_COMPILER) \
                    $(filter $(PREFIX_KNOBS),$(TYPED)) $(filter setup,$(MAKECMDGOALS)))
DRY_RUN := $(findstring n,$(filter-out --%,$(firstword -$(MAKEFLAGS))))

.PHONY: setup always
NEEDS_setup := photos onnx plots
setup: ## install all that searches can use; other targets install what they need by themselves
	@:

NEEDLESS_GOALS := help clean distclean dist uninstall
ifeq ($(if $(DRY_RUN)$(MAKE_RESTARTS),,$(filter-out $(NEEDLESS_GOALS),$(MAKECMDGOALS))),)
-include $(FOUND_FILE)
else
# It starts empty and old, as Make would blame a failed set-up on its absence.
$(if $(wildcard $(FOUND_FILE)),,$(shell mkdir -p $(DEPS) && touch -d @1 $(FOUND_FILE)))
include $(FOUND_FILE)
$(FOUND_FILE): always stages/packages.txt
	$(if $(SETUP_DUE),@stages/setup.sh $(DEPS) $(NEEDS))
endif

PEER_PYTHON := $(DEPS)/peers/bin/python3
