# make       build the game; it needs SDL2, libpng and cJSON, but not libtileloom
# make run   play on the island next door; this needs Tileloom's tools on PATH

OUT ?= build
CFLAGS ?= -O2
PKG_CONFIG ?= pkg-config
PACKAGES := sdl2 libpng libcjson
# Where tileloom/reader.h is. A game of your own can simply keep a copy of that header.
READER ?= ../../lib/include
HEADERS := -I$(READER) $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(PACKAGES)))

.PHONY: run clean

$(OUT)/game: game.c world.c world.h
	@mkdir -p $(@D)
	$(CC) $(HEADERS) $(CFLAGS) $(LDFLAGS) -o $@ game.c world.c \
		$(shell $(PKG_CONFIG) --libs $(PACKAGES))

run: $(OUT)/game
	$(MAKE) -C ../island OUT="$(abspath $(OUT))"
	tl-cache $(OUT)/island.tlm -t ../island/tileset.ini -o $(OUT)/looks.tlc
	$(OUT)/game $(OUT)/island.tlm $(OUT)/looks.tlc $(OUT)/atlases

clean:
	$(MAKE) -C ../island OUT="$(abspath $(OUT))" clean
	rm -f $(OUT)/game $(OUT)/looks.tlc
