# shellcheck shell=bash
# Tiles from sheets: blocks, Wang sets, bases and animation.

# refuses TEXT LINE...: a tile with these lines, on sheet.png, fails with that text.
refuses() {
    local text=$1
    shift
    printf '%s\n' '[TileMap]' 'TileWidth = 4' 'TileHeight = 4' '[Tile sand]' 'Code = 1' \
        'Image = sheet.png @0,0' '[Tile x]' 'Code = 2' "$@" > bad.ini
    exits 1 tl-bake -t bad.ini -o out
    says "$text"
}

# shows PICTURE X,Y,W,H SHEET X,Y,W,H
shows() {
    picture crop "$1" "$2" got.png
    picture crop "$3" "$4" expected.png
    picture same got.png expected.png
}

# map_of FILE LAYER...: each layer is its rows of codes, with / between them.
map_of() {
    local file=$1 layer first=${2%%/*} rows=${2//[^\/]/} commas layers=
    commas=${first//[^,]/}
    for layer in "${@:2}"; do
        layers+="${layers:+,}{\"rows\": [[${layer//\//],[}]]}"
    done
    echo "{\"width\": $((${#commas} + 1)), \"height\": $((${#rows} + 1)), \"layers\": [$layers]}" > "$file"
}

test_faults_name_their_line_and_remedy() {
    picture noise sheet.png 48x20 808080 1
    refuses "bad.ini:9: error: blob47 takes 12x4 tiles, so at @1,0 it leaves" 'Autotile = sheet.png @1,0 blob47'
    refuses "did you mean blob47?" 'Autotile = sheet.png @0,0 blob74'
    refuses "has no layout" 'Autotile = sheet.png @0,0'
    refuses "did you mean sand?" 'Autotile = sheet.png a2 against snad'
    refuses "sand is on layer 1" 'Layer = 2' 'Autotile = sheet.png a2' 'Joins = sand'
    refuses "bad.ini:10: error: x mixes layouts" 'Autotile = sheet.png a2' 'Autotile = sheet.png corner16'
    refuses "x has no Autotile" 'Image = sheet.png @1,0' 'Joins = sand'
    refuses "bad.ini:9: error: x leaves sheet.png, which has 12x5 tiles" 'Image = sheet.png @12,0'
    refuses "give a column and a row" 'Image = sheet.png @1'
    refuses "a ground tile is one cell" 'Image = sheet.png @0,0 2x2'
    refuses "bad.ini:12: error: Solid is \"XX/XX\", and the base of x has 1 row of 2 cells" \
        'Layer = 2' 'Image = sheet.png @0,0 2x2' 'Base = 1' 'Solid = XX/XX'
    refuses "from 1 to 2" 'Layer = 2' 'Image = sheet.png @0,0 2x2' 'Base = 3'
    refuses "give both one size" 'Layer = 2' 'Image = sheet.png @0,0 2x2' 'Variant = sheet.png @0,0 2x3 5%'
    refuses "bad.ini:10: error: the last frame of x leaves" 'Image = sheet.png @10,0' 'Animation = 3 100'
    refuses "as in 4 250" 'Image = sheet.png @0,0' 'Animation = 4'
    refuses "bad.ini:10: error: there is no picture \"shet.png\"" 'Image = sheet.png @0,0' '[Sheet shet.png]'
    [ ! -e out ]
}

test_sheets_have_margins_spacing_and_a_clear_colour() {
    picture noise 'my sheet.png' 17x17 808080 1
    picture fill 'my sheet.png' 7,12,1,1 ff00ff
    cp 'my sheet.png' 'a @2x.png'
    printf '%s\n' '[TileMap]' 'TileWidth = 4' 'TileHeight = 4' '[Sheet "./my sheet.png"]' 'Margin = 2' \
        'Spacing = 1' 'Transparent = ff00ff' '[Tile a]' 'Code = 1' 'Image = "my sheet.png" @2,1' \
        'Property speed = 0.8' 'Property wet = true' 'Property id = "7"' \
        '[Tile b]' 'Layer = 2' 'Code = 1' 'Image = my sheet.png @0,2 2x1' \
        '[Tile c]' 'Layer = 3' 'Code = 1' 'Image = a @2x.png' > tileset.ini
    quietly tl-bake -t tileset.ini -o out
    has out/tileset.json '"version": 2'
    has out/tileset.json '"properties": {"id": "7", "speed": 0.8, "wet": true}'
    shows out/1.png 24,12,4,4 'my sheet.png' 12,7,4,4
    shows out/layer-2.png 8,1,4,3 'my sheet.png' 7,13,4,3
    equal "$(picture pixel out/layer-2.png 8 0)" 00000000
}

test_a_kit_joins_and_names_the_shape_that_it_lacks() {
    picture noise sheet.png 16x8 808080 1
    printf '%s\n' '[TileMap]' 'TileWidth = 4' 'TileHeight = 4' '[Layout rails]' 'Row = E EW W' \
        '[Tile a]' 'Code = 1' 'Image = sheet.png @0,1' '[Tile gate]' 'Layer = 2' 'Code = 2' \
        'Image = sheet.png @1,1' '[Tile fence]' 'Layer = 2' 'Code = 1' \
        'Autotile = sheet.png rails' 'Joins = gate' > tileset.ini
    map_of good.json 1,1,1/1,1,1 1,1,2/0,0,0
    quietly tl-render good.json -t tileset.ini -o good.png
    shows good.png 0,0,8,4 sheet.png 0,0,8,4
    map_of bad.json 1,1,1/1,1,1 1,1,2/0,1,0
    exits 1 tl-render bad.json -t tileset.ini -o bad.png
    says "tileset.ini:16: error: fence needs the shape ESW at 1,0"
    [ ! -e bad.png ]
}

test_wang_sets_draw_as_the_brush_that_they_label() {
    small_tileset
    sed -i 's/^\[TileMap\]/&\nDiagonals = no\nMasks = square/' tileset.ini
    map_of map.json 1,1,1,1,1/1,2,2,1,2/1,2,1,2,1/1,1,1,1,1
    tl-render map.json -t tileset.ini -o masked.png
    for meta in tsx tsj; do
        tl-bake -t tileset.ini --pair water,sand --layout corner16 --extrude 1 --meta $meta -o brush.png
        printf '%s\n' '[Tile sea]' 'Code = 1' "Autotile = brush.$meta water" \
            '[Tile beach]' 'Code = 2' "Autotile = \"brush.$meta\" Sand" > wang.ini
        quietly tl-render map.json -t wang.ini -o wang.png
        picture same masked.png wang.png
    done
    sed -i 's/Sand/snad/' wang.ini
    exits 1 tl-render map.json -t wang.ini -o wang.png
    says "wang.ini:6: error: brush.tsj has no Wang colour \"snad\"; did you mean sand?"
}

test_a_wang_colour_without_a_name_goes_by_its_number() {
    small_tileset
    map_of map.json 1,1,1/1,2,1/1,1,1
    tl-bake -t tileset.ini --pair water,sand --layout corner16 --meta tsx -o brush.png
    printf '%s\n' '[Tile sea]' 'Code = 1' 'Autotile = brush.tsx water' \
        '[Tile beach]' 'Code = 2' 'Autotile = brush.tsx sand' > wang.ini
    tl-render map.json -t wang.ini -o named.png
    sed -i 's/<wangcolor name="[a-z]*"/<wangcolor name=""/' brush.tsx
    exits 1 tl-render map.json -t wang.ini -o unnamed.png
    says "use one of: 1, 2 (a colour without a name goes by its number in its set)"
    sed -i 's/tsx water/tsx 1/; s/tsx sand/tsx 2/' wang.ini
    quietly tl-render map.json -t wang.ini -o unnamed.png
    picture same named.png unnamed.png
}

test_of_two_terrains_that_name_each_other_the_higher_draws() {
    picture noise sheet.png 96x16 808080 1
    printf '%s\n' '[TileMap]' 'TileWidth = 4' 'TileHeight = 4' \
        '[Tile a]' 'Code = 1' 'Autotile = sheet.png @0,0 blob47 against b' \
        '[Tile b]' 'Code = 2' 'Autotile = sheet.png @12,0 blob47 against a' > tileset.ini
    map_of map.json 1,2
    quietly tl-render map.json -t tileset.ini -o map.png
    shows map.png 0,0,4,4 sheet.png 36,8,4,4
    shows map.png 4,0,4,4 sheet.png 80,4,4,4
}

test_version_2_lists_every_frame() {
    needs python3
    picture noise sheet.png 96x32 808080 1
    printf '%s\n' '[TileMap]' 'TileWidth = 4' 'TileHeight = 4' \
        '[Tile a]' 'Code = 1' 'Autotile = sheet.png blob47' 'Animation = 2 150' \
        '[Tile b]' 'Code = 700' 'Image = sheet.png @0,5' 'Masks = none' \
        '[Tile house]' 'Layer = 2' 'Code = 255' 'Image = sheet.png @3,5 2x3' 'Base = 2' 'Solid = XX/X.' > tileset.ini
    for pack in '' --pack; do
        quietly tl-bake -t tileset.ini $pack -o "out$pack"
        python3 - "out$pack" > spots << 'END'
import json, sys
index = json.load(open(sys.argv[1] + "/tileset.json"))
(a, b), house = (layer["tiles"] for layer in index["layers"])
assert index["version"] == 2 and a["durations"] == [150, 150] and len(a["frames"]) == 2 * (55 + 47)
assert [(t["code"], len(t["walk"])) for t in house] == [(255, 0), (256, 0), (257, 0), (258, 4)]
block = a["autotiles"][0]
lone = block["first_frame"] + block["shapes"].index(0)
for tile, frame, source in (a, lone, "0,12"), (a, lone + 102, "48,12"), (b, 54, "0,20"), (house[1], 55, "16,20"):
    print(tile["image"], "%d,%d" % tuple(tile["frames"][frame - tile["first_frame"]]), source)
END
        while read -r image spot source; do
            shows "out$pack/$image" "$spot,4,4" sheet.png "$source,4,4"
        done < spots
    done
    exits 1 tl-bake -t tileset.ini --layout strip -o strips
    says "--layout sheet"
}

test_a_layer_holds_thousands_of_tiles() {
    picture noise sheet.png 256x256 808080 1
    {
        printf '%s\n' '[TileMap]' 'TileWidth = 4' 'TileHeight = 4' 'Masks = none'
        for ((i = 0; i < 4096; i++)); do
            printf '[Tile t%d]\nCode = %d\nImage = sheet.png @%d,%d\n' $i $((i * 16 + 15)) $((i % 64)) $((i / 64))
        done
    } > tileset.ini
    map_of map.json 65519,65535
    quietly tl-render map.json -t tileset.ini -o map.png
    shows map.png 0,0,8,4 sheet.png 248,252,8,4
    quietly tl-bake -t tileset.ini -o out
    equal "$(ls out)" "$(printf 'layer-1.png\ntileset.json')"
}

test_an_aseprite_file_brings_its_frames() {
    needs_corpus
    printf '%s\n' '[Tile a]' 'Code = 1' "Image = $TILELOOM_CORPUS/aseprite/linked_cels.aseprite" > tileset.ini
    map_of map.json 1
    for frame in 1 2 3; do
        quietly tl-render map.json -t tileset.ini --time $((frame * 100 - 100)) -o frame.png
        picture same frame.png "$TILELOOM_CORPUS/aseprite/linked_cels_0$frame.png" 1
    done
}

test_a_region_checks_the_rows_that_hang_into_it() {
    picture noise sheet.png 4x24 808080 1
    printf '%s\n' '[TileMap]' 'TileWidth = 4' 'TileHeight = 4' '[Tile sand]' 'Code = 1' \
        'Image = sheet.png @0,0' '[Tile mast]' 'Layer = 2' 'Code = 1' 'Image = sheet.png @0,0 1x6' \
        'Base = 1' '[AutoTerrain]' 'R0 = sand' 'R1 = sand + mast' > tileset.ini
    picture flat painting.png 2x48 000000
    picture fill painting.png 0,17,1,1 010000
    tl-terrain painting.png -o map.tlm
    tl-render map.tlm -o whole.png
    tl-render map.tlm --region 0,11,2,3 -o region.png
    shows region.png 0,0,8,12 whole.png 0,44,8,12
    printf '\0' | dd of=map.tlm bs=1 seek=$((48 + 2 * 8 + 4 + 2 * 48 + 2 * 17)) conv=notrunc
    exits 1 tl-render map.tlm --region 0,11,2,3 -o region.png
    says "the map is damaged"
    quietly tl-render map.tlm --region 0,0,2,3 -o region.png
}

test_a_whole_value_may_be_quoted() {
    sed -E 's/^([A-Za-z]+ = )([^";]*)$/\1"\2"/; s|sheet.png|s.png|' "$ROOT/samples/dungeon/tileset.ini" > tileset.ini
    has tileset.ini 'Image = "s.png @0,7"'
    cp "$ROOT/samples/dungeon/sheet.png" s.png
    tl-terrain "$ROOT/samples/dungeon/painting.png" -o map.tlm
    quietly tl-render map.tlm -o quoted.png
    tl-render map.tlm -t "$ROOT/samples/dungeon/tileset.ini" -o plain.png
    picture same quoted.png plain.png
}

test_a_shore_runs_on_where_a_path_meets_it() {
    picture noise sheet.png 96x20 808080 1
    local path
    shore() {
        printf '%s\n' '[TileMap]' 'TileWidth = 4' 'TileHeight = 4' '[Tile water]' 'Code = 1' 'Walk = none' \
            'Autotile = sheet.png @0,0 blob47 against grass' "${2:-}" '[Tile grass]' 'Code = 2' \
            'Image = sheet.png @0,4' '[Tile path]' 'Code = 3' "$1" > tileset.ini
        tl-render map.json -t tileset.ini --region 0,1,5,1 -o shore.png
    }
    map_of map.json 2,2,2,2,2/1,1,1,1,1
    shore 'Image = sheet.png @1,4'
    mv shore.png unbroken.png
    map_of map.json 2,3,3,3,2/1,1,1,1,1
    for path in 'Image = sheet.png @1,4' 'Autotile = sheet.png @12,0 '{blob47,'blob47 against grass',sides16}; do
        shore "$path"
        picture same shore.png unbroken.png
    done
    shore 'Image = sheet.png @1,4' 'Joins = path'
    exits 1 picture same shore.png unbroken.png
}

test_one_tile_of_a_layout_may_serve_two_shapes() {
    picture noise sheet.png 12x4 808080 1
    printf '%s\n' '[TileMap]' 'TileWidth = 4' 'TileHeight = 4' '[Layout pole]' 'Row = S NS/N*2 0' \
        '[Tile pole]' 'Code = 1' 'Autotile = sheet.png @0,0 pole' > tileset.ini
    map_of map.json 1/1/1
    quietly tl-render map.json -t tileset.ini -o map.png
    shows map.png 0,4,4,4 sheet.png 4,0,4,4
    shows map.png 0,8,4,4 sheet.png 4,0,4,4
    sed -i.old 's|NS/N\*2|NS/|' tileset.ini
    exits 1 tl-render map.json -t tileset.ini -o map.png
    says 'tileset.ini:5: error: "" is no shape'
}
