# Needs npm, Chromium, LÖVE and Xvfb, so it is no part of `make test`. Browsers blend premultiplied
# colours, which may differ from ours by 3 levels.

.PHONY: test-engines

test-engines: all $(BUILD)/tests/picture
	sed '1s/{/{"blocked": [[3, 3], [30, 20]],/' samples/island/places.json > $(BUILD)/blocked.json
	$(WITH_TOOLS) $(MAKE) -C samples/phaser OUT="$(abspath $(BUILD))/phaser" \
		EDITS="$(abspath $(BUILD))/blocked.json" screenshot
	$(BUILD)/tests/picture same $(BUILD)/phaser/screenshot.png $(BUILD)/phaser/expected.png 3
	@$(WITH_TOOLS) PHASER="$(abspath $(BUILD))/phaser" tests/run tests/interactive/engines.sh
