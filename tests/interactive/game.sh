# shellcheck shell=bash
# Plays samples/game, whose program is $GAME, without a display. `make test-game` runs it.

unset DISPLAY WAYLAND_DISPLAY

# prepare TILESET: makes the cache and the atlases for map.tlm.
prepare() {
    tl-cache map.tlm -t "$1" -o map.tlc
    tl-bake -t "$1" -o atlases
}

play() {
    quietly "$GAME" -o shot.png "$@" map.tlm map.tlc atlases
}

# shows_region TILESET ZOOM [TIME]: the bare screen is tl-render's 25x19 cells around the marker.
shows_region() {
    local x y
    play -b -t "${3:-0}" -z "$2" -s "$((25 * 16 * $2))x$((19 * 16 * $2))"
    IFS=, read -r x y < <(sed -n 's/^stopped at //p' stdout)
    tl-render map.tlm -t "$1" --region "$((x - 12)),$((y - 9)),25,19" --scale "$2" \
        --time "${3:-0}" -o expected.png
    picture same shot.png expected.png 3
}

test_the_screen_is_the_renderers_viewport() {
    local island=$ROOT/samples/island
    tl-terrain "$island/painting.png" -t "$island/tileset.ini" -o map.tlm
    prepare "$island/tileset.ini"
    shows_region "$island/tileset.ini" 1
    shows_region "$island/tileset.ini" 2 700
}

test_a_giant_world_is_drawn_alike() {
    local island=$ROOT/samples/island
    tl-terrain "$island/painting.png" -t "$island/tileset.ini" --size 2500x2500 -o map.tlm
    prepare "$island/tileset.ini"
    shows_region "$island/tileset.ini" 1
}

# From the start at 1,1: water to the left, a rock above, a blocked cell below, and to the right a
# key and then a ledge that can be entered from its left only.
yard() {
    small_tileset
    printf '[Tile ledge]\nCode = 4\nImage = sand.png\nWalk = left\n' >> tileset.ini
    cat > map.json << 'END'
{"width": 5, "height": 3,
 "layers": [{"name": "", "rows": [[3, 3, 3, 3, 3], [1, 3, 3, 4, 3], [3, 3, 3, 3, 3]]},
            {"name": "", "rows": [[0, 1, 0, 0, 0], [0, 0, 0, 0, 0], [0, 0, 0, 0, 0]]}],
 "blocked": [[1, 2]],
 "objects": [{"kind": "start", "x": 1, "y": 1, "name": "", "properties": {}},
             {"kind": "item", "x": 2, "y": 1, "name": "key", "properties": {}}]}
END
    tl-convert map.json -o map.tlm
    prepare tileset.ini
}

test_the_marker_respects_collision() {
    yard
    play -m lud
    equal "$(cat stdout)" "stopped at 1,1"
    play -m rrrrl
    has stdout "stopped at 4,1"
    play -m ruurdll
    has stdout "stopped at 2,0"
}

test_the_marker_crosses_bridges_and_stops_at_rims_and_trunks() {
    local island=$ROOT/samples/island
    tl-terrain "$island/painting.png" -t "$island/tileset.ini" -o painted.tlm
    sed 's/"x": 30, "y": 27/"x": 19, "y": 22/' "$island/places.json" > places.json
    tl-convert painted.tlm --overlay places.json -o map.tlm
    prepare "$island/tileset.ini"
    play -m llllluu
    has stdout "stopped at 14,22"
    play -m lllllluuuu
    has stdout "stopped at 13,19"
    play -m lllllllllluuul
    has stdout "stopped at 9,19"
}

# A wood around the start at 2,1, with water that moves, a fence, a gate of two cells whose right one
# is open, and two tinted cells.
wood() {
    small_tileset
    picture noise waves.png 24x8 2050c0 6
    picture noise kit.png 16x24 a07040 7
    picture noise gate.png 16x16 c02020 8
    cat >> tileset.ini << 'END'
[Tile sea]
Code = 300
Height = 90
Image = waves.png @0,0
Animation = 3 100
[Tile hedge]
Layer = 2
Code = 10
Autotile = kit.png a2
[Tile gate]
Layer = 2
Code = 20
Image = gate.png
Base = 1
Solid = X.
END
    cat > map.json << 'END'
{"width": 5, "height": 3,
 "layers": [{"rows": [[300, 3, 3, 3, 3], [300, 3, 3, 3, 2], [3, 3, 3, 3, 3]]},
            {"rows": [[0, 0, 0, 10, 10], [0, 0, 0, 0, 10], [0, 20, 21, 0, 0]]}],
 "tint": [[8421631, 16777215, 16777215, 16744576, 16777215],
          [16777215, 16777215, 16777215, 16777215, 16777215],
          [16777215, 16777215, 16777215, 16777215, 16777215]],
 "objects": [{"kind": "start", "x": 2, "y": 1}]}
END
    tl-convert map.json -o map.tlm
    prepare tileset.ini
}

