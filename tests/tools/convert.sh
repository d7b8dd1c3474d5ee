# shellcheck shell=bash
# tl-convert, and the formats that need no editor.

CORPUS=$ROOT/tests/fuzz/corpus

# map_with OBJECTS [MORE]: writes a 3x2 map as map.json.
map_with() {
    echo "{\"width\": 3, \"height\": 2, \"layers\": [{\"rows\": [[1,2,3],[3,2,1]]}],
        \"objects\": [$1] ${2:+, $2}}" > map.json
}

# reads_as FILE CSV: its ground is that, without a message.
reads_as() {
    quietly tl-convert "$1" --to csv --layer 1
    equal "$(tr '\n' ' ' < stdout)" "$2 "
}

# The version of the .tlm or .tlc on standard input.
version() {
    od -An -v -tu1 | awk 'NR == 1 { print $5 }'
}

# refused FILE CONTENT MESSAGE
refused() {
    printf '%b' "$2" > "$1"
    exits 1 tl-convert "$1" -o out.tlm
    says "$3"
    [ ! -e out.tlm ] || fail "out.tlm was written"
}

test_formats_go_by_extension_in_any_case_and_pipes_are_tlm() {
    map_with ''
    quietly tl-convert map.json -o new/MAP.CSV
    reads_as new/MAP.CSV '1,2,3 3,2,1'
    equal "$(tl-convert map.json | head -c 3)" TLM
    equal "$(tl-convert map.json | tl-convert --to raw | tl-convert --from raw --size 2x3 --to csv)" \
        $'1,2\n3,3\n2,1'
    quietly tl-convert map.json -o map.json
    reads_as map.json '1,2,3 3,2,1'
}

test_wrong_calls_exit_2() {
    map_with ''
    exits 2 tl-convert map.json -o map.jsno
    says 'did you mean .json?'
    exits 2 tl-convert map.json --to lypia
    says 'did you mean lyphia?'
    exits 2 tl-convert map.json -o map.world
    says 'can only be read'
    exits 2 tl-convert map.h
    says 'can only be written'
    exits 2 tl-convert absent.tlm
    exits 2 tl-convert map.json --to json --layer 1
    says '--layer does not apply to json'
    exits 2 tl-convert map.json --to csv --edit-file
    exits 2 tl-convert map.json --format json
    exits 2 tl-convert map.json --from raw
    says '--size'
}

test_empty_input_exits_1() {
    for format in tlm json csv lyphia text ldtk; do
        exits 1 tl-convert --from $format
        says '<stdin>: error: the input is empty'
    done
}

test_views_warn_of_the_layers_that_they_pass_over() {
    exits 0 tl-convert "$CORPUS/json/whole.json" --to csv
    says 'layer 2 is used'
    quietly tl-convert "$CORPUS/json/whole.json" --to csv --layer 2
    equal "$(cat stdout)" $'0,0,255\n0,7,0'
    exits 1 tl-convert "$CORPUS/json/whole.json" --to raw --layer 3
    says 'there is no layer 3'
}

test_csv_as_spreadsheets_save_it() {
    for text in '1,2\n0,4' '\xef\xbb\xbf1;2\r\n-1;4\r\n' '1\t2\n\t4\n' '1,2,\n0,4\n\n\n' \
        '\n"1", "2"\r"0", 4.0\r' 'sep=;\n1;2;;\n0;4;;\n;;;\n'; do
        printf '%b' "$text" > map.csv
        reads_as map.csv '1,2 0,4'
    done
}

test_csv_in_doubt_says_so() {
    refused a.csv 'a,b\n1,2\n' 'a.csv:1: error: "a" at 0,0 is not a code'
    refused a.csv '1,2\n3,2.5\n' 'a.csv:2: error: "2.5" at 1,1'
    refused a.csv '1;2\n3,4\n' 'one kind of separator'
    refused a.csv '1,2\n3\n' 'a.csv:2: error: this row has 1 cell'
    refused a.csv '1\n\n3\n' 'a.csv:2: error: in a single column'
    refused a.csv '\xff\xfe1\0,\0' 'UTF-16'
    printf '1,,3,\n4,5,6,\n' > a.csv
    exits 0 tl-convert a.csv --to csv
    says 'empty cells after column 3 are left out'
}

