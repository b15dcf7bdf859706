# The speed figures, beside their PyTorch peers. OPTIONS= goes to the script; try OPTIONS=--help.
# A bench-NAME keeps what it has measured in OUT (runs/bench-NAME), and goes on from there.

.PHONY: bench bench-time-to-80 bench-programs
KNOBS += OPTIONS

BENCH_PROGRAMS := $(patsubst tests/bench/%.c,$(BUILD)/bench/%,$(wildcard tests/bench/*.c))
run_peer = @CROW_BIN="$$PWD/$(BIN)" $(PEER_PYTHON) tests/bench/$1.py $$CROW_SET_OPTIONS

$(foreach goal,bench bench-time-to-80,$(eval NEEDS_$(goal) += peers))

bench-programs: tools $(BENCH_PROGRAMS)

bench: bench-programs ## measure images a second and memory beside PyTorch, within 10 minutes
	$(call run_peer,throughput)

bench-time-to-80: bench-programs ## measure the time to 80% on CIFAR-10 beside PyTorch
	$(call run_peer,time_to_80)

$(BUILD)/bench/%: $(BUILD)/obj/tests/bench/%.o $(LIBRARY)
	@mkdir -p $(@D)
	$(call say,LINK) $(LINK) $^ $(LIBRARIES) -o $@
