# make fuzz          runs libFuzzer on each parser for FUZZ_SECONDS; needs clang, and takes -j
# make fuzz-replay   runs the same checks on the corpus alone, with any compiler
# FUZZERS="csv json" chooses among them. What a run finds stays in $(BUILD)/fuzz/work/NAME.

FUZZERS ?= $(notdir $(wildcard tests/fuzz/corpus/*))
FUZZ_SECONDS ?= 300
FUZZ_CC ?= clang
FUZZ_BUILD := $(BUILD)/fuzz
FUZZ_CFLAGS := -O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all
FUZZ_OBJECTS := $(call objects,tests/fuzz/target.c tests/fuzz/reseal.c)
FUZZ_RUNS := $(addprefix fuzz-,$(FUZZERS))
FUZZ_REPLAYS := $(addprefix fuzz-replay-,$(FUZZERS))

.PHONY: fuzz fuzz-replay fuzzer $(FUZZ_RUNS) $(FUZZ_REPLAYS)

fuzz: $(FUZZ_RUNS)
fuzz-replay: $(FUZZ_REPLAYS)

fuzzer:
	$(MAKE) BUILD=$(FUZZ_BUILD) CC=$(FUZZ_CC) CFLAGS='$(FUZZ_CFLAGS)' $(FUZZ_BUILD)/tests/fuzzer

$(BUILD)/tests/fuzzer: $(FUZZ_OBJECTS) $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK) -fsanitize=fuzzer -o $@ $^ $(LIBS)

$(BUILD)/tests/replay: $(call objects,tests/fuzz/replay.c) $(FUZZ_OBJECTS) $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(LIBS)

# A world names its maps, so one lies where each run starts.
$(FUZZ_RUNS): fuzz-%: fuzzer
	@mkdir -p $(FUZZ_BUILD)/work/$*/corpus
	@cp tests/fuzz/corpus/tmx/layers.tmx $(FUZZ_BUILD)/work/$*/0-$*.tmx
	@cd $(FUZZ_BUILD)/work/$* && if FUZZ_TARGET=$* ../../tests/fuzzer -timeout=10 \
		-max_total_time=$(FUZZ_SECONDS) corpus "$(CURDIR)/tests/fuzz/corpus/$*" < /dev/null > log 2>&1; \
		then echo "$*: $$(tail -n 1 log)"; else tail -n 60 log; exit 1; fi

$(FUZZ_REPLAYS): fuzz-replay-%: $(BUILD)/tests/replay
	@cp tests/fuzz/corpus/tmx/layers.tmx $(BUILD)/tests/0-$*.tmx
	cd $(BUILD)/tests && FUZZ_TARGET=$* ./replay "$(CURDIR)"/tests/fuzz/corpus/$*/*