test_csv_takes_numpys_numbers_and_wide_codes() {
    printf '1.000000000000000000e+00,1.2e+01\n-1.0e+00,3.00E2\n' > a.csv
    reads_as a.csv '1,12 0,300'
    printf '65535,70000\n' > a.csv
    quietly tl-convert a.csv -o a.json
    reads_as a.json 65535,70000
    exits 1 tl-convert a.csv -o a.raw
    says 'code 70000 has a code past 255'
    quietly tl-convert a.json -o a.h
    has a.h 'unsigned long map_a'
    has a.h '{65535,70000}'
    refused a.csv '1.25e+01\n' '"1.25e+01" at 0,0'
}

test_tileds_csv_is_not_taken_for_codes() {
    refused a.csv '-1,1\n0,1\n' '--from tiled-csv'
    refused a.csv '1,-2147483647\n' '--from tiled-csv'
    printf '%s\n' -1,0,1 -2147483647,1610612736,299 > a.csv
    quietly tl-convert a.csv --from tiled-csv -o a.tlm
    tl-convert a.tlm --to tiled-csv | cmp - a.csv
    exits 1 tl-convert a.tlm --to csv
    says 'is flipped or rotated'
    equal "$(tl-convert -q a.tlm --to csv --lossy | xargs)" '0,1,2 2,1,300'
}

test_json_is_one_row_to_a_line_and_keeps_pictures_relative() {
    cp "$CORPUS/json/whole.json" .
    quietly tl-convert whole.json -o deep/er/map.tlm
    quietly tl-convert deep/er/map.tlm -o deep/map.json
    grep -qx ' *\[1,2,3\],' deep/map.json
    has deep/map.json '{"layer": 2, "code": 7, "path": "../b.png", "x": 8, "y": 0}'
    has deep/map.json '"start_slots": 2'
    has deep/map.json '"properties": {"cost": 1.5, "open": true, "to": "cave"}'
}

test_json_faults_are_named_with_their_line() {
    local head='{"width": 2, "height": 2, "layers": [{"rows": [\n'
    refused a.json "${head}[1,2],\n[3]]}]}" 'a.json:3: error: row 1 of layer 1 has too few'
    refused a.json "${head}[1,2,3],\n[3,4]]}]}" 'a.json:2: error: row 0 of layer 1 has too many'
    refused a.json "${head}[1,2],\n[3,-4]]}]}" 'a.json:3: error:'
    refused a.json "${head}[1,2]]}]}" 'has 1 row, but "height" is 2'
    refused a.json "${head}[1,2],[1,2],[1,2]]}]}" 'more rows'
    refused a.json "${head}[1,2],[1,2]]}], \"blocked\": [[2,0]]}" '2,0 is outside'
    refused a.json '{"width": 30000, "height": 30000, "layers": [{"rows": []}]}' 'too short'
    map_with '' '"blokced": []'
    exits 0 tl-convert map.json
    says 'did you mean blocked?'
}

test_lyphia_refuses_what_it_cannot_hold() {
    local objects message
    while IFS='|' read -r objects message; do
        map_with "$objects"
        exits 1 tl-convert map.json -o lost.map
        says "$message"
        says --lossy
        [ ! -e lost.map ] || fail "lost.map was written"
        exits 0 tl-convert map.json --lossy -o kept.map
        says "$message"
        reads_as kept.map '1,2,3 3,2,1'
    done << 'END'
{"kind":"item","x":1,"y":1}|the item at 1,1
{"kind":"start","x":1,"y":1,"name":"a"}|the name of the start
{"kind":"start","x":0,"y":0}|unused slot
{"kind":"spawn","x":1,"y":1,"properties":{"a":1}}|the properties
{"kind":"trigger","x":1,"y":1}|need a name
{"kind":"trigger","x":3,"y":1,"name":"a"}|lie on the map
{"kind":"trigger","x":1,"y":1,"name":"a"},{"kind":"trigger","x":1,"y":1,"name":"b"}|one trigger
{"kind":"spawn","x":1,"y":1},{"kind":"spawn","x":1,"y":0}|the order
END
    map_with '' '"blocked": [[0,0]]'
    exits 1 tl-convert map.json -o lost.map
    says '1 blocked cell'
}

