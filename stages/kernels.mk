# The cpu back end: one source, built into a shared object for each instruction set.
# train/loader.c picks among them at run time.

KERNEL_SETS := portable
KERNEL_FLAGS_portable :=

ifneq ($(filter x86_64-%,$(shell $(CC) -dumpmachine 2>/dev/null)),)
KERNEL_SETS += avx2 avx512 avx512-bf16
KERNEL_FLAGS_avx2 := -mavx2 -mfma -mtune=skylake
KERNEL_FLAGS_avx512 := -march=skylake-avx512 -mprefer-vector-width=512
KERNEL_FLAGS_avx512-bf16 := $(KERNEL_FLAGS_avx512) -mavx512bf16
endif

KERNEL_SOURCES := $(filter-out %/winograd.c %/onednn.c,$(wildcard tools/lib/train/cpu/*.c))
KERNEL_OBJECTS := $(notdir $(KERNEL_SOURCES:.c=.o))

# Fusing a multiplication with its addition is the one liberty taken with the arithmetic.
KERNEL_COMPILE = $(COMPILE) -fPIC -fvisibility=hidden -fopenmp -ffp-contract=fast -fno-math-errno

# $1 names the instruction set.
define kernel_objects
$(BUILD)/obj/cpu-$1/%.o: tools/lib/train/cpu/%.c
	@mkdir -p $$(@D)
	$$(call say,CC) $$(KERNEL_COMPILE) $$(KERNEL_FLAGS_$1) -c $$< -o $$@
endef

# $1 names the build, $2 its instruction set, and $3 the source of its convolution.
define kernel_build
tools: $(BUILD)/lib/crow-nas/cpu-$1.so

$(BUILD)/lib/crow-nas/cpu-$1.so: $(addprefix $(BUILD)/obj/cpu-$2/,$(KERNEL_OBJECTS) $3.o)
	@mkdir -p $$(@D)
	$$(call say,LINK) $$(CC) $$(CFLAGS) -shared -fopenmp $$^ $$(KERNEL_LIBRARIES_$3) -lm -o $$@
endef

# The bf16 products by themselves, with the convolution in the source that $1 names.
define bf16_test
UNIT_TESTS += $(BUILD)/tests/bf16-$1

$(BUILD)/tests/bf16-$1: $(BUILD)/obj/tests/kernels/bf16.o $(LIBRARY) \
    $(addprefix $(BUILD)/obj/cpu-avx512-bf16/,arena.o product.o matrix.o $1.o)
	@mkdir -p $$(@D)
	$$(call say,LINK) $$(LINK) -fopenmp $$^ $(LIBRARY) $$(KERNEL_LIBRARIES_$1) \
	    -Wl,-rpath,'$$$$ORIGIN/../deps/onednn/lib' -lcmocka $$(LIBRARIES) -o $$@
endef

$(foreach set,$(KERNEL_SETS),$(eval $(call kernel_objects,$(set))))
$(foreach set,$(KERNEL_SETS),$(eval $(call kernel_build,$(set),$(set),winograd)))
HAS_BF16_BUILD := $(filter avx512-bf16,$(KERNEL_SETS))
$(if $(HAS_BF16_BUILD),$(eval $(call bf16_test,winograd)))

# The fp32 build with oneDNN lets a CPU without bf16 test that path.
ifneq ($(filter onednn,$(FOUND)),)
ONEDNN_FLAGS := $(call headers_of,$(DEPS)/onednn)
OPTIONAL_FLAGS += $(ONEDNN_FLAGS)
KERNEL_LIBRARIES_onednn = $(DEPS)/onednn/lib/libdnnl.so -Wl,-rpath,'$$ORIGIN/../../deps/onednn/lib'
$(BUILD)/obj/%/onednn.o: KERNEL_COMPILE += $(ONEDNN_FLAGS)
$(KERNEL_SETS:%=$(BUILD)/obj/cpu-%/onednn.o): $(DEPS)/onednn.identity
$(eval $(call kernel_build,onednn-fp32,portable,onednn))
$(if $(HAS_BF16_BUILD),$(eval $(call kernel_build,onednn-bf16,avx512-bf16,onednn)))
$(if $(HAS_BF16_BUILD),$(eval $(call bf16_test,onednn)))
endif
