# The libtorch back end. It is built where set-up found a libtorch, or LIBTORCH= names one.

TORCH := $(DEPS)/libtorch
TORCH_BACKEND := $(BUILD)/lib/crow-nas/torch.so
TORCH_OBJECTS := $(patsubst %.cpp,$(BUILD)/obj/%.o,$(wildcard tools/lib/train/torch/*.cpp))

# PyTorch's wheels before 2.7 use the old C++ string layout, and their CMake file says so.
TORCH_ABI = $(shell grep -hos -m1 -e '-D_GLIBCXX_USE_CXX11_ABI=[01]' \
                    $(TORCH)/share/cmake/Torch/TorchConfig.cmake)
TORCH_FLAGS = -std=c++23 $(PREPROCESS) \
              $(call headers_of,$(TORCH)) $(TORCH_ABI)

$(BUILD)/obj/%.o: %.cpp $(TORCH).identity
	@mkdir -p $(@D)
	$(call say,CXX) $(CXX) $(TORCH_FLAGS) $(STRICT) -O1 -fPIC -fvisibility=hidden \
	    -MMD -MP -c $< -o $@

# libtorch.so exports nothing, but brings in the CUDA kernels where the build has them.
$(TORCH_BACKEND): $(TORCH_OBJECTS)
	@mkdir -p $(@D)
	$(call say,LINK) $(CC) -shared $^ \
	    -L$(TORCH)/lib -Wl,-rpath,'$$ORIGIN/../../deps/libtorch/lib' \
	    -Wl,--no-as-needed -ltorch -ltorch_cpu -lc10 -lstdc++ -o $@

ifneq ($(filter libtorch,$(FOUND)),)
tools: $(TORCH_BACKEND)
endif
