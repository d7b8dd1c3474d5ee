# shellcheck shell=bash
# Writing maps, edit files and brushes for Tiled, and what Tiled makes of them.

# random_map SEED: writes map.tlm for small_tileset, with holes, blocked cells and awkward objects.
random_map() {
    awk -v state="$1" '
    function roll(n) { state = (state * 75 + 74) % 65537; return state % n }
    function layer(name, rare,    x, y, code) {
        printf "{\"name\": \"%s\", \"rows\": [", name
        for (y = 0; y < 11; y++)
            for (x = 0; x < 13; x++) {
                code = rare ? (roll(5) ? 0 : roll(4)) : (roll(12) ? 1 + roll(3) : 0)
                printf "%s%d%s", x ? "," : y ? ",[" : "[", code, x == 12 ? "]" : ""
            }
        printf "]}"
    }
    BEGIN {
        printf "{\"width\": 13, \"height\": 11, \"layers\": ["
        layer("", 0); printf ","; layer("Layer 2", 1)
        printf "], \"blocked\": [[%d, %d]],", roll(13), roll(11)
    }' > map.json
    cat >> map.json << 'END'
"objects": [{"kind": "start", "x": 1, "y": 2}, {"kind": "label", "x": -3, "y": 40, "name": "<é & \"ß\">"},
 {"kind": "trigger", "x": 4, "y": 5, "properties": {"width": 3, "height": 2, "once": true}},
 {"kind": "item", "x": 0, "y": 0, "properties":
  {"note": " a\n\tb ", "digits": "12", "none": "", "part": 0.1, "big": 1e12, "width": 2}}]}
END
    tl-convert map.json -o map.tlm
}

# drawn_alike TILED_MAP PICTURE LEVELS
drawn_alike() {
    tmxrasterizer --no-smoothing "$1" drawn.png 2> /dev/null
    picture same drawn.png "$2" "$3"
}

reads_as() {
    needs jq
    quietly tl-convert "$1" -o back.tlm
    quietly tl-diff back.tlm "$2"
    local file
    for file in back.tlm "$2"; do
        tl-convert "$file" --to json | jq '[.layers, .blocked, (.objects[] | del(.shape, .property_types))]' > "$file.txt"
    done
    diff back.tlm.txt "$2.txt"
}

test_tiled_draws_random_maps_as_we_do() {
    needs tmxrasterizer
    small_tileset
    for seed in 1 2; do
        random_map "$seed"
        tl-render map.tlm -o ours.png
        for format in tmx tmj; do
            quietly tl-convert map.tlm -o "out/map.$format"
            drawn_alike "out/map.$format" ours.png 3
        done
    done
    tl-convert map.tlm --transitions clockwise -o map.tmx
    tl-render map.tlm --transitions clockwise -o ours.png
    drawn_alike map.tmx ours.png 3
}

test_tiled_draws_the_island_as_we_do() {
    needs tmxrasterizer
    cp -R "$ROOT/samples/island/." .
    tl-terrain painting.png -o map.tlm
    tl-render map.tlm -o ours.png
    tl-convert map.tlm -o map.tmx
    drawn_alike map.tmx ours.png 3
    reads_as map.tmx map.tlm
    tl-bake -t tileset.ini --pack --extrude 1 -o baked
    tl-convert map.tlm --use-tileset baked -o map.tmj
    drawn_alike map.tmj ours.png 3
    reads_as map.tmj map.tlm
}

test_flattened_ground_is_exact() {
    needs tmxrasterizer jq
    small_tileset
    random_map 3
    tl-convert map.tlm --flatten -o flat.tmj
    reads_as flat.tmj map.tlm
    equal "$(jq -c '[.layers[].name]' flat.tmj)" '["Layer 1","Layer 2","Blocked","objects"]'
    [ ! -e flat.tiles/1.png ] || fail "an unused sheet was written"
    jq '.layers[0].rows |= map(map(if . == 0 then 1 else . end))' map.json > opaque.json
    tl-render opaque.json -o ours.png
    tl-convert opaque.json --flatten -o flat.tmx
    drawn_alike flat.tmx ours.png 0
}

