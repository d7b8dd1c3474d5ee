# Pattern rules for Tileloom. At the end of your Makefile, write
#
#   include $(shell pkg-config --variable=makerules tileloom)
#
# Then, for a painting maps/cave.png, make knows how to get build/cave.tlm, .tlc, .tmx, .tmj, .html
# and .preview.png, as well as build/atlases/tileset.json and the check cave.check.

TILESET ?= tileset.ini
TL_PAINTINGS ?= maps
TL_OUT ?= build
TL_TERRAIN_FLAGS ?=
TL_BAKE_FLAGS ?=
TL_RENDER_FLAGS ?=

tl_common = -t $(TILESET) -o $@ --depfile $@.d
tl_atlases = $(TL_OUT)/atlases

.PRECIOUS: $(TL_OUT)/%.tlm

$(TL_OUT)/%.tlm: $(TL_PAINTINGS)/%.png
	tl-terrain $< $(TL_TERRAIN_FLAGS) $(tl_common)

$(TL_OUT)/%.tlc: $(TL_OUT)/%.tlm
	tl-cache $< $(tl_common)

$(TL_OUT)/%.preview.png: $(TL_OUT)/%.tlm
	tl-render $< $(TL_RENDER_FLAGS) $(tl_common)

$(TL_OUT)/%.html: $(TL_OUT)/%.tlm
	tl-render $< $(TL_RENDER_FLAGS) $(tl_common)

$(TL_OUT)/%.tmx: $(TL_OUT)/%.tlm $(tl_atlases)/tileset.json
	tl-convert $< --use-tileset $(tl_atlases) $(tl_common)

$(TL_OUT)/%.tmj: $(TL_OUT)/%.tlm $(tl_atlases)/tileset.json
	tl-convert $< --use-tileset $(tl_atlases) $(tl_common)

%.check: $(TL_OUT)/%.tlm
	tl-validate $< -t $(TILESET)

$(tl_atlases)/tileset.json: $(TILESET)
	tl-bake -t $(TILESET) $(TL_BAKE_FLAGS) -o $(tl_atlases) --depfile $(tl_atlases).d

# Other tools may keep depfiles in the subfolders, so only those of the rules above are taken there.
tl_depfiles = $(foreach kind,tlm tlc preview.png html tmx tmj,-o -name '*.$(kind).d')
-include $(sort $(wildcard $(TL_OUT)/*.d) \
	$(shell find $(TL_OUT)/ -name atlases.d $(tl_depfiles) 2> /dev/null))
