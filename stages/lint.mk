# The linters, over the product and its tests. clang-tidy looks again only at what has changed.

C_FILES = $(shell find tools tests -name '*.[ch]' -o -name '*.[ch]pp')
SHELL_FILES = .ci/run stages/install/crow-nas \
              $(shell find stages tests -name '*.sh' -o -name '*.bash' -o -name '*.bats')
RUFF := $(DEPS)/ruff/bin/ruff

# A folder of tools/lib includes only itself and those before it.
FOLDER_ORDER := base stats network space search data train model settings job budget run \
                render report paper

.PHONY: lint lint-structure lint-format lint-tidy lint-shell lint-python format
$(foreach goal,lint lint-format lint-tidy lint-shell lint-python format, \
    $(eval NEEDS_$(goal) := lint test torch onednn photos onnx))

lint: lint-structure lint-format lint-shell lint-python lint-tidy ## check the design's rules, and run the linters

lint-structure:
	@awk -v order='$(FOLDER_ORDER)' -f stages/lint/structure.awk $(C_FILES)

lint-format:
	@clang-format-22 --dry-run --Werror $(C_FILES)

lint-shell:
	@shellcheck --format=gcc --external-sources --source-path=SCRIPTDIR $(SHELL_FILES)

lint-python:
	@$(RUFF) check --quiet --no-cache --output-format=concise tests && $(RUFF) format --quiet --no-cache --check tests

format:
	@clang-format-22 -i $(C_FILES) && $(RUFF) format --quiet --no-cache tests

ifneq ($(filter lint lint-tidy,$(MAKECMDGOALS)),)
lint-tidy: $(patsubst %,$(BUILD)/lint/%.tidy,$(filter %.c %.cpp,$(C_FILES)))
$(BUILD)/lint/%.tidy: TIDY_FLAGS = -std=c23 -fopenmp $(PREPROCESS) $(OPTIONAL_FLAGS)
$(BUILD)/lint/%.cpp.tidy: TIDY_FLAGS = $(TORCH_FLAGS) \
    --gcc-install-dir=$(dir $(shell $(CC) -print-libgcc-file-name))
$(BUILD)/lint/%.tidy: % .clang-tidy $(filter %.h %.hpp,$(C_FILES)) | tools
	@mkdir -p $(@D)
	$(call say,TIDY) clang-tidy-22 --quiet $< -- $(TIDY_FLAGS) >$@.log 2>&1 || { cat $@.log; exit 1; }
	@touch $@
endif
