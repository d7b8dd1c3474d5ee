# shellcheck shell=bash
# The format lua.

# shellcheck source=tests/pack_fixture.sh
. "$ROOT/tests/pack_fixture.sh"

holds_all_of_tileds() {
    tl-convert "$1" --encoding csv -o copy.tmx
    tiled --export-map lua --embed-tilesets copy.tmx theirs.lua
    tl-convert copy.tmx -o ours.lua
    lua5.1 "$ROOT/tests/same_lua.lua" theirs.lua ours.lua || fail "$1 differs"
}

test_it_holds_all_that_tileds_does() {
    needs tiled lua5.1
    pack_game
    sed -i.old 's/ class="/ type="/; s/version="1.9"/backgroundcolor="#80102030"/' maps/town.tmx art/ground.tsx
    sed -i.old 's|<objectgroup name="Logic" visible="0">|<group name="G" tintcolor="#ff8000" parallaxx="2"><objectgroup name="Shapes">\
        <object id="4" x="1" y="2"><point/></object><object id="5" x="1" y="2" width="3" height="4"><ellipse/></object>\
        <object id="6" x="1" y="2"><polygon points="0,0 1,2.5 3,4"/><properties><property name="to" type="object" value="4"/></properties></object>\
        <object id="7" x="1" y="2" width="9" height="9"><text color="#ff0000" bold="1">Hi</text></object></objectgroup></group>&|' maps/town.tmx
    holds_all_of_tileds maps/town.tmx
}

test_it_holds_all_of_real_maps() {
    needs tiled lua5.1
    needs_corpus
    for map in tiled/{desert,hexagonal-mini,isometric_staggered_grass_and_water,orthogonal-outside}.tmx tuxemon/maps/azure_town.tmx; do
        holds_all_of_tileds "$TILELOOM_CORPUS/games/$map"
    done
}

test_names_and_properties_stay_text() {
    needs lua5.1
    pack_game
    tmx '<tileset firstgid="1" source="../art/ground.tsx"/>' \
        "$(layer '&quot;]] os.exit(3) --&#92;' 1,0,0,0,0,0,0,0,0,0,0,0 '' '<properties><property name="end" value="a&#10;1é"/>
        <property name="&quot;]=os.exit(3),[&quot;" type="int" value="2"/></properties>')" > maps/odd.tmx
    tl-convert maps/odd.tmx -o plain/odd.lua
    tl-pack maps/odd.tmx --to lua --out-dir packed
    for folder in plain packed; do
        lua5.1 - $folder/odd.lua << 'END'
local layer = dofile(arg[1]).layers[1]
assert(layer.name == '"]] os.exit(3) --\\' and layer.encoding == "lua" and #layer.data == 12)
assert(layer.properties["end"] == "a\n1é" and layer.properties['"]=os.exit(3),["'] == 2)
END
    done
}
