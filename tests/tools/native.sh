# shellcheck shell=bash
# Version 2 of the map and of the cache, from a shell.

STORED=$ROOT/tests/stored/0.2.0

test_unsound_records_are_refused_by_name() {
    needs jq
    local edit message
    while IFS='#' read -r edit message; do
        jq "$edit" "$STORED/version-2.json" > a.json
        exits 1 tl-render a.json -o a.png
        says "$message"
    done << 'END'
.version = 3#format version 3
.layers[0].values[0][0] = 256#"values" has 256 at 0,0
.layers[0].palette[0].art = 2#layer 1 has an "art" that the map lacks
.layers[0].palette[0].value = 0#value 0 is not empty
.layers[0].palette[-1].value = 2000000000#cannot have the value
.layers[0].palette[0].flips = 16#"flips" past 15
.layers[0] |= del(.palette)#mixes two forms
.tint[0][0] = 16777216#"tint" has 16777216
.strata[0].layer = 3#stratum 1 has a "layer"
.strata[2].layer = 0#stratum 3 has a "layer"
.strata[1].depth = 1#stratum 2 has a "depth"
.strata[0].type = "tilelayr"#did you mean tilelayer?
.strata[0].visible = "no"#as true or false
.strata[4].stamps[0].art = 9#stratum 5 has an "art"
.objects[1].shape.stratum = 0#object 2 has a "stratum" that is no object layer
.objects[1].property_types.gone = {}#"gone" for no property
.properties.wind.from = null#"wind" is or holds null
.arts[0].tiles[1].shapes[0] |= del(.shape)#without a "shape"
.extras = "[1"#no JSON object
del(.tile_width)#lacks "tile_width"
END
}

test_sorted_keys_and_many_layers_are_read() {
    needs jq
    jq -S . "$STORED/version-2.json" > sorted.json
    tl-convert sorted.json | cmp - "$STORED/version-2.tlm"
    jq -n '{width: 1, height: 1, layers: [range(1024) | {rows: [[. * 100]]}]}' > deep.json
    equal "$(tl-convert deep.json | tl-convert --to csv --layer 1024)" 102300
}

test_own_art_yields_only_to_an_explicit_tileset() {
    needs jq
    tl-render "$STORED/version-2.tlm" -o own.png
    small_tileset
    tl-convert "$STORED/version-2.tlm" | tl-render -o beside.png
    picture same own.png beside.png
    quietly tl-convert "$STORED/version-2.tlm" -t tileset.ini -o artless.json
    equal "$(jq -c '[.own_art, .arts, .objects[2].shape.y, .layers[0].palette[0]]' artless.json)" \
        '[null,null,16,{"value":4,"code":2,"flips":10}]'
}

test_info_describes_records_and_worlds() {
    needs jq
    quietly tl-convert "$STORED/version-2.tlm" --info
    has stdout 'code 2: 3 cells, 1 flipped, tile 2 of "paint"'
    has stdout 'code 40000: 1 cell'
    has stdout 'name="Above" opacity=0.5 type="group"'
    cp "$ROOT/tests/fuzz/corpus/tmx/layers.tmx" .
    echo '{"maps": [{"fileName": "layers.tmx", "x": 0, "y": 0},
        {"fileName": "layers.tmx", "x": 64, "y": -8}]}' > a.world
    exits 0 tl-convert a.world --info --format json
    equal "$(jq -c '[.count, .maps[1].y, .maps[1].map.width > 0]' stdout)" '[2,-8,true]'
}

test_looks_go_stale_with_any_layer() {
    needs jq
    small_tileset
    echo '{"width": 2, "height": 1, "layers": [{"rows": [[1,3]]}, {"rows": [[0,1]]}]}' > a.json
    quietly tl-cache a.json --format tlc2 -o a.tlc
    quietly tl-render a.json --cache a.tlc -o cached.png
    tl-render a.json -o plain.png
    picture same cached.png plain.png
    equal "$(tl-cache a.json --format json2 | jq -c '.sprites[.looks[.cells[1]][-1][0]]')" \
        '{"layer":2,"code":1,"frame":54}'
    sed 's/0,1/1,0/' a.json > b.json
    exits 1 tl-render b.json --cache a.tlc -o b.png
    says 'the cache is stale'
    exits 1 tl-validate b.json --cache a.tlc
    says stale-cache
}

test_the_cache_of_own_art_names_what_a_game_cannot_draw() {
    needs jq
    quietly tl-cache "$STORED/version-2.tlm" -o a.json
    equal "$(jq -c '[.sprites[].milliseconds | values] | unique' a.json)" '[50,100]'
    jq '.objects[2].shape.rotation = 20' "$STORED/version-2.json" > turned.json
    exits 1 tl-cache turned.json -o a.tlc
    says 'is stretched or turned'
    exits 0 tl-cache turned.json --lossy -o a.tlc
    quietly tl-render turned.json --cache a.tlc -o a.png
}
