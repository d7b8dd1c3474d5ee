# make         turn painting.png and light.png into a map, a cache, atlases and a moving preview
# make page    write a page on which to explore the dungeon
# make check   look for mistakes in the tileset and the map

OUT ?= build

.PHONY: all page check clean

all: $(OUT)/dungeon.tlm $(OUT)/dungeon.tlc $(OUT)/atlases/tileset.json $(OUT)/preview.png

page: $(OUT)/dungeon.html

# Each tool lists the pictures that it read in a .d file, so editing one remakes what it affects.
$(OUT)/dungeon.tlm: painting.png light.png tileset.ini
	tl-terrain painting.png -t tileset.ini --tint light.png -o $@ --depfile $@.d

$(OUT)/dungeon.tlc: $(OUT)/dungeon.tlm tileset.ini
	tl-cache $< -t tileset.ini -o $@ --depfile $@.d

$(OUT)/atlases/tileset.json: tileset.ini
	tl-bake -t tileset.ini -o $(@D) --depfile $(OUT)/atlases.d --dep-target $@

$(OUT)/preview.png: $(OUT)/dungeon.tlm tileset.ini
	tl-render $< -t tileset.ini --animate -o $@ --depfile $@.d

$(OUT)/dungeon.html: $(OUT)/dungeon.tlm tileset.ini
	tl-render $< -t tileset.ini --show objects -o $@ --depfile $@.d

check: all
	@tl-validate $(OUT)/dungeon.tlm -t tileset.ini --cache $(OUT)/dungeon.tlc \
		--atlases $(OUT)/atlases --strict

clean:
	rm -rf $(OUT)/dungeon.* $(OUT)/preview.* $(OUT)/atlases $(OUT)/atlases.d

-include $(wildcard $(OUT)/*.d)
