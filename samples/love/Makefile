# make       pack the island as Lua
# make run   show it in LÖVE

OUT ?= build
ISLAND = ../island

.PHONY: all run

all: $(OUT)/main.lua $(OUT)/maps/remap.json

$(OUT)/island.tlm: $(ISLAND)/painting.png $(ISLAND)/tileset.ini
	tl-terrain $< -t $(ISLAND)/tileset.ini -o $@

$(OUT)/maps/remap.json: $(OUT)/island.tlm
	tl-pack $< -t $(ISLAND)/tileset.ini --to lua --out-dir $(@D) --depfile $(OUT)/maps.d

$(OUT)/main.lua: main.lua
	@mkdir -p $(@D)
	cp $< $@

run: all
	love $(OUT)

-include $(wildcard $(OUT)/*.d)
