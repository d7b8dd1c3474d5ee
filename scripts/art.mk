# make art   redraw the pictures of the samples, the README and the guide; needs Python 3.9 and ImageMagick

.PHONY: art

art: all
	scripts/make-art samples
	$(MAKE) demo
	$(WITH_TOOLS) scripts/make-art-banner $(BUILD)/island samples/island
	$(WITH_TOOLS) $(MAKE) -C samples/dungeon OUT="$(abspath $(BUILD))/dungeon"
	$(BUILD)/bin/tl-render $(BUILD)/dungeon/dungeon.tlm -t samples/dungeon/tileset.ini --animate \
		--compress small -o samples/dungeon/preview.png
	$(WITH_TOOLS) $(MAKE) -C samples/hillside OUT="$(abspath $(BUILD))/hillside"
	$(BUILD)/bin/tl-render $(BUILD)/hillside/hillside.tlm -t samples/hillside/tileset.ini --animate \
		--compress small -o samples/hillside/preview.png
	sed -e 's/^3,0,0,0,0,0,0,0,0,0,0,3,/3,0,0,0,3,0,0,0,0,3,3,3,/' -e 's/x="160" y="16"/x="96" y="64"/' \
		samples/ci/maps/cave.tmx > $(BUILD)/cave.tmx
	$(BUILD)/bin/tl-diff samples/ci/maps/cave.tmx $(BUILD)/cave.tmx --name samples/ci/maps/cave.tmx \
		--picture samples/ci/changes.png || [ $$? = 1 ]
	rm -rf $(BUILD)/guide && mkdir $(BUILD)/guide
	cd $(BUILD)/guide && $(WITH_TOOLS) "$(CURDIR)/scripts/follow-guide" "$(CURDIR)/man/guide"
	"$$(scripts/find-imagemagick)" samples/dungeon/sketch.png -sample 1600% -strip man/guide/painting.png
