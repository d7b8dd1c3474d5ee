# Checks of the tree and of what it installs, which CI runs beside `make test`.

C_FILES = $(wildcard cmd/*.[ch] lib/*/*.[ch] lib/*/*/*.[ch] tests/*.c tests/*/*.[ch] \
	scripts/*/*.c samples/*/*.[ch])
SHELL_FILES = .ci/run scripts/bootstrap scripts/find-imagemagick scripts/make-art-banner \
	scripts/follow-guide scripts/install/make-deb scripts/windows/fetch-sources \
	scripts/windows/make-zip tests/run tests/wine/run tests/wine/tool tests/wine/with \
	$(wildcard tests/*.sh tests/*/*.sh)
PYTHON_FILES = scripts/make-art scripts/art scripts/bench
TIDY_RUNS = $(addprefix tidy-,$(filter %.c,$(C_FILES)))

.PHONY: lint test-manual test-install $(TIDY_RUNS)

lint: $(TIDY_RUNS)
	clang-format --dry-run -Werror $(C_FILES)
	mandoc -T lint -W warning man/*.[1-7]
	shellcheck $(SHELL_FILES)
	luacheck --quiet --std min --globals love -- tests/*.lua samples/love/*.lua
	flake8 $(PYTHON_FILES) $(wildcard tests/*.py)
	mypy --strict --cache-dir $(BUILD)/mypy scripts/make-art scripts/art
	mypy --strict --cache-dir $(BUILD)/mypy scripts/bench

$(TIDY_RUNS): tidy-%: $(EMBEDDED)
	@clang-tidy --quiet $* -- -std=c11 $(TL_CPPFLAGS) $(call system_headers,cmocka sdl2) 2> /dev/null

tidy-lib/base/system_windows.c: TL_CPPFLAGS := --target=x86_64-w64-mingw32 -D_GNU_SOURCE \
	-Ilib/include -include lib/base/system_windows.h -Wno-ignored-attributes

test-manual: all
	@$(WITH_TOOLS) tests/run tests/manual.sh

test-install:
	@tests/run tests/install.sh