test_every_kind_of_tile_is_drawn_at_its_time_and_in_its_light() {
    wood
    for time in 0 99 100 250 400; do
        play -b -z 1 -s 40x24 -t $time
        tl-render map.tlm --time $time -o $time.png
        picture same shot.png $time.png 3
    done
    if cmp -s 0.png 100.png; then fail "the sea stands still"; fi
}

test_the_marker_is_behind_overhang_and_passes_what_is_not_solid() {
    wood
    play -z 1 -s 40x24
    tl-render map.tlm -o expected.png
    picture same shot.png expected.png 3
    play -z 1 -s 40x24 -m dl
    equal "$(cat stdout)" "stopped at 2,2"
    equal "$(picture pixel shot.png 20 12)" ff3060ff
}

test_a_maps_own_art_is_drawn_with_its_flips_and_opacity() {
    mkdir art out
    picture noise art/sheet.png 16x16 808080 1
    cat > map.tmx << 'END'
<map width="5" height="3" tilewidth="8" tileheight="8">
<tileset firstgid="1" name="s" tilewidth="8" tileheight="8"><image source="art/sheet.png"/></tileset>
<tileset firstgid="5" name="tall" tilewidth="8" tileheight="16"><image source="art/sheet.png"/></tileset>
<layer name="a" width="5" height="3"><data encoding="csv">
1,536870914,1073741827,1610612740,2147483649,2684354562,3221225475,3758096388,1,2,3,4,1,2,3</data></layer>
<layer name="b" width="5" height="3" opacity="0.5"><data encoding="csv">
0,0,0,0,0,1073741829,0,0,0,0,0,2684354566,0,1610612741,0</data></layer>
</map>
END
    tl-convert map.tmx -o out/map.tlm
    tl-cache map.tmx -o out/map.tlc
    quietly "$GAME" -b -z 1 -s 40x24 -o shot.png out/map.tlm out/map.tlc
    tl-render map.tmx -o expected.png
    picture same shot.png expected.png 3
}

test_an_item_is_picked_up_once_and_vanishes() {
    yard
    play -s 80x48
    equal "$(picture pixel shot.png 56 24)" ffd84dff
    play -s 80x48 -m rlrl
    equal "$(cat stdout)" $'picked up key\nstopped at 1,1'
    [ "$(picture pixel shot.png 56 24)" != ffd84dff ]
}

# The grass to the right becomes sand and then water, and a rule turns the grass below that to sand.
test_digging_changes_the_edges_the_rules_tiles_and_the_way_at_once() {
    wood
    sed -i 's/^Image = grass.png/&\nProperty dug = sand/; s/^Image = sand.png/&\nProperty dug = water/' \
        tileset.ini
    printf '[Rule]\nIf = N water, here grass\nPut = sand\n' >> tileset.ini
    quietly "$GAME" -b -z 1 -s 40x24 -m lrxxr -o shot.png map.tlm tileset.ini atlases
    equal "$(cat stdout)" "stopped at 2,1"
    sed 's/\[300, 3, 3, 3, 2\], \[3, 3, 3, 3/[300, 3, 3, 1, 2], [3, 3, 3, 2/' map.json > dug.json
    tl-render dug.json -o expected.png
    picture same shot.png expected.png 3
    quietly "$GAME" -b -z 1 -s 40x24 -m uxdlxr -o shot.png map.tlm tileset.ini atlases
    tl-render map.tlm -o expected.png
    picture same shot.png expected.png 3
}

test_files_that_do_not_belong_are_refused() {
    yard
    exits 1 "$GAME" -o shot.png map.tlc map.tlc atlases
    says "map.tlc: not a sound map"
    sed 's/\[1, 3, 3, 4/[2, 3, 3, 4/' map.json | tl-convert --from json -o other.tlm
    exits 1 "$GAME" -o shot.png other.tlm map.tlc atlases
    says "map.tlc: made from another map"
    exits 1 "$GAME" -o shot.png "$ROOT"/tests/stored/0.1.0/map.tl{m,c} atlases
    says "make it again with tl-cache"
    exits 2 "$GAME" -m q map.tlm map.tlc atlases
}