test_lyphia_is_laid_out_by_column() {
    map_with '{"kind":"start","x":2,"y":1},{"kind":"trigger","x":1,"y":0,"name":"T"},
        {"kind":"spawn","x":2,"y":1,"name":"S"}' '"start_slots": 1'
    local size='1 3 0 0 0 2 0 0 0' starts='1 2 0 0 0 1 0 0 0' cells='1 3 2 2 3 1'
    local triggers='0 0 1 84 0 0 0' spawns='0 0 0 0 1 0 0 0 1 83 2 0 0 0 1 0 0 0'
    equal "$(tl-convert map.json --to lyphia | od -An -v -tu1 | xargs)" \
        "$size $starts $cells $triggers $spawns"
}

test_real_lyphia_maps_come_back_byte_for_byte() {
    needs_corpus
    for map in "$TILELOOM_CORPUS"/lyphia/maps/*.map; do
        quietly tl-convert "$map" -o a.tlm
        quietly tl-convert a.tlm -o a.json
        quietly tl-convert a.json -o a.map
        cmp "$map" a.map
    done
    tl-convert "$TILELOOM_CORPUS/lyphia/maps/lyphia.map" --info > summary
    has summary 'start at 134,62'
    has summary 'objects: 209'
}

test_text_renders_with_its_own_sprites_and_windows_paths() {
    mkdir -p level/art
    picture flat level/art/water.png 4x2 0000ff
    picture flat 'level/art/hot sand.png' 4x2 ffff00
    printf '%s\r\n' 1 3 2 4 2 'art\water.png' 'C:\Users\me\game\art\hot sand.png' '0,1|1,0|-1,0|' \
        > level/a.txt
    quietly tl-render level/a.txt -o a.png
    picture flat expected.png 12x2 transparent
    picture fill expected.png 0,0,4,2 0000ff
    picture fill expected.png 4,0,4,2 ffff00
    picture same a.png expected.png
    quietly tl-convert level/a.txt -o b.txt
    equal "$(tr '\n' ' ' < b.txt)" \
        '1 3 2 4 2 level/art/water.png level/art/hot sand.png 0,1|1,0|-1,0| '
}

test_text_takes_sprites_from_the_tileset() {
    small_tileset
    map_with ''
    quietly tl-convert map.json -o a.txt
    equal "$(tr '\n' ' ' < a.txt)" \
        '2 3 8 8 3 water.png sand.png grass.png 0,1|1,0|2,0| 2,0|1,0|0,1| '
    map_with '{"kind":"start","x":1,"y":1}'
    exits 1 tl-convert map.json -o a.txt
    says '1 object cannot be stored'
}

test_text_saves_the_tiles_of_a_sheet_as_sprites() {
    picture noise sheet.png 8x4 808080 1
    echo '{"width": 1, "height": 1, "tile_width": 4, "tile_height": 4, "layers": [{"rows": [[1]]}],
        "pictures": [{"code": 1, "path": "sheet.png", "x": 4, "y": 0}]}' > map.json
    quietly tl-convert map.json -o out/a.txt
    has out/a.txt a.tiles/sprite-0.png
    picture crop sheet.png 4,0,4,4 expected.png
    picture same out/a.tiles/sprite-0.png expected.png
}

test_text_faults() {
    refused a.txt '1\n1\n8\n8\n256\n' 'a.txt:5: error: the number of sprites'
    refused a.txt '1\n2\n8\n8\n1\na.png\n0,0|1,0|\n' 'a.txt:7: error: the cell 1,0 has sprite 1'
    refused a.txt '1\n2\n8\n8\n1\na.png\n0,0|\n' 'too few cells'
    refused a.txt '1\n1\n8\n8\n2\na.png\n0,0|\n' 'not the path of sprite 1'
    refused a.txt '1\n1\n8\n8\n1\na.png\n0,0|\n0,0|\n' 'more rows'
    refused a.txt '30000\n30000\n8\n8\n0\n' 'too short'
}

test_c_arrays_compile_whatever_their_name() {
    not_on_windows "Windows does not allow this name"
    needs cc
    map_with ''
    quietly tl-convert map.json -o '1 é"*.h'
    mv 1*.h odd.h
    quietly tl-convert map.json -o int.h
    cat > main.c << 'END'
#include "int.h"
#include "odd.h"
int main(void) { return MAP_INT_WIDTH * 10 + map_int[1][0]; }
END
    cc main.c -o main
    exits 33 ./main
}

test_ldtk_layers_bottom_first_and_entities() {
    cp "$CORPUS/ldtk/level.ldtk" project.json
    reads_as project.json '1,2,3 3,2,1'
    quietly tl-convert project.json --info
    has stdout 'layer 2 "Props"'
    grep -qx '  start at 1,1' stdout
    has stdout 'Chest "loot" at 2,0 gold=12 height=1 locked=true width=2'
}

test_the_simplest_map_is_written_as_version_2() {
    equal "$(echo 1 | tl-convert --from csv | version)" 2
    echo 1 | tl-convert --from csv --to json > map.json
    has map.json '"version": 2'
    has map.json '"rows"'
}

test_ldtk_lists_levels_and_reads_separate_files() {
    echo '{"levels": [{"identifier": "Cave", "layerInstances": null, "externalRelPath": "p/0.ldtkl"},
        {"identifier": "Lost", "layerInstances": null, "externalRelPath": "p/1.ldtkl"}]}' > p.ldtk
    mkdir p
    echo '{"layerInstances": [{"__type": "IntGrid", "__cWid": 2, "__cHei": 1, "__gridSize": 8,
        "intGridCsv": [4,5]}]}' > p/0.ldtkl
    exits 2 tl-convert p.ldtk
    says Cave
    says Lost
    quietly tl-convert p.ldtk --level Cave -o a.csv --depfile a.d
    equal "$(cat a.csv)" 4,5
    has a.d p/0.ldtkl
    reads_as p/0.ldtkl 4,5
    exits 1 tl-convert p.ldtk --level Lost
    says 'p.ldtk:2: error: p/1.ldtkl'
}

test_real_ldtk_projects() {
    needs_corpus
    needs jq
    local folder=$TILELOOM_CORPUS/ldtk cells='[.. | .intGridCsv? // empty][-1] | @csv'
    equal "$(tl-convert "$folder/AutoLayers_1_basic.ldtk" --to csv | paste -sd, -)" \
        "$(jq -r "$cells" "$folder/AutoLayers_1_basic.ldtk")"
    for level in World_Level_{0,1,2}; do
        quietly tl-convert "$folder/SeparateLevelFiles.ldtk" --level "$level" --to csv
        equal "$(paste -sd, stdout)" "$(jq -r "$cells" "$folder/SeparateLevelFiles/$level.ldtkl")"
    done
}

test_overlays_apply_in_order() {
    map_with '{"kind":"start","x":1,"y":1}'
    printf '7,7,0\n0,0,0\n' > first.csv
    echo '{"width": 3, "height": 2, "layers": [{"rows": [[0,8,0],[0,0,0]]}], "blocked": [[2,1]],
        "objects": [{"kind": "item", "x": 0, "y": 0}]}' > second.json
    quietly tl-convert --from json --overlay first.csv --overlay second.json -o out.tlm < map.json
    reads_as out.tlm '7,8,3 3,2,1'
    equal "$(tl-convert out.tlm --info | tail -n 4 | xargs)" \
        'blocked cells: 1 objects: 2 start at 1,1 item at 0,0'
    echo 1 > small.csv
    exits 1 tl-convert map.json --overlay small.csv
    says 'the edits are 1x1'
}

test_info_as_text_and_json() {
    needs jq
    small_tileset
    quietly tl-convert "$CORPUS/json/whole.json" --info -t tileset.ini
    has stdout 'size: 3x2'
    has stdout 'code 3 "grass": 3 cells'
    has stdout 'trigger "café \"door\"" at 2,0 cost=1.5 open=true to="cave"'
    quietly tl-convert "$CORPUS/json/whole.json" --info --format json
    equal "$(jq -c '[.width, .blocked, .layers[1].tiles[0].count, .objects[2].name]' stdout)" \
        '[3,2,4,"crab"]'
}