test_every_encoding_survives_tiled() {
    needs tiled
    small_tileset
    random_map 4
    for encoding in csv base64 zlib; do
        for pair in tmx:json tmj:tmx; do
            tl-convert map.tlm --encoding "$encoding" -o "map.${pair%:*}"
            reads_as "map.${pair%:*}" map.tlm
            tiled --export-map "${pair#*:}" "map.${pair%:*}" "saved.${pair#*:}" 2> /dev/null
            reads_as "saved.${pair#*:}" map.tlm
        done
    done
    exits 2 tl-convert map.tlm --encoding zlip -o map.tmx
    says 'zlib'
}

test_one_changed_cell_gets_fresh_transitions() {
    needs tiled tmxrasterizer jq
    small_tileset
    printf '1,1,1,1,1\n%.0s' 1 2 3 4 5 > before.csv
    sed '1s/^1/2/' before.csv | tl-convert --from csv -o map.tmj
    sed '1s/^1/2/; 4s/1,1$/3,1/' before.csv | tl-convert --from csv -o expected.tlm
    jq '(.tilesets[] | select(.name == "3 grass") | .firstgid + 54) as $grass |
        .layers[0].data[18] = $grass' map.tmj > edited.tmj
    tiled --export-map tmx edited.tmj edited.tmx 2> /dev/null
    reads_as edited.tmx expected.tlm
    tl-convert edited.tmx -o fresh.tmj
    tl-render expected.tlm -o ours.png
    drawn_alike fresh.tmj ours.png 3
    equal "$(jq -sc 'map([.layers[].data // empty] | transpose) as [$a, $b] |
        [range(25) | select($a[.] != $b[.])]' map.tmj fresh.tmj)" '[12,13,14,17,18,19,22,23,24]'
}

test_tiles_carry_code_and_collision() {
    needs jq
    small_tileset
    random_map 5
    tl-convert map.tlm -o map.tmj
    equal "$(jq -c '[.tilesets[0, 1].tiles[] | .properties | from_entries]' map.tmj)" \
        '[{"code":1,"collides":true},{"code":2,"collides":false}]'
    equal "$(jq '.layers[1].locked' map.tmj)" true
}

test_ids_stay_put_when_a_terrain_is_added() {
    needs jq
    small_tileset
    sed -i.old 's/^Code = 3$/Code = 9/' tileset.ini
    printf '1,2\n9,1\n' > map.csv
    tl-convert map.csv -o before.tmj
    printf '[Tile mud]\nCode = 5\nImage = sand.png\n' >> tileset.ini
    tl-convert map.csv -o after.tmj
    has after.tmj '5 mud'
    equal "$(jq -c .layers after.tmj)" "$(jq -c .layers before.tmj)"
}

test_forty_exports_share_one_baked_set() {
    small_tileset
    printf '1,2\n3,1\n' > map.csv
    tl-bake -t tileset.ini -o baked
    ls -i baked > before
    seq 40 | xargs -P 4 -I N tl-convert map.csv --use-tileset baked -o maps/N.tmx
    equal "$(ls -i baked)" "$(cat before)"
    equal "$(find maps -type f | wc -l | xargs)" 40
    has maps/40.tmx 'source="../baked/3.png"'
}

test_a_pipe_needs_a_baked_set() {
    small_tileset
    echo 1,2 > map.csv
    exits 2 tl-convert map.csv --to tmx
    says '--use-tileset'
    tl-bake -t tileset.ini -o baked
    equal "$(tl-convert map.csv --to tmx --use-tileset baked | tl-convert --from tmx --to csv)" 1,2
}

test_text_that_xml_cannot_hold_is_a_loss() {
    small_tileset
    echo '{"width": 1, "height": 1, "layers": [{"rows": [[1]]}],
        "objects": [{"kind": "item", "x": 0, "y": 0, "name": "a\u0001"}]}' > map.json
    exits 1 tl-convert map.json -o map.tmx
    says 'has a control character'
    quietly tl-convert map.json -o map.tmj
}

