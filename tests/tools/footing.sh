# shellcheck shell=bash
# Closed edges, bridges, flat tiles and shapes: what they close, and that every tool agrees.

# The small tileset, and: on the ground a hill (4) and a ramp that joins it (5); on layer 2 an oak of
# 2x2 cells on a base of two (10 and 11), and a post (12); and on layer 3 a bridge (1) and a rug (2).
footing_tileset() {
    small_tileset
    picture noise oak.png 16x16 206020 6
    cat >> tileset.ini << 'END'
[Tile hill]
Code = 4
Image = grass.png
Edges = closed
Joins = ramp
[Tile ramp]
Code = 5
Image = sand.png
[Tile oak]
Layer = 2
Code = 10
Image = oak.png
Base = 1
Shape = 6,10,4,5
[Tile post]
Layer = 2
Code = 12
Image = rock.png
Walk = none
Shape = 2,2,2,2
[Tile bridge]
Layer = 3
Code = 1
Image = rock.png
Bridge = yes
[Tile rug]
Layer = 3
Code = 2
Image = rock.png
Flat = yes
END
}

# row GROUND [LAYER2 [LAYER3]]: map.json, with a start in its first cell and an item in its last.
row() {
    local commas=${1//[^,]/} none=${1//[0-9]/0}
    echo "{\"width\": $((${#commas} + 1)), \"height\": 1,
        \"layers\": [{\"rows\": [[$1]]}, {\"rows\": [[${2:-$none}]]}, {\"rows\": [[${3:-$none}]]}],
        \"objects\": [{\"kind\": \"start\", \"x\": 0, \"y\": 0}, {\"kind\": \"item\", \"x\": ${#commas}, \"y\": 0}]}" > map.json
}

# way open|shut LAYER...: so the validator finds it, in the map and in its export without a tileset.
# Both show the same walls.
way() {
    local expected=$1 file found
    shift
    row "$@"
    tl-convert map.json -o alone/map.tmx
    [ ! -e tileloom.ini ] || cp tileloom.ini alone
    for file in ./map.json alone/map.tmx; do
        (cd "${file%/*}" && tl-validate "${file#*/}" > report 2>&1) || true
        found=open
        ! grep -q unreachable-object "${file%/*}/report" || found=shut
        equal "$file $*: $found" "$file $*: $expected"
        (cd "${file%/*}" && tl-render "${file#*/}" --show collision -o shown.png)
    done
    picture same shown.png alone/shown.png 1
}

test_closed_edges_stop_the_player_both_ways_but_at_joins_and_bridges() {
    footing_tileset
    way open 4,4,4
    way shut 3,4,4
    way shut 4,4,3
    way shut 4,0,0
    way open 3,5,4
    way open 3,3,4 "" 0,1,0
    way open 3,4,4 "" 0,1,0
    way shut 3,4,4 "" 0,2,0
    way shut 3,4,4,3 "" 0,1,0,0
}

test_a_bridge_opens_all_that_lies_under_it() {
    footing_tileset
    way shut 3,1,3
    way open 3,1,3 "" 0,1,0
    way open 3,1,3 0,1,0 0,1,0
    way open 3,3,3 0,12,0 0,1,0
    way shut 3,1,1,3 "" 0,1,0,0
    printf '[Tile lava]\nCode = 6\nImage = sand.png\nProperty solid = true\n' >> tileset.ini
    way shut 3,6,3
    way open 3,6,3 "" 0,1,0
    tl-convert map.json -o map.tscn
    lacks map.tscn Walls
    sed -n '/resource_name = "map-cells"/,/^$/p' map.tscn > bridged
    has bridged custom_data
    lacks bridged physics
    printf '[Tile gate]\nLayer = 3\nCode = 3\nImage = rock.png\nBridge = yes\nWalk = top\n' >> tileset.ini
    way shut 3,1,3 "" 0,3,0
}

test_a_shape_closes_only_the_middles_that_it_covers_or_parts() {
    footing_tileset
    way shut 3,3,3,3 0,10,11,0
    way open 3,3 0,10
    way open 3,3,3 0,0,10
    way shut 3,3,3 0,12,0
    sed -i.old 's/6,10,4,5/6,13,4,3/; s/2,2,2,2/0,0,2,2/' tileset.ini
    way open 3,3,3,3 0,10,11,0
    way open 3,3,3 0,12,0
    tl-convert map.json -o map.tscn
    has map.tscn 'points = PackedVector2Array(2, 1, 4, 1, 4, 4, 2, 4)'
    has map.tscn 'points = PackedVector2Array(-4, 1, -2, 1, -2, 4, -4, 4)'
    has map.tscn 'points = PackedVector2Array(-3, -3, -1, -3, -1, -1, -3, -1)'
    printf '[Tile log]\nLayer = 2\nCode = 13\nImage = oak.png\nBase = middle\nShape = 0,7,2,2\n' >> tileset.ini
    way shut 3,3,3 0,0,13
    way open 3,3,3 13,0,0
}

test_an_export_reads_back_and_follows_its_tileset() {
    footing_tileset
    row 3,4,1,3,3 0,0,0,10,11 0,0,1,0,0
    quietly tl-convert map.json -o map.tmx
    has map.tmx 'name="Rims"'
    quietly tl-diff map.json map.tmx
    tl-convert map.tmx -o again.tmx
    equal "$(grep -c 'type="tileloom"' map.tmx again.tmx | xargs)" 'map.tmx:3 again.tmx:3'
    sed -i.old '/^Shape\|^Edges\|^Joins/d' tileset.ini
    tl-convert map.tmx -o again.tmx
    lacks again.tmx 'type="tileloom"'
    lacks again.tmx Rims
}

test_tl_diff_and_the_page_know_these_walls() {
    footing_tileset
    row 3,1,3
    mv map.json before.json
    row 3,1,3 "" 0,1,0
    exits 1 tl-diff before.json map.json
    has stdout 'collision: 1 cell at 1,0: solid -> open'
    row 3,4,4
    mkdir open
    cp ./*.png map.json open
    grep -v '^Edges\|^Joins' tileset.ini > open/tileset.ini
    exits 1 tl-diff open/map.json map.json
    has stdout collision
    tl-render map.json -o closed.html
    (cd open && tl-render map.json -o closed.html)
    exits 1 cmp closed.html open/closed.html
}

test_baked_tiles_state_these_keys() {
    needs jq
    footing_tileset
    tl-bake -t tileset.ini -o baked
    equal "$(jq -c '[.layers[].tiles[] | [.edges, .joins, .bridge, .flat, .shapes | values] | select(. != [])]' baked/tileset.json)" \
        '[["closed",[5]],[[[6,2,2,5]]],[[[0,2,2,5]]],[[[3,3,2,2]]],[true,true],[true]]'
}

test_flat_tiles_are_never_over_the_player() {
    needs jq
    footing_tileset
    over() {
        echo '{"width": 2, "height": 2, "layers": [{"rows": [[3, 3], [3, 3]]}, {"rows": [[0, 0], [10, 0]]},
            {"rows": [['"$1"', 0], [0, 0]]}]}' > map.json
        tl-cache map.json --format json | jq '[.looks[][] | select(.[7] | . == true or . == 1)] | length'
    }
    printf '[Tile lamp]\nLayer = 3\nCode = 3\nImage = rock.png\n' >> tileset.ini
    equal "$(over 3) $(over 2) $(over 1)" '2 0 0'
    tl-convert map.json -o map.tscn
    equal "$(grep -Eo 'name="(Flat|Sorted|Layer)[0-9]' map.tscn | cut -c7- | xargs)" 'Layer1 Flat1 Sorted2 Layer2 Layer3'
    equal "$(grep -A1 'name="Layer3"' map.tscn | tail -n 1)" 'tile_map_data = PackedByteArray("AAA=")'
}

test_wrong_keys_name_their_line() {
    footing_tileset
    cp tileset.ini good.ini
    wrong() {
        printf '[Tile x]\nLayer = 2\nCode = 20\nImage = oak.png\n%b\n' "$1" | cat good.ini - > tileset.ini
        exits 1 tl-bake -t tileset.ini -o baked
        says "tileset.ini:$(grep -c '' tileset.ini): error"
        says "$2"
    }
    wrong 'Edges = close' 'did you mean closed?'
    wrong 'Bridge = yes\nFlat = no' 'always flat'
    wrong 'Shape = 1,2,3' 'left, top, width and height'
    wrong 'Shape = 1,2,0,3' 'left, top, width and height'
    wrong 'Shape = 0,0,1,1\nShape = 10,2,7,3' 'leaves the picture of 16x16'
}

test_the_water_under_a_drawn_shore_does_not_block_an_export() {
    small_tileset
    picture flat shore.png 24x24 00000000
    picture fill shore.png 2,2,20,20 40a040
    printf '[Tile meadow]\nCode = 6\nAutotile = shore.png nine\n' >> tileset.ini
    way open 6,6,6
    way shut 6,1,6
    has alone/map.tmx 'name="Under '
    echo '{"width": 3, "height": 2, "layers": [{"rows": [[6,6,6], [1,1,1]]}],
        "objects": [{"kind": "start", "x": 0, "y": 0}, {"kind": "item", "x": 2, "y": 0}]}' > shore.json
    tl-convert shore.json -o alone/shore.tmx
    (cd alone && quietly tl-validate shore.tmx)
}
