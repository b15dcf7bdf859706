# The speed figures, beside their PyTorch peers. OPTIONS= goes to the script; try OPTIONS=--help.
# A bench-NAME keeps what it has measured in OUT (runs/bench-NAME), and goes on from there.

BENCHES := bench bench-time-to-80 bench-race bench-resnet9
.PHONY: $(BENCHES) bench-programs
KNOBS += $(call knobs_of,bench%,OPTIONS)

BENCH_PROGRAMS := $(patsubst tests/bench/%.c,$(BUILD)/bench/%,$(wildcard tests/bench/*.c))
run_peer = @PYTHONDONTWRITEBYTECODE=1 CROW_BIN="$$PWD/$(BIN)" \
           $(PEER_PYTHON) tests/bench/$1.py $(or $2,$$CROW_SET_OPTIONS)

$(foreach goal,$(BENCHES),$(eval NEEDS_$(goal) += peers))

bench-programs: tools $(BENCH_PROGRAMS)

bench: bench-programs ## measure images a second and memory beside PyTorch, within 10 minutes
	$(call run_peer,importing,--photos 0)
	$(call run_peer,throughput)

bench-time-to-80: bench-programs ## measure the time to 80% on CIFAR-10 beside PyTorch
	$(call run_peer,time_to_80)

bench-race: bench-programs ## race a whole job on CIFAR-10 against Optuna with PyTorch; over 2 hours
	$(call run_peer,race)

NEEDS_bench-race += onnx plots
NEEDS_bench-resnet9 += photos onnx plots
bench-resnet9: bench-programs ## DATA=photos: a search beside a ResNet-9 in PyTorch; 1 hour
	$(call run_peer,resnet9)

$(BUILD)/bench/%: $(BUILD)/obj/tests/bench/%.o $(LIBRARY)
	@mkdir -p $(@D)
	$(call say,LINK) $(LINK) $^ $(LIBRARIES) -o $@
