# Each tests/lib/test_*.c is a cmocka program, and each tests/tools/*.sh tests tools from a shell.

TEST_PROGRAMS := $(patsubst tests/lib/%.c,$(BUILD)/tests/%$(EXE),$(sort $(wildcard tests/lib/test_*.c)))
TEST_SUPPORT := $(call objects,$(filter-out tests/lib/test_%,$(wildcard tests/lib/*.c)))

.PHONY: test test-programs test-lib test-tools

test: test-lib test-tools

$(BUILD)/obj/tests/%.o: TL_CFLAGS += -Wno-conversion -Wno-sign-conversion
$(BUILD)/obj/tests/lib/%.o: TL_CPPFLAGS += $(call system_headers,cmocka)

$(BUILD)/tests/test_%$(EXE): $(BUILD)/obj/tests/lib/test_%.o $(TEST_SUPPORT) $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(shell $(PKG_CONFIG) --libs cmocka) $(LIBS)

test-programs: $(TEST_PROGRAMS)
test-lib: $(TEST_PROGRAMS)
	@for program in $^; do $(EMULATOR) $$program || exit; done

# TESTS=tests/tools/bake.sh runs just that file.
test-tools: all
	@$(WITH_TOOLS) tests/run $(TESTS)

test-tools: $(BUILD)/tests/picture
$(BUILD)/tests/picture: $(BUILD)/obj/tests/picture.o $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(LIBS)
