# Builds the library, one program for each tools/*.c, and one for each tests/unit/*.c.

BIN = $(BUILD)/bin
VERSION := 0.1.0
COMMIT = $(if $(wildcard .git),$(shell git describe --always 2>/dev/null)$(DIRTY),$(ARCHIVED_COMMIT))
# `git describe --dirty` would lock the index, and a killed Make would leave that lock behind.
DIRTY = $(if $(shell git --no-optional-locks status --porcelain -uno 2>/dev/null),-dirty)
ARCHIVED_COMMIT = $(filter-out $$%,$(file < stages/install/commit))
CFLAGS := -O2 -g
# A newer compiler's warning must not stop a user, so warnings are errors only in CI.
STRICT := -Wall -Wextra $(if $(CI),-Werror)
WARNINGS := $(STRICT) -Wshadow -Wstrict-prototypes -Wmissing-prototypes
PREPROCESS := -D_GNU_SOURCE -DCROW_VERSION='"$(VERSION)"' -Itools/lib
COMPILE = $(CC) -std=c23 $(PREPROCESS) $(WARNINGS) $(CFLAGS) -MMD -MP

# A program loads only the libraries that it calls. Back ends are found beside it, and call back.
# The old kind of search path also holds for the libraries' own libraries; see link_runtime.
LIBRARIES := -lcjson -lgsl -lgslcblas -lxxhash -lcsv -larchive -lunistring -lz -ldl -lm
LINK = $(CC) $(CFLAGS) -rdynamic -Wl,--as-needed,--disable-new-dtags \
       -Wl,-rpath,'$$ORIGIN/../lib/crow-nas:$$ORIGIN/../deps/runtime'

# These goals build on every core. A -j on the command line wins.
ifneq ($(filter $(firstword $(MAKECMDGOALS)),tools test test-sanitized lint fuzz install quickstart),)
MAKEFLAGS += $(if $(word 2,$(MAKECMDGOALS))$(filter-out 0,$(MAKELEVEL)),,-j$(shell nproc))
endif

# Of a prefix. Naming /usr/include again would upset the order that #include_next relies on.
headers_of = $(if $(filter /usr,$(realpath $1)),,-isystem $1/include)

# Quiet, aligned lines; V=1 shows the commands.
say = $(if $(V),,@printf '  %-5s %s\n' '$1' '$@' >&2;)

LIBRARY_SOURCES := $(wildcard tools/lib/*/*.c)
LIBRARY := $(BUILD)/libcrow.a
TOOLS := $(patsubst tools/%.c,$(BUILD)/bin/%,$(wildcard tools/*.c))
UNIT_TESTS := $(patsubst tests/unit/%.c,$(BUILD)/tests/%,$(wildcard tests/unit/*.c))
TEST_SUPPORT := $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard tests/unit/support/*.c))

.PHONY: tools clean distclean
.SECONDARY:

tools: $(TOOLS) ## build the tools into build/bin

clean: ## remove what was compiled; runs, trainings, results and fetched libraries stay
	$(if $(filter $(CURDIR) /,$(abspath $(BUILD)/)),$(error BUILD='$(BUILD)' is not a build folder))
	rm -rf $(addprefix $(BUILD)/,bin lib obj generated tests bench sanitized fuzz lint libcrow.a)

distclean: clean ## also remove the libraries that set-up fetched
	rm -rf $(DEPS) $(BUILD)/cuda

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(call say,CC) $(COMPILE) -c $< -o $@

$(LIBRARY): $(LIBRARY_SOURCES:%.c=$(BUILD)/obj/%.o)
	$(call say,AR) rm -f $@ && ar qcs $@ $^

$(BUILD)/bin/%: $(BUILD)/obj/tools/%.o $(LIBRARY)
	@mkdir -p $(@D)
	$(call say,LINK) $(LINK) $^ $(LIBRARIES) -o $@

# The name that release 0.1.0 documented.
tools: $(BUILD)/bin/enlist
$(BUILD)/bin/enlist: $(BUILD)/bin/choose
	$(call say,LINK) ln -sf choose $@

$(BUILD)/tests/%: $(BUILD)/obj/tests/unit/%.o $(TEST_SUPPORT) $(LIBRARY)
	@mkdir -p $(@D)
	$(call say,LINK) $(LINK) $^ -lcmocka $(LIBRARIES) -o $@

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
