# Pictures and models: `make predict`, `make score`, and the parts that need a library.

.PHONY: predict score
KNOBS += $(call knobs_of,predict,MODEL INPUT) $(call knobs_of,score,MODEL)

NEEDS_predict := photos
predict: | tools ## classify the pictures at INPUT with MODEL, as CSV
	@$(call takes_only) $(BIN)/predict -- "$$CROW_SET_MODEL" "$$CROW_SET_INPUT"

# $(call option_from,NAME,OPTION) passes a setting on as an option, if it was given.
option_from = $(if $(CROW_SET_$1),--$2 "$$CROW_SET_$1")

NEEDS_score = $(NEEDS_trainings)
score: | tools ## MODEL=... DATA=...: a model's accuracy on labelled data, as JSON
	@$(call takes_only,DATA DATA_DIR DATA_SERVER LABELS) $(BIN)/score $(call option_from,LABELS,labels) \
	    $(call option_from,DATA_DIR,data-dir) $(call option_from,DATA_SERVER,server) \
	    $(call option_from,CACHE,cache) -- "$$CROW_SET_MODEL" "$$CROW_SET_DATA"

# libvips takes long to load, so it lies behind a plug-in.
ifneq ($(filter vips,$(FOUND)),)
VIPS_FLAGS = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags vips))
OPTIONAL_FLAGS += $(VIPS_FLAGS) -DWITH_JPEG
tools: $(BUILD)/lib/crow-nas/pictures.so

VIPS_OBJECTS := $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard tools/lib/data/vips/*.c))
$(VIPS_OBJECTS): PREPROCESS += -fPIC $(VIPS_FLAGS)
$(BUILD)/lib/crow-nas/pictures.so: $(VIPS_OBJECTS)
	@mkdir -p $(@D)
	$(call say,LINK) $(CC) $(CFLAGS) -shared $^ $(shell pkg-config --libs vips) -o $@

$(BUILD)/obj/tests/tools/sample-data.o: PREPROCESS += -DWITH_JPEG
$(BUILD)/tests/bin/sample-data: LIBRARIES += -ljpeg
endif

ifneq ($(filter protobuf,$(FOUND)),)
GENERATED := $(BUILD)/obj/generated
OPTIONAL_FLAGS += -isystem $(GENERATED)
tools: $(BIN)/export

$(GENERATED)/onnx.pb-c.o: tools/lib/model/onnx/onnx.proto
	@mkdir -p $(@D)
	$(call say,PROTO) protoc-c --proto_path=$(<D) --c_out=$(@D) $<
	$(call say,CC) $(CC) $(CFLAGS) -c $(@:.o=.c) -o $@

$(BUILD)/obj/tools/lib/model/onnx/builder.o: PREPROCESS += -isystem $(GENERATED)
$(BUILD)/obj/tools/lib/model/onnx/builder.o: $(GENERATED)/onnx.pb-c.o

$(BIN)/export: $(addprefix $(BUILD)/obj/tools/,optional/export.o lib/model/onnx/export.o \
                   lib/model/onnx/layers.o lib/model/onnx/builder.o) $(GENERATED)/onnx.pb-c.o $(LIBRARY)
	@mkdir -p $(@D)
	$(call say,LINK) $(LINK) $^ -lprotobuf-c $(LIBRARIES) -o $@
endif

# Programs that make data and models for the tests.
test: $(patsubst tests/tools/%.c,$(BUILD)/tests/bin/%,$(wildcard tests/tools/*.c))
$(BUILD)/obj/tests/tools/sample-data.o: $(wildcard $(FOUND_FILE))

$(BUILD)/tests/bin/%: $(BUILD)/obj/tests/tools/%.o $(LIBRARY)
	@mkdir -p $(@D)
	$(call say,LINK) $(LINK) $^ $(LIBRARIES) -o $@

.PHONY: bench-import
NEEDS_bench-import := peers photos
bench-import: tools ## time importing: large photos beside Pillow, and ten times CIFAR-10
	$(call run_peer,importing)
