# The cpu back end: one source, built into a shared object for each instruction set.
# train/loader.c picks among them at run time.

KERNEL_SETS := portable
KERNEL_FLAGS_portable :=

ifneq ($(filter x86_64-%,$(shell $(CC) -dumpmachine)),)
KERNEL_SETS += avx2 avx512 avx512-bf16
KERNEL_FLAGS_avx2 := -mavx2 -mfma -mtune=skylake
KERNEL_FLAGS_avx512 := -march=skylake-avx512 -mprefer-vector-width=512
KERNEL_FLAGS_avx512-bf16 := $(KERNEL_FLAGS_avx512) -mavx512bf16
endif

KERNEL_SOURCES := $(filter-out %/winograd.c %/onednn.c,$(wildcard tools/lib/train/cpu/*.c))

# Fusing a multiplication with its addition is the one liberty taken with the arithmetic.
KERNEL_COMPILE = $(COMPILE) -fPIC -fvisibility=hidden -fopenmp -ffp-contract=fast -fno-math-errno

# $1 names the set, and $2 the source of its convolution.
define kernel_set
tools: $(BUILD)/lib/crow-nas/cpu-$1.so

$(BUILD)/obj/cpu-$1/%.o: tools/lib/train/cpu/%.c
	@mkdir -p $$(@D)
	$$(call say,CC) $$(KERNEL_COMPILE) $$(KERNEL_FLAGS_$1) -c $$< -o $$@

$(BUILD)/lib/crow-nas/cpu-$1.so: $(addprefix $(BUILD)/obj/cpu-$1/,$(notdir $(KERNEL_SOURCES:.c=.o)) $2.o)
	@mkdir -p $$(@D)
	$$(call say,LINK) $$(CC) $$(CFLAGS) -shared -fopenmp $$^ $$(KERNEL_LIBRARIES_$1) -lm -o $$@
endef

$(foreach set,$(KERNEL_SETS),$(eval $(call kernel_set,$(set),winograd)))
