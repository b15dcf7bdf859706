# Stands in for setup.mk and build.mk in an installed copy, where nothing is fetched or built.

BUILD := $(ROOT)build
BIN := $(BUILD)/bin
COMMIT := $(file < $(ROOT)stages/install/commit)

.PHONY: tools
tools:
	@:
