# make art   redraw the sample's pictures and the README's; needs Python 3.9 and ImageMagick

.PHONY: art

art: all
	scripts/make-art samples/island
	$(MAKE) demo
	"$$(scripts/find-imagemagick)" -size 1200x544 'xc:#141c2e' \
		\( samples/island/painting.png -sample 600% \) -geometry +14+170 -composite \
		$(BUILD)/island/preview.png -geometry +368+0 -composite \
		-fill '#f2fcf6' -draw 'polygon 334,268 347,268 347,260 361,272 347,284 347,276 334,276' \
		-strip -depth 8 PNG24:samples/island/painting-to-terrain.png
