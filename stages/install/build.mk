# Stands in for setup.mk and build.mk in an installed copy, where nothing is fetched or built.

BUILD := $(ROOT)build
BIN := $(BUILD)/bin
COMMIT := $(file < $(ROOT)stages/install/commit)

SHELL := $(ROOT)stages/install/recipe-shell

.PHONY: tools
tools:
	@:

SOURCE_GOALS := $(filter test% bench% lint% fuzz soak check-cuda setup %clean dist %install,$(MAKECMDGOALS))
$(if $(SOURCE_GOALS),$(error $(SOURCE_GOALS) is a target of the source: run make in a checkout))
