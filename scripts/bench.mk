# make bench [BENCH="peers games automap features giant floors calls growth"]

# The system's Python is the one that its package manager gives NumPy to.
PYTHON ?= $(firstword $(wildcard /usr/bin/python3) python3)

.PHONY: bench

$(BUILD)/tests/yardstick: $(call objects,scripts/bench/yardstick.c tests/lib/oracle.c) $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(LIBS)

bench: all $(BUILD)/tests/yardstick $(BUILD)/tests/picture
	@mkdir -p $(BUILD)/bench
	@cd $(BUILD)/bench && PATH="$(abspath $(BUILD)/bin):$(abspath $(BUILD)/tests):$$PATH" \
		$(PYTHON) -B "$(CURDIR)/scripts/bench/bench.py" $(BENCH)
