# make              export the island as TMJ, and fetch Phaser from npm
# make serve        print an address at which to see it
# make screenshot   photograph it in headless Chromium, beside tl-render's picture

OUT ?= build
ISLAND = ../island
# Hand edits to lay over the painting, such as $(ISLAND)/places.json.
EDITS ?=

.PHONY: all serve screenshot

all: $(OUT)/island.tmj $(OUT)/index.html $(OUT)/game.js $(OUT)/node_modules/phaser/package.json

$(OUT)/island.tmj: $(ISLAND)/painting.png $(ISLAND)/tileset.ini $(EDITS)
	tl-terrain $< -t $(ISLAND)/tileset.ini | \
		tl-convert $(addprefix --overlay ,$(EDITS)) -t $(ISLAND)/tileset.ini -o $@ --depfile $@.d

$(OUT)/index.html $(OUT)/game.js $(OUT)/package.json: $(OUT)/%: %
	@mkdir -p $(@D)
	cp $< $@

$(OUT)/node_modules/phaser/package.json: $(OUT)/package.json
	cd $(OUT) && npm install --include=dev --no-audit --no-fund --no-package-lock --ignore-scripts
	touch $@

serve: all
	node serve.mjs $(OUT)

screenshot: all
	tl-render $(OUT)/island.tmj -t $(ISLAND)/tileset.ini -o $(OUT)/expected.png
	rm -f $(OUT)/screenshot.png
	node screenshot.mjs $(OUT) $(OUT)/screenshot.png > $(OUT)/objects.json

-include $(wildcard $(OUT)/*.d)