test_misplaced_tiles_are_losses() {
    needs jq
    small_tileset
    echo 1,2 | tl-convert --from csv --edit-file -o edits.tmj
    jq '.layers[2].data[1] = .tilesets[0].firstgid + 54' edits.tmj > bad.tmj
    exits 1 tl-convert bad.tmj -o out.tlm
    says 'layer "Layer 2", cell 1,0: tile 54 of "1 water" belongs on layer 1'
    jq '.layers[1].data[0] = .tilesets[0].firstgid' edits.tmj > bad.tmj
    exits 1 tl-convert bad.tmj -o out.tlm
    says 'transition piece'
}

test_edit_file_paints_erases_and_blocks() {
    needs jq tiled tmxrasterizer
    small_tileset
    echo 1,2,2 > base.csv
    quietly tl-convert base.csv --edit-file -o edits.tmj
    mv edits.tmj empty.tmj
    tl-render base.csv -o ours.png
    drawn_alike empty.tmj ours.png 0
    jq '.tilesets[-1].firstgid as $marks | .layers[3].data[2] = $marks |
        .layers[1].data = [.tilesets[2].firstgid + 54, $marks + 1, 0]' empty.tmj > edits.tmj
    tiled --export-map tmx edits.tmj edits.tmx 2> /dev/null
    rm edits.tmj
    equal "$(tl-convert base.csv --overlay edits.tmx --to json | jq -c '[.layers[].rows, .blocked]')" \
        '[[[3,0,2]],[[2,0]]]'
    exits 1 tl-convert edits.tmx -o out.tlm
    says '--overlay'

    cp edits.tmx hand-work
    echo 3,3,1 > base.csv
    quietly tl-convert base.csv --edit-file -o edits.tmx
    cmp edits.tmx hand-work
    tl-render base.csv -o ours.png
    picture same edits-backdrop.png ours.png
    echo 3,3 > base.csv
    exits 1 tl-convert base.csv --edit-file -o edits.tmx
    says 'these edits are 3x1 cells'
    cmp edits.tmx hand-work
    tl-convert base.csv -o other.tmx
    exits 1 tl-convert base.csv --edit-file -o other.tmx
    says 'is no edit file'
}

test_tiled_keeps_the_wang_sets() {
    needs tiled jq
    small_tileset
    for layout in blob47:48 corner16:16; do
        for meta in tsx tsj; do
            tl-bake -t tileset.ini --pair water,grass --layout "${layout%:*}" --extrude 2 \
                --meta "$meta" -o brush.png
        done
        equal "$(jq '.wangsets[0].wangtiles | length' brush.tsj)" "${layout#*:}"
        for meta in tsx tsj; do
            tiled --export-tileset json "brush.$meta" saved.json 2> /dev/null
            equal "$(jq -S 'del(.tiledversion, .version)' saved.json)" "$(jq -S 'del(.version)' brush.tsj)"
        done
    done
    # The customary first corner tile is high at the bottom left only.
    equal "$(jq -c '[.margin, .spacing, .wangsets[0].wangtiles[0].wangid]' brush.tsj)" \
        '[2,4,[0,1,0,1,0,2,0,1]]'
}

