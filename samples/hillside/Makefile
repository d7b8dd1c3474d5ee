# make         turn painting.png into a map, a cache, atlases and a moving preview
# make page    write a page on which to explore the hillside
# make check   look for mistakes in the tileset and the map, such as a coin that no jump reaches

OUT ?= build

.PHONY: all page check clean

all: $(OUT)/hillside.tlm $(OUT)/hillside.tlc $(OUT)/atlases/tileset.json $(OUT)/preview.png

page: $(OUT)/hillside.html

# Each tool lists the pictures that it read in a .d file, so editing one remakes what it affects.
$(OUT)/hillside.tlm: painting.png tileset.ini
	tl-terrain painting.png -t tileset.ini -o $@ --depfile $@.d

$(OUT)/hillside.tlc: $(OUT)/hillside.tlm tileset.ini
	tl-cache $< -t tileset.ini -o $@ --depfile $@.d

$(OUT)/atlases/tileset.json: tileset.ini
	tl-bake -t tileset.ini -o $(@D) --depfile $(OUT)/atlases.d --dep-target $@

$(OUT)/preview.png: $(OUT)/hillside.tlm tileset.ini
	tl-render $< -t tileset.ini --animate -o $@ --depfile $@.d

$(OUT)/hillside.html: $(OUT)/hillside.tlm tileset.ini
	tl-render $< -t tileset.ini -o $@ --depfile $@.d

check: all
	@tl-automap $(OUT)/hillside.tlm -t tileset.ini --check
	@tl-validate $(OUT)/hillside.tlm -t tileset.ini --cache $(OUT)/hillside.tlc \
		--atlases $(OUT)/atlases --strict

clean:
	rm -rf $(OUT)/hillside.* $(OUT)/preview.* $(OUT)/atlases $(OUT)/atlases.d

-include $(wildcard $(OUT)/*.d)
