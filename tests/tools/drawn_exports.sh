# shellcheck shell=bash
# Exports of a tileset with drawn edges, overhang, animation, properties and wide codes.

# shellcheck source=tests/pack_map.sh
. "$ROOT/tests/pack_map.sh"

test_tiled_draws_every_kind_of_tile_as_we_do_and_reads_it_back() {
    needs tmxrasterizer
    pack_map 0
    tl-bake -t tileset.ini --pack --extrude 1 -o baked
    local options time
    for options in '-o a.tmx' '--flatten -o b.tmj' '--use-tileset baked -o c.tmj'; do
        read -ra options <<< "$options"
        quietly tl-convert map.tlm "${options[@]}"
        for time in 0 70000 130000; do
            tl-render map.tlm --time $time -o ours.png
            tmxrasterizer --no-smoothing --advance-animations $time "${options[-1]}" drawn.png 2> /dev/null
            picture same drawn.png ours.png 3
        done
        quietly tl-convert "${options[-1]}" -o back.tlm
        none tl-diff map.tlm back.tlm
    done
}

test_tiles_carry_properties_solid_cells_overhang_and_wang_sets() {
    needs jq tiled
    pack_map 0
    tl-convert map.tlm -o ours.tmx
    tiled --export-map json ours.tmx map.tmj 2> /dev/null
    equal "$(jq -c '[.tilesets[].tiles[]?.properties // empty | from_entries] |
        [(map(select(.code == 1 and .speed)) | unique), (map(select(.code >= 300)) | unique | map(.collides)),
            (map(.overhang // empty) | unique)]' map.tmj)" \
        '[[{"code":1,"collides":false,"speed":0.5}],[true,false],[1,2]]'
    equal "$(jq -c '[.tilesets[].wangsets[]? | [.name, .type]] | sort' map.tmj)" \
        '[["fence","edge"],["lava","corner"],["path","mixed"],["water against sand","mixed"]]'
    equal "$(jq -c '[.layers[] | select(.properties // [] | from_entries.overhang) | .name]' map.tmj)" \
        '["Layer 2 overhang 1","Layer 2 overhang 2"]'
    tl-convert map.tlm -o map.tscn
    has map.tscn '/name = "speed"'
    has map.tscn 'y_sort_origin = 16'
    has map.tscn '[node name="Overhang2" type="TileMapLayer" parent="Sorted2"]'
    printf 'Property code = 1\n' >> tileset.ini
    exits 1 tl-convert map.tlm -o map.tscn
    says 'rename that Property'
}
