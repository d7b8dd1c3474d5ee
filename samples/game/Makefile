# make       build the game; it needs SDL2, libpng and cJSON, and libtileloom only to dig
# make run   play on the island next door; this needs Tileloom's tools on PATH

OUT ?= build
CFLAGS ?= -O2
PKG_CONFIG ?= pkg-config
PACKAGES := sdl2 libpng libcjson
# Where tileloom/reader.h is. A game of your own can simply keep a copy of that header.
READER ?= ../../lib/include
HEADERS := -I$(READER) $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(PACKAGES)))
# How to link libtileloom: as it is built in this tree, or else installed. It may be empty.
ARCHIVE ?= $(wildcard ../../build/lib/libtileloom.a)
ARCHIVE_NEEDS = libpng zlib libcjson expat libzstd libjpeg \
	$(shell $(PKG_CONFIG) --exists libisal && echo libisal)
TILELOOM ?= $(if $(ARCHIVE),$(ARCHIVE) $(shell $(PKG_CONFIG) --libs $(ARCHIVE_NEEDS)) -pthread -lm,$\
	$(shell $(PKG_CONFIG) --silence-errors --static --libs tileloom))

.PHONY: run clean

$(OUT)/game: game.c world.c world.h dig.c dig.h $(ARCHIVE)
	@mkdir -p $(@D)
	$(CC) $(HEADERS) $(CFLAGS) $(LDFLAGS) -o $@ game.c world.c \
		$(if $(TILELOOM),-DCAN_DIG=1 dig.c $(TILELOOM)) $(shell $(PKG_CONFIG) --libs $(PACKAGES))

# To dig, the game runs the tileset's rules itself, so it takes the map from before them.
$(OUT)/bare.tlm: ../island/painting.png ../island/tileset.ini ../island/places.json
	tl-terrain $< -t ../island/tileset.ini --bare | tl-convert --overlay ../island/places.json -o $@

run: $(OUT)/game $(OUT)/bare.tlm
	$(MAKE) -C ../island OUT="$(abspath $(OUT))"
	$(OUT)/game $(if $(TILELOOM),$(OUT)/bare.tlm ../island/tileset.ini,$(OUT)/island.tlm $(OUT)/island.tlc) \
		$(OUT)/atlases

clean:
	$(MAKE) -C ../island OUT="$(abspath $(OUT))" clean
	rm -f $(OUT)/game $(OUT)/bare.tlm
