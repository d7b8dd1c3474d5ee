# Needs npm and Chromium, so it is no part of `make test`. Browsers blend premultiplied colours,
# which may differ from ours by 3 levels.

.PHONY: test-phaser

test-phaser: all $(BUILD)/tests/picture
	$(WITH_TOOLS) $(MAKE) -C samples/phaser OUT="$(abspath $(BUILD))/phaser" screenshot
	$(BUILD)/tests/picture same $(BUILD)/phaser/screenshot.png $(BUILD)/phaser/expected.png 3