test_team_sample_keeps_hand_work_after_repainting() {
    needs jq
    cp -R "$ROOT/samples/island" "$ROOT/samples/team" .
    cd team || return
    cp edits.tmx hand-work
    hand_work() {
        tl-convert build/world.tlm --to json | jq -c '[.layers[1].rows[8][10:13],
            (.objects[] | select(.kind == "start") | .x, .y)]'
    }
    make -s
    equal "$(hand_work)" '[[10,11,12],14,12]'
    cp build/world.tlm before.tlm
    touch -t 200001010000 build/*.tlm
    picture fill painting.png 4,4,24,14 efdf9f
    make -s
    if cmp -s before.tlm build/world.tlm; then fail "repainting changed nothing"; fi
    equal "$(hand_work)" '[[10,11,12],14,12]'
    make -s edit
    cmp edits.tmx hand-work
}

test_exports_of_one_name_leave_each_others_pictures_alone() {
    needs tmxrasterizer
    small_tileset
    random_map 6
    tl-convert map.tlm --flatten -o w.tmj
    cksum w.tiles/* w-*.png > before
    picture noise rock.png 6x6 ff0000 9
    for other in w.tscn w.tmx; do
        quietly tl-convert map.tlm --flatten --transitions clockwise -o $other
        has $other "\"$other-ground.png\""
    done
    cksum w.tiles/* w-*.png | cmp - before
    tl-render map.tlm --transitions clockwise -o ours.png
    drawn_alike w.tmx ours.png 3
    tl-convert map.tlm -o w.tmj
    has w.tmj '"w.tiles/1.png"'
    printf '%s\n' tmx tmj tscn | xargs -P 3 -I E tl-convert map.tlm -o at-once.E
    [ "$(grep -lF '"at-once.tiles/' at-once.tm? at-once.tscn | wc -l)" -le 1 ]
}

test_what_is_added_to_an_export_in_tiled_is_kept() {
    needs jq tiled tmxrasterizer
    small_tileset
    echo '{"width": 3, "height": 2, "layers": [{"rows": [[1,1,1], [1,1,2]]}, {"rows": [[1,0,0], [0,0,0]]}]}' |
        tl-convert --from json -o map.tmj
    jq '{visible: true, opacity: 1, x: 0, y: 0} as $layer | .layers[0].data[1] = .tilesets[2].firstgid + 54 |
        .properties += [{name: "music", type: "string", value: "sea"}] |
        .tilesets[0].tiles[0].properties += [{name: "depth", type: "int", value: 3}] |
        .tilesets += [{firstgid: 200000, name: "mine", image: "tree.png", tilewidth: 8, tileheight: 16,
            imagewidth: 8, imageheight: 16, columns: 1, tilecount: 1, margin: 0, spacing: 0}] |
        .layers[-2] |= (.opacity = 0.5 | .data[0] += 2147483648 | .data[5] = 200000) |
        .layers[-1].objects = [$layer + {id: 7, name: "", type: "zone", x: 1.5, visible: false, polygon: [{x: 0, y: 0}, {x: 3, y: 4}, {x: 0, y: 5}]},
            $layer + {id: 8, name: "", gid: (.tilesets[3].firstgid + 1), x: 3, y: 15, width: 8, height: 8}] |
        .layers += [$layer + {id: 20, name: "sign", type: "imagelayer", image: "rock.png"},
            $layer + {id: 21, name: "notes", type: "tilelayer", visible: false, width: 3, height: 2, data: [0,0,0,0,200000,0]}]' \
        map.tmj > added.tmj
    quietly tl-convert added.tmj -o fresh.tmx
    quietly tl-convert fresh.tmx -o again.tmj
    tl-render added.tmj -o ours.png
    drawn_alike fresh.tmx ours.png 3
    drawn_alike again.tmj ours.png 3
    equal "$(jq -c '[(.properties | from_entries.music), (.tilesets[0].tiles[0].properties | from_entries.depth),
        (.layers[-3].objects[0] | .id, .x, .polygon[1].y), .layers[-1].visible]' again.tmj)" '["sea",3,7,1.5,4,false]'
    mv tileset.ini elsewhere.ini
    quietly tl-convert again.tmj -o carried.tmx
    drawn_alike carried.tmx ours.png 3
}

test_a_tint_for_each_cell_is_a_loss() {
    small_tileset
    printf '[AutoTerrain]\nRGB 2050c0 = 1\nTolerance = 60\n' >> tileset.ini
    tl-terrain water.png --tint sand.png -o map.tlm
    for format in tmx tscn; do
        exits 1 tl-convert map.tlm -o map.$format
        says 'tint for each cell'
    done
    tl-convert map.tlm --lossy -o map.tmx 2> stderr
}
