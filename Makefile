# make            build the tools into build/bin
# make test       run the library's and the tools' tests
# make demo       run the sample from painting to preview
# make install    install under PREFIX (and DESTDIR)
# tileloom(7) lists the other targets.

VERSION := $(shell sed -n 's/.*define TL_VERSION "\(.*\)"/\1/p' lib/include/tileloom/context.h)
BUILD ?= build
SYSTEM ?= posix
PKG_CONFIG ?= pkg-config
CFLAGS ?= -O3 -g
ISAL ?= $(shell $(PKG_CONFIG) --exists libisal && echo yes)

PACKAGES := libpng zlib libcjson expat libzstd libjpeg libpcre2-8 \
	$(if $(filter yes,$(ISAL)),libisal)
FONT_PACKAGES := freetype2 fontconfig
system_headers = $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(1)))

TL_CPPFLAGS := -Ilib -Ilib/include -I$(BUILD)/embedded -D_GNU_SOURCE -D_DARWIN_C_SOURCE \
	-D_FILE_OFFSET_BITS=64 $(if $(filter yes,$(ISAL)),-DTL_HAVE_ISAL) \
	$(call system_headers,$(PACKAGES) $(FONT_PACKAGES) libxxhash)
WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wvla -Wno-missing-field-initializers
TL_CFLAGS := -std=c11 -pthread -fPIC -fvisibility=hidden -ffp-contract=off $(WARNINGS) $(WERROR)
LIBS := $(shell $(PKG_CONFIG) --libs $(PACKAGES)) -pthread -lm
FONT_LIBS := $(shell $(PKG_CONFIG) --libs $(FONT_PACKAGES))
COMPILE = $(CC) $(TL_CPPFLAGS) $(CPPFLAGS) $(TL_CFLAGS) $(CFLAGS) -MMD -MP
LINK = $(CC) $(CFLAGS) $(LDFLAGS)

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))
FONT_OBJECTS := $(call objects,$(wildcard lib/render/freetype.c lib/base/system_$(SYSTEM)_fonts.c))
LIB_SOURCES := $(filter-out lib/base/system_%,$(wildcard lib/*/*.c lib/*/*/*.c)) lib/base/system_$(SYSTEM).c
LIB_OBJECTS := $(filter-out $(FONT_OBJECTS),$(call objects,$(sort $(LIB_SOURCES))))
CLI_OBJECTS := $(call objects,$(filter-out cmd/tl-%,$(sort $(wildcard cmd/*.c))))
TOOLS := $(basename $(notdir $(sort $(wildcard cmd/tl-*.c))))
PROGRAMS := $(TOOLS:%=$(BUILD)/bin/%$(EXE))
LIBRARY := $(BUILD)/lib/libtileloom.a
FONT_LIBRARY := $(BUILD)/lib/libtileloom-font.a
EMBEDDED := $(patsubst lib/page/%,$(BUILD)/embedded/%.inc,$(wildcard lib/page/viewer.*))
WITH_TOOLS = PATH="$(abspath $(BUILD)/bin):$$PATH"

.PHONY: all demo clean
.SECONDARY:
.DELETE_ON_ERROR:

all: $(PROGRAMS)

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) -c -o $@ $<

# The tools see only the public headers.
$(BUILD)/obj/cmd/%.o: TL_CPPFLAGS := $(filter-out -Ilib,$(TL_CPPFLAGS))
$(BUILD)/obj/lib/page/page.o: $(EMBEDDED)
# Every page holds these files, so their indentation and lines of comment are left out.
$(BUILD)/embedded/%.inc: lib/page/%
	@mkdir -p $(@D)
	sed -e 's/^ *//' -e '/^\/\//d' $< | od -An -v -tu1 | sed 's/[0-9][0-9]*/&,/g' > $@

$(LIBRARY): $(LIB_OBJECTS)
$(FONT_LIBRARY): $(FONT_OBJECTS)
$(BUILD)/lib/%.a:
	@mkdir -p $(@D)
	rm -f $@ && $(AR) qcs $@ $^

$(BUILD)/bin/%$(EXE): $(BUILD)/obj/cmd/%.o $(CLI_OBJECTS) $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(LIBS)

$(BUILD)/bin/tl-render$(EXE): $(BUILD)/obj/cmd/tl-render.o $(CLI_OBJECTS) $(FONT_LIBRARY) $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(FONT_LIBS) $(LIBS)

demo: all
	$(WITH_TOOLS) $(MAKE) -C samples/island OUT="$(abspath $(BUILD))/island"
	@echo "The preview is $(BUILD)/island/preview.png"

clean:
	rm -rf $(BUILD)

include $(wildcard tests/*.mk scripts/*.mk)
-include $(wildcard $(BUILD)/obj/*/*.d $(BUILD)/obj/*/*/*.d $(BUILD)/obj/*/*/*/*.d)
