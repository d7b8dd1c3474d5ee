# make         turn painting.png into a map, a cache, atlases and a preview
# make page    write a page on which to explore the island
# make check   look for mistakes in the tileset and the map

OUT ?= build

.PHONY: all page check clean

all: $(OUT)/island.tlm $(OUT)/island.tlc $(OUT)/atlases/tileset.json $(OUT)/preview.png

page: $(OUT)/island.html

# Each tool lists the pictures that it read in a .d file, so editing one remakes what it affects.
$(OUT)/painted.tlm: painting.png tileset.ini
	tl-terrain painting.png -t tileset.ini -o $@ --depfile $@.d

# The start, the items and the names have a file of their own, so repainting never loses them.
$(OUT)/island.tlm: $(OUT)/painted.tlm places.json
	tl-convert $< --overlay places.json -o $@

$(OUT)/island.tlc: $(OUT)/island.tlm tileset.ini
	tl-cache $< -t tileset.ini -o $@ --depfile $@.d

$(OUT)/atlases/tileset.json: tileset.ini
	tl-bake -t tileset.ini -o $(@D) --depfile $(OUT)/atlases.d --dep-target $@

$(OUT)/preview.png: $(OUT)/island.tlm tileset.ini
	tl-render $< -t tileset.ini -o $@ --depfile $@.d

$(OUT)/island.html: $(OUT)/island.tlm tileset.ini
	tl-render $< -t tileset.ini --show labels -o $@ --depfile $@.d

check: all
	@tl-validate $(OUT)/island.tlm -t tileset.ini --cache $(OUT)/island.tlc \
		--atlases $(OUT)/atlases --strict

clean:
	rm -rf $(OUT)/painted.* $(OUT)/island.* $(OUT)/preview.* $(OUT)/atlases $(OUT)/atlases.d

-include $(wildcard $(OUT)/*.d)
