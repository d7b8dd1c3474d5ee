# One person paints painting.png, another works on edits.tmx in Tiled, and neither waits.
#
# make        lay the hand edits over the painted terrain, and draw a preview
# make edit   get edits.tmx ready for Tiled: its tiles, and the current terrain as a backdrop

OUT ?= build
TILESET = ../island/tileset.ini

.PHONY: all edit clean

all: $(OUT)/world.tlm $(OUT)/preview.png

$(OUT)/terrain.tlm: painting.png $(TILESET)
	tl-terrain painting.png -t $(TILESET) -o $@ --depfile $@.d

$(OUT)/world.tlm: $(OUT)/terrain.tlm edits.tmx
	tl-convert $< --overlay edits.tmx -o $@

$(OUT)/preview.png: $(OUT)/world.tlm $(TILESET)
	tl-render $< -t $(TILESET) -o $@ --depfile $@.d

# This makes edits.tmx if it is missing, and otherwise renews its pictures and adds any new tiles.
edit: $(OUT)/terrain.tlm
	tl-convert $< -t $(TILESET) --edit-file -o edits.tmx

clean:
	rm -rf $(OUT)/terrain.* $(OUT)/world.* $(OUT)/preview.* edits.tiles edits-*.png

-include $(wildcard $(OUT)/*.d)
