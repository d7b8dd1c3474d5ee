# make art   redraw the samples' pictures and the README's; needs Python 3.9 and ImageMagick

.PHONY: art

art: all
	scripts/make-art samples
	$(MAKE) demo
	$(WITH_TOOLS) scripts/make-art-banner $(BUILD)/island samples/island
