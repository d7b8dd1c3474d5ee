# shellcheck shell=bash
# What Godot 4 itself draws and paints. $GODOT4 is the engine, 4.3 or later, and needs a display.

# shellcheck source=tests/pack_map.sh
. "$ROOT/tests/pack_map.sh"

needs_godot4() {
    [ -n "${GODOT4:-}" ] || skip "GODOT4 is not set"
}

# Does the jobs of tests/godot4/check.gd, and compares each picture with NAME.expected.png.
# godot4_agrees LEVELS [X,Y,W,H]
godot4_agrees() {
    local name data
    cp "$ROOT"/tests/godot4/* .
    timeout 300 "$GODOT4" --path . > log 2>&1 || fail "Godot failed: $(grep -v '^picture ' log)"
    lacks log 'res://' # which its complaints about a file name
    equal "$(grep -c '^picture ' log)" "$(grep -c . jobs.txt)"
    while read -r _ name data; do
        base64 -d <<< "$data" > "$name.drawn.png"
        [ -z "${2:-}" ] || picture crop "$name.drawn.png" "$2" "$name.drawn.png"
        picture same "$name.drawn.png" "$name.expected.png" "$1" || fail "Godot draws $name otherwise"
    done < <(grep '^picture ' log)
}

test_godot4_shows_scenes_as_tl_render_draws_them() {
    needs_godot4
    local island=$ROOT/samples/island options count=0
    local tileset=(-t "$island/tileset.ini")
    sed '1s/{/{"blocked": [[3, 3], [30, 20]],/' "$island/places.json" > places.json
    tl-terrain "$island/painting.png" "${tileset[@]}" | tl-convert --overlay places.json -o island.tlm
    tl-bake "${tileset[@]}" --pack --extrude 1 -o baked
    for options in '' --flatten '--use-tileset baked'; do
        count=$((count + 1))
        read -ra options <<< "$options -o $count.tscn"
        quietly tl-convert island.tlm "${tileset[@]}" "${options[@]}"
        tl-render island.tlm "${tileset[@]}" -o $count.expected.png
        echo "scene $count 832 544" >> jobs.txt
    done
    has 1.tscn Blocked
    godot4_agrees 2 # a graphics card rounds its blends otherwise
}

# A lone cell, blocks, a ring, a diagonal and a junction, clear of the edges.
SHAPES=(.................. .................. ..................
    ...X...XXX..XX.... .......XXX..XXX... .......XXX...XX... ..........X.......
    ...XXXXX...X...... ...X...X....XX.... ...X.X.XXX..XX.... ...XXXXXXX........
    .................. .................. ..................)

# painted_map OVER SPAN: SHAPES in the terrain OVER on the other, as CSV. A cell is sand (2) if all
# are in the square of that span which ends at it.
painted_map() {
    printf '%s\n' "${SHAPES[@]}" | awk -v over="$1" -v span="$2" '
        function sand(x, y) { return (substr(rows[y], x, 1) == "X") == over }
        { rows[NR] = $0 }
        END {
            for (y = 1; y <= NR; y++)
                for (x = 1; x <= length(rows[1]); x++) {
                    left = x + 1 - span; up = y + 1 - span
                    high = sand(x, y) && sand(left, y) && sand(x, up) && sand(left, up)
                    printf "%d%s", 1 + high, x < length(rows[1]) ? "," : "\n"
                }
        }'
}

test_godot4_paints_with_brushes_what_tl_render_draws() {
    needs_godot4
    small_tileset
    printf '[TileMap]\nDiagonals = no\n' >> tileset.ini
    local span=0 layout over strokes name corner
    for layout in blob47 corner16; do
        span=$((span + 1))
        corner=$((12 + 4 * span)) # corner tiles lie half a tile off the cells
        quietly tl-bake --pair water,sand --layout $layout --extrude 1 --meta godot4 -o $layout.png
        for over in 0 1; do
            painted_map $over $span | tl-render --from csv -o whole.png
            for strokes in one many; do
                name=$layout-$over-$strokes
                picture crop whole.png $corner,$corner,112,80 $name.expected.png
                echo "brush $name $layout $((1 - over)) $over $strokes ${SHAPES[*]}" >> jobs.txt
            done
        done
    done
    godot4_agrees 0 16,16,112,80
}

# Every flip, of a tile that fills its cell and of larger ones; a colour key, an image and objects.
test_godot4_shows_a_map_with_its_own_art() {
    needs_godot4
    needs jq
    picture noise small.png 16x8 806040 1
    picture noise large.png 16x16 408060 2
    picture noise odd.png 11x13 604080 3
    picture fill small.png 9,1,4,3 ff00ff
    jq -n 'def sheet($gid; $name; $w; $h): {firstgid: $gid, $name, image: "\($name).png", tilewidth: $w, tileheight: $h};
        def layer($data): {type: "tilelayer", name: "a \"b\"", visible: true, opacity: 1, data: $data};
        def flipped($gid; $step): [range(8) | $gid + . * 536870912, (range($step - 1) | 0)];
        def empty($count): [range($count) | 0];
        {type: "map", width: 16, height: 6, tilewidth: 8, tileheight: 8,
         tilesets: [sheet(1; "small"; 8; 8) + {transparentcolor: "#ff00ff"}, sheet(3; "odd"; 11; 13),
            sheet(4; "large"; 16; 16) + {tileoffset: {x: 1, y: -2}}],
         layers: [layer([range(96) | 1]), layer(flipped(2; 2) + empty(32) + flipped(4; 2) + empty(32)),
            layer(empty(65) + [3, 3] + empty(14) + [3] + empty(14)) + {opacity: 0.5, tintcolor: "#ff8040"},
            layer([range(96) | 2]) + {visible: false},
            {type: "imagelayer", name: "", image: "odd.png", offsetx: 50, offsety: 33, visible: true, opacity: 1},
            {type: "objectgroup", name: "", visible: true, opacity: 1, objects: [
                {id: 1, gid: 2147483650, x: 70, y: 47, width: 16, height: 16, visible: true},
                {id: 2, gid: 3, x: 100, y: 33, width: 11, height: 13, rotation: 90, visible: true}]}]}' > own.tmj
    quietly tl-convert own.tmj -o own.tscn
    tl-render own.tmj --region 0,0,16,6 -o own.expected.png
    echo 'scene own 128 48' > jobs.txt
    godot4_agrees 2
}

test_godot4_shows_plays_and_paints_drawn_tiles() {
    needs_godot4
    pack_map 1 # without holes, since Godot gives half-clear pixels premultiplied
    quietly tl-convert map.tlm -o still.tscn
    quietly tl-convert map.tlm --flatten -o moved.tscn
    tl-render map.tlm -o still.expected.png
    tl-render map.tlm --time 70000 -o moved.expected.png
    local shapes=(...... .XXX.. .X.XX. .XXXX. ...... ......) rows
    rows=$(printf '%s\n' "${shapes[@]}" | sed 's/\./2,/g; s/X/3,/g')
    tl-render --from csv -o painted.expected.png <<< "$rows"
    tr 3 2 <<< "$rows" | tl-convert --from csv -o painted.tscn
    printf '%s\n' 'scene still 96 80' "terrain painted 48 48 Layer1 0 ${shapes[*]}" 'later moved 96 80 61' > jobs.txt
    godot4_agrees 2
}

# The water's edge is partly clear, so the sand must show through it, and where water was.
test_godot4_digs_and_paints_without_holes() {
    needs_godot4
    pack_map 1
    local x shapes=(...... ...... ..XX.. ..XX.. ...... ......) rows
    for x in $(seq 0 8 184); do picture fill blob.png "$x,0,2,32" transparent; done
    picture noise water.png 16x8 3070e0 3
    sed -i.old 's/^Code = 3$/&\nImage = water.png @0,0/' tileset.ini
    rows=$(printf '%s\n' "${shapes[@]}")
    sed 's/\./2,/g; s/X/3,/g' <<< "$rows" | tl-render --from csv -o painted.expected.png
    sed 's/\./3,/g; s/X/2,/g' <<< "$rows" | tl-render --from csv -o dug.expected.png
    tl-convert --from csv -o painted.tscn <<< "${rows//[.X]/2,}"
    tl-convert --from csv -o dug.tscn <<< "${rows//[.X]/3,}"
    printf '%s\n' "terrain painted 48 48 Layer1 0 ${shapes[*]}" "dig dug 48 48 Layer1 0 ${shapes[*]}" > jobs.txt
    godot4_agrees 2
}

test_godot4_shows_the_tiles_of_ldtk_levels() {
    needs_godot4
    needs jq
    picture noise small.png 16x8 806040 1
    picture noise large.png 32x32 408060 2
    picture fill small.png 9,1,4,3 transparent
    picture fill large.png 4,4,9,20 transparent
    jq -n 'def tiles($list): [$list[] | {px: .[0:2], src: [.[2], 0], f: .[3], a: (.[4] // 1)}];
        def layer($uid; $picture; $cell; $list): {__identifier: "L\($uid)", __type: "Tiles", __gridSize: $cell,
            __cWid: (64 / $cell), __cHei: (48 / $cell), __tilesetDefUid: $uid, __tilesetRelPath: $picture,
            gridTiles: tiles($list)};
        {defs: {tilesets: [{uid: 1, identifier: "A", tileGridSize: 8, __cWid: 2}, {uid: 2, identifier: "B", tileGridSize: 32, __cWid: 1}]},
         levels: [{identifier: "One", pxWid: 64, pxHei: 48, __bgColor: "#203040", layerInstances: [
            layer(1; "small.png"; 8; [[0, 0, 0, 0], [8, 0, 0, 1], [8, 8, 0, 2], [8, 0, 8, 3], [11, 5, 0, 0], [8, 8, 8, 0],
                [56, 40, 8, 1], [24, 24, 0, 0, 0.5]]),
            layer(2; "large.png"; 16; [[16, 16, 0, 0], [0, 0, 0, 0], [32, 0, 0, 0]])]}]}' > p.ldtk
    quietly tl-convert p.ldtk -o level.tscn
    equal "$(grep -c Sprite2D level.tscn)" 1
    tl-render p.ldtk -o level.expected.png
    echo 'scene level 64 48' > jobs.txt
    godot4_agrees 2
}

# Does the jobs of tests/godot4/play.gd that are read, each with " = " and its result after it.
godot4_plays() {
    cat > expected
    sed 's/ = .*//' expected > jobs.txt
    sed -i.old 's/check\.gd/play.gd/' check.tscn
    timeout 300 "$GODOT4" --path . > log 2>&1 || fail "Godot failed: $(cat log)"
    grep -v '^did ' log > complaints
    lacks complaints 'res://'
    sed -n 's/^did /= /p' log | paste -d ' ' jobs.txt - | diff expected -
}

