# make windows, and make test-windows: the tools for Windows, from mingw-w64 and tried under Wine.

WINDOWS := $(BUILD)/windows
MINGW := x86_64-w64-mingw32
OTHERS := $(WINDOWS)/others
WINDOWS_RELEASE = $(RELEASE)-windows
WINDOWS_PARTS := $(WINDOWS)/manifest.o $(OTHERS)/libothers.a
CROSS := CC=$(MINGW)-gcc AR=$(MINGW)-ar
WINDOWS_BUILD := $(CROSS) SYSTEM=windows EXE=.exe BUILD=$(WINDOWS) PKG_CONFIG=true ISAL=yes \
	CPPFLAGS='-include lib/base/system_windows.h -isystem $(OTHERS)/include \
		-DCJSON_HIDE_SYMBOLS -DPCRE2_STATIC -DXML_STATIC' \
	CFLAGS=-O3 LDFLAGS='-static -s -Wl,--stack,8388608,--no-insert-timestamp \
		-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free' \
	LIBS='-lz -lntdll -pthread' LINKED='$(WINDOWS_PARTS)'

# Within that build, each program also gets these, after its own parts.
$(PROGRAMS) $(TEST_PROGRAMS): $(LINKED)

.PHONY: windows windows-libraries windows-tools test-windows test-windows-lib bench-windows

windows-libraries:
	@mkdir -p $(OTHERS)
	$(MAKE) -C $(OTHERS) -f $(CURDIR)/scripts/windows/libraries.mk $(CROSS)

$(WINDOWS)/manifest.o: scripts/windows/tool.manifest
	@mkdir -p $(@D)
	echo '1 24 "$<"' | $(MINGW)-windres -O coff -o $@

windows-tools: windows-libraries $(WINDOWS)/manifest.o
	$(MAKE) $(WINDOWS_BUILD) all

windows: windows-tools
	scripts/windows/make-zip $(WINDOWS) $(WINDOWS_RELEASE)
	@echo "The tools for Windows are in $(WINDOWS)/$(WINDOWS_RELEASE).zip"

WITH_WINE = $(CURDIR)/tests/wine/with $(abspath $(BUILD))

test-windows-lib: windows-tools
	$(MAKE) $(WINDOWS_BUILD) test-programs
	$(WITH_WINE) $(MAKE) $(WINDOWS_BUILD) EMULATOR=wine test-lib

# It needs this system's tools too, to compare their results.
test-windows: windows test-windows-lib all $(BUILD)/tests/picture
	$(WITH_WINE) tests/wine/run $(TESTS)

bench-windows: windows-tools all
	@mkdir -p $(BUILD)/bench
	@cd $(BUILD)/bench && $(WITH_WINE) $(PYTHON) -B "$(CURDIR)/scripts/bench/wine.py"
