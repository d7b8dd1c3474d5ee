# shellcheck shell=bash
# Packed maps in Phaser and LÖVE. Both blend premultiplied colours, which may differ from ours by
# 3 levels.

# shellcheck source=tests/pack_fixture.sh
. "$ROOT/tests/pack_fixture.sh"

# in_phaser MAP QUERY: makes shot.png and objects.json of a map below web/.
in_phaser() {
    cp "$PHASER"/{index.html,game.js,package.json} web
    [ -e web/node_modules ] || ln -s "$PHASER/node_modules" web
    node "$ROOT/samples/phaser/screenshot.mjs" web shot.png "map=$1&$2" > objects.json
}

# phaser_draws SOURCE MAP [OPTION]...: packs the first, and compares the second.
phaser_draws() {
    local source=$1 map=$2
    shift 2
    rm -rf web
    tl-pack -q "$source" "$@" --to tmj --out-dir web
    tl-render -q "$source" "$@" --time 150 -o expected.png
    in_phaser "$map" time=150
    picture same expected.png shot.png 3
}

test_phaser_draws_a_pack_and_gets_its_properties() {
    pack_game
    phaser_draws maps/town.tmx town.tmj
    equal "$(jq -c '.[0] | [.name, .type, (.properties | map(.value))]' objects.json)" '["Coin","item",[true,5]]'
}

test_phaser_draws_embedded_tilesets() {
    pack_game
    sed -i.old '/gid="19"/s/<object[^>]*>//' maps/town.tmx # the sample loads no collections
    mkdir web
    mv art maps web
    tl-convert web/maps/town.tmx --embed-tilesets -o web/town.tmj
    tl-render web/maps/town.tmx --time 150 -o expected.png
    in_phaser town.tmj time=150
    picture same expected.png shot.png 3
}

# Red and blue tiles lie side by side in the atlas, so a seam brings blue into the red half.
test_phaser_shows_no_seam_at_an_odd_zoom() {
    picture flat art/two.png 16x8 ff0000
    picture fill art/two.png 8,0,8,8 0000ff
    tmx '<tileset firstgid="1" name="two" tilewidth="8" tileheight="8"><image source="art/two.png"/></tileset>' \
        "$(layer Red 1,1,1,1,1,1,1,1,1,1,1,1)" "$(layer Blue 2,0,0,0,0,0,0,0,0,0,0,0 'visible="0"')" > map.tmx
    picture flat red.png 40x30 ff0000
    for extrude in 0 1; do
        tl-pack map.tmx --extrude $extrude --to tmj --out-dir web
        in_phaser map.tmj 'time=0&zoom=1.37'
        picture crop shot.png 1,1,40,30 inner.png
        exits $((1 - extrude)) picture same red.png inner.png
    done
}

test_phaser_draws_real_games() {
    needs_corpus
    local games=$TILELOOM_CORPUS/games
    phaser_draws "$games/tuxemon/maps/azure_town.tmx" azure_town.tmj
    phaser_draws "$games/tmw/maps/009-2.tmx" 009-2.tmj
    phaser_draws "$games/ldtk/WorldMap_Free_layout.ldtk" Entrance.tmj --level Entrance
}

in_love() {
    tl-render -q "$1" --time 150 -o expected.png
    cp "$ROOT/samples/love/main.lua" game
    ALSOFT_DRIVERS=null XDG_DATA_HOME=$PWD timeout 120 xvfb-run -a love game "$2" "$PWD/shot.png" 150
    picture same expected.png shot.png 3
}

test_love_draws_a_pack() {
    pack_game
    grep -v 'imagelayer\|<object\|</object\|<property name="next"' maps/town.tmx > maps/tiles.tmx
    sed -i.old 's/1,2,3,5,2,4/536870913,2684354561,3758096385,5,2,4/' maps/tiles.tmx
    tl-pack maps/tiles.tmx --to lua --out-dir game/maps
    in_love maps/tiles.tmx maps/tiles.lua
}

test_love_draws_the_sample() {
    make -s -C "$ROOT/samples/love" OUT="$PWD/game"
    cp -R "$ROOT/samples/island/." game
    in_love game/island.tlm maps/island.lua
}
