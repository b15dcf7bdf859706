# The tests: cmocka programs, bats files, the same programs under sanitizers, and the fuzzers.

.PHONY: test test-unit test-slurm test-sanitized fuzz fuzzers
KNOBS += $(call knobs_of,test% fuzz%,ONLY FUZZ_SECONDS)

# ONLY= picks suites or fuzzers by name, such as ONLY="csv wilcoxon".
picked = $(if $(ONLY),$(filter $(foreach name,$(ONLY),%/$(name) %/$(name).bats),$1),$1)

# The gcc and bats that set-up fetched, if any, come first on the tests' PATH.
TEST_ENVIRONMENT = CROW_BIN="$$PWD/$(BIN)" PATH="$$PWD/$(DEPS)/bin:$$PWD/$(DEPS)/bats/bin:$$PATH" \
    CROW_PYTHON="$(addprefix $$PWD/,$(wildcard $(DEPS)/python/bin/python3))"

NEEDS_test-unit := test torch onednn photos onnx
test-unit: tools $(call picked,$(UNIT_TESTS))
	@$(TEST_ENVIRONMENT) tests/run.sh $(call picked,$(UNIT_TESTS))

NEEDS_test := $(NEEDS_test-unit) plots python
test: tools $(call picked,$(UNIT_TESTS)) ## set up, build and run the tests
	@$(TEST_ENVIRONMENT) tests/run.sh $(call picked,$(wildcard tests/pipeline/*.bats) $(UNIT_TESTS))

NEEDS_test-slurm := test slurm
test-slurm: tools $(BUILD)/tests/bin/sample-data ## run jobs and a search on a two-node Slurm on loopback
	@$(TEST_ENVIRONMENT) tests/run.sh $(call picked,$(wildcard tests/slurm/*.bats))

# Other compiler flags get a build folder of their own, which shares what set-up installed.
SANITIZE := -O1 -g -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize-recover=all
build_variant = mkdir -p $(BUILD)/$1 && ln -sfn ../deps $(BUILD)/$1/deps && $(MAKE) BUILD=$(BUILD)/$1

NEEDS_test-sanitized := $(NEEDS_test-unit)
test-sanitized: ## run the unit tests under AddressSanitizer and UBSan
	+@$(call build_variant,sanitized) test-unit CFLAGS='$(SANITIZE)'

FUZZERS := $(call picked,$(patsubst tests/fuzz/%.c,$(BUILD)/fuzzers/%,$(wildcard tests/fuzz/*.c)))
FUZZ_SECONDS := 300

NEEDS_fuzz := fuzz
fuzz: ## run each parser's fuzzer for FUZZ_SECONDS (300)
	+@$(call build_variant,fuzz) fuzzers CC=clang-22 CFLAGS='$(SANITIZE) -fsanitize=fuzzer-no-link'

fuzzers: $(FUZZERS:=.run)

$(BUILD)/fuzzers/%: $(BUILD)/obj/tests/fuzz/%.o $(LIBRARY)
	@mkdir -p $(@D)
	$(call say,LINK) $(LINK) -fsanitize=fuzzer $^ $(LIBRARIES) -o $@

# The corpus grows from run to run. A finding is kept beside the fuzzer, which replays it.
$(BUILD)/fuzzers/%.run: $(BUILD)/fuzzers/% always
	@mkdir -p $<.corpus
	@$< $<.corpus $(wildcard tests/fuzz/seeds/$*) -max_total_time=$(FUZZ_SECONDS) -timeout=10 \
	    -artifact_prefix=$<. 2>$<.log || { tail -n 40 $<.log; exit 1; }
	@echo "$*: no finding. $$(tail -n 1 $<.log)"
