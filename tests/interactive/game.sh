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

# shows_region TILESET ZOOM: the bare screen is tl-render's 25x19 cells around the marker.
shows_region() {
    local x y
    play -b -z "$2" -s "$((25 * 16 * $2))x$((19 * 16 * $2))"
    IFS=, read -r x y < <(sed -n 's/^stopped at //p' stdout)
    tl-render map.tlm -t "$1" --region "$((x - 12)),$((y - 9)),25,19" --scale "$2" -o expected.png
    picture same shot.png expected.png 3
}

test_the_screen_is_the_renderers_viewport() {
    local island=$ROOT/samples/island
    tl-terrain "$island/painting.png" -t "$island/tileset.ini" -o map.tlm
    prepare "$island/tileset.ini"
    shows_region "$island/tileset.ini" 1
    shows_region "$island/tileset.ini" 2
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

test_an_item_is_picked_up_once_and_vanishes() {
    yard
    play -s 80x48
    equal "$(picture pixel shot.png 56 24)" ffd84dff
    play -s 80x48 -m rlrl
    equal "$(cat stdout)" $'picked up key\nstopped at 1,1'
    [ "$(picture pixel shot.png 56 24)" != ffd84dff ]
}

test_files_that_do_not_belong_are_refused() {
    yard
    exits 1 "$GAME" -o shot.png map.tlc map.tlc atlases
    says "map.tlc: not a sound map"
    sed 's/\[1, 3, 3, 4/[2, 3, 3, 4/' map.json | tl-convert --from json -o other.tlm
    exits 1 "$GAME" -o shot.png other.tlm map.tlc atlases
    says "map.tlc: made from another map"
    exits 2 "$GAME" -m x map.tlm map.tlc atlases
}
