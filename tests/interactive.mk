# make test-browser   drive the zoomable page; needs node, npm, Chromium and Firefox
#                     (or CHROMIUM=PROGRAM and FIREFOX=PROGRAM)
# make test-game      build and play samples/game; needs SDL2, but no display

BROWSER_MODULES := $(BUILD)/browser/node_modules

.PHONY: test-browser test-game

$(BROWSER_MODULES)/puppeteer-core/package.json:
	npm install --prefix $(BUILD)/browser --no-save --no-audit --no-fund puppeteer-core@24

test-browser: all $(BUILD)/tests/picture $(BROWSER_MODULES)/puppeteer-core/package.json
	$(WITH_TOOLS) NODE_PATH="$(abspath $(BROWSER_MODULES))" \
		PICTURE="$(abspath $(BUILD)/tests/picture)" node --test-reporter=spec tests/interactive/page.js

test-game: all $(BUILD)/tests/picture
	$(MAKE) -C samples/game OUT="$(abspath $(BUILD))/game" CFLAGS="$(CFLAGS) $(WARNINGS) $(WERROR)" \
		ARCHIVE="$(abspath $(LIBRARY))" TILELOOM="$(abspath $(LIBRARY)) $(LIBS)"
	@$(WITH_TOOLS) GAME="$(abspath $(BUILD))/game/game" tests/run tests/interactive/game.sh