# The hill takes the cells 10,20 to 14,21 and some above, with stairs at 13,21. The bridge is at 17,22
# and 18,22, and an oak's trunk at the pixels 141,311 to 147,317.
test_godot4_plays_the_island() {
    needs_godot4
    cp -R "$ROOT/samples/island/." "$ROOT"/tests/godot4/* .
    make -s build/island.tlm
    printf '[Godot]\nScene chest = res://chest.tscn\n' > tileloom.ini
    printf 'extends Node2D\n@export var gold := 0\n' > chest.gd
    printf '%s\n' '[gd_scene format=3]' '[ext_resource type="Script" path="res://chest.gd" id="1"]' \
        '[node name="Chest" type="Node2D"]' 'script = ExtResource("1")' > chest.tscn
    quietly tl-convert build/island.tlm -o level.tscn
    godot4_plays << 'END'
walk 184 368 0 -40 = 184,355
walk 184 328 0 40 = 184,348
walk 216 328 0 -40 = 216,307
walk 216 368 0 -40 = 216,328
walk 128 314 30 0 = 138,314
walk 136 300 20 0 = 156,300
walk 312 360 -48 0 = 264,360
walk 312 376 -48 0 = 307,376
seen 280 354 Sorted3 = true
seen 144 300 Sorted3 = false
seen 144 300 Objects = false
seen 144 320 Objects = true
path 312 360 264 360 = 3
path 184 368 184 328 = 5
path 312 360 200 500 = none
ask get_node("Objects/chest_11_20").scene_file_path = "res://chest.tscn"
ask get_node("Objects/chest_11_20").gold = 25
ask get_node("Objects/chest_11_20").position = Vector2(184, 328)
END
}
