# shellcheck shell=bash
# Writing the zoomable page. tests/interactive/page.js tests it in a browser.

small_map() {
    small_tileset
    printf '1,2,3\n3,3,1\n' | tl-convert --from csv -o map.tlm
}

test_the_page_is_the_same_with_a_cache_and_any_jobs() {
    small_map
    quietly tl-render map.tlm -j 1 -o a.html
    tl-cache map.tlm -o map.tlc
    quietly tl-render "$PWD/map.tlm" --cache map.tlc -j 7 -o b.html
    cmp a.html b.html
    has a.html "default-src 'none'"
    lacks a.html "://"
}

test_a_stale_cache_or_an_unknown_code_writes_no_page() {
    small_map
    tl-cache map.tlm -o map.tlc
    printf '1,2,3\n3,3,2\n' > edited.csv
    exits 1 tl-render edited.csv --cache map.tlc -o page.html
    says map.tlc
    printf '1,2,99\n' > unknown.csv
    exits 1 tl-render unknown.csv -o page.html
    says 99
    [ ! -e page.html ]
}

test_findings_must_be_a_report() {
    small_map
    local report
    for report in '' '[]' '{}' '{"findings": [3]}' '{"findings": [{"rule": "a", "cells": 1}]}' \
        '{"findings": [{"rule": "a", "cells": [[1, 2]]}]}' \
        '{"findings": [{"rule": "a", "cells": [{"x": 1}]}]}'; do
        echo "$report" > report.json
        exits 1 tl-render map.tlm --findings report.json -o page.html
        says report.json
    done
    exits 2 tl-render map.tlm --findings absent.json -o page.html
    [ ! -e page.html ]
    tl-validate map.tlm --format json > report.json
    quietly tl-render map.tlm --findings report.json -o page.html --depfile page.d
    has page.d report.json
}

test_a_map_of_many_bands_gives_the_same_page_with_any_jobs() {
    small_tileset
    awk 'BEGIN { for (y = 0; y < 900; y++) for (x = 0; x < 700; x++)
        printf "%d%s", 1 + int(x * y / 97) % 3, x < 699 ? "," : "\n" }' > large.csv
    tl-convert large.csv -o map.tlm
    tl-cache map.tlm -o map.tlc
    quietly tl-render map.tlm -j 1 -o a.html
    quietly tl-render map.tlm -j 3 --cache map.tlc -o b.html
    cmp a.html b.html
}

test_with_findings_an_unknown_code_does_not_stop_the_page() {
    small_tileset
    printf '1,2,99\n' > unknown.csv
    exits 1 tl-validate unknown.csv --format json -o report.json
    quietly tl-render unknown.csv --findings report.json -o page.html
    has page.html '</html>'
}

# object_map SIDE: an object of 512 pixels for each cell, whose two frames land in different places.
object_map() {
    picture noise small.png 8x8 2050c0 1
    picture noise tall.png 8x16 105010 2
    cat > a.tmj << END
{"type": "map", "orientation": "orthogonal", "width": $1, "height": $1,
 "tilewidth": 512, "tileheight": 512,
 "layers": [{"type": "objectgroup", "name": "a", "objects": [{"id": 1, "gid": 1, "x": 0,
    "y": $(($1 * 512)), "width": $(($1 * 512)), "height": $(($1 * 512))}]}],
 "tilesets": [{"name": "t", "firstgid": 1, "tilewidth": 8, "tileheight": 16, "columns": 0,
    "fillmode": "preserve-aspect-fit",
    "tiles": [{"id": 1, "image": "tall.png"}, {"id": 0, "image": "small.png",
        "animation": [{"tileid": 0, "duration": 9}, {"tileid": 1, "duration": 9}]}]}]}
END
}

test_an_animation_that_cannot_be_played_gives_a_still_page() {
    object_map 1
    exits 0 tl-render a.tmj -o page.html
    says 'stands still'
    has page.html '</html>'
}

test_more_than_a_browser_holds_is_refused() {
    object_map 40
    exits 1 tl-render a.tmj -o page.html
    says 'limit of 268435456 pixels'
    object_map 1
    sed -i.old s/512/8/g a.tmj
    echo '{"maps": [{"fileName": "a.tmj", "x": 0, "y": 0},
        {"fileName": "a.tmj", "x": 200000, "y": 200000}]}' > far.world
    exits 1 tl-render far.world -o page.html
    says 16384x16384
    says --tiles
    [ ! -e page.html ]
}

# The upper map has a tile in its first cell, and a hole in its second.
test_overlays_leave_out_what_another_map_covers() {
    picture flat tile.png 16x16 40a040
    local name layers
    while read -r name layers; do
        cat > "$name.tmj" << END
{"type": "map", "orientation": "orthogonal", "width": 2, "height": 1,
 "tilewidth": 16, "tileheight": 16, "layers": [$layers],
 "tilesets": [{"name": "t", "firstgid": 1, "tilewidth": 16, "tileheight": 16, "columns": 1,
    "tilecount": 1, "image": "tile.png", "imagewidth": 16, "imageheight": 16}]}
END
    done << END
under {"type": "tilelayer", "name": "Collision", "width": 2, "height": 1, "data": [1, 1]}, \
{"type": "objectgroup", "name": "b", "objects": [{"id": 1, "width": 8, "height": 8}]}
over {"type": "tilelayer", "name": "Ground", "width": 2, "height": 1, "data": [1, 0]}
END
    echo '{"maps": [{"fileName": "under.tmj", "x": 0, "y": 0},
        {"fileName": "over.tmj", "x": 0, "y": 0}]}' > both.world
    local show=collision,codes,objects region
    for region in over:0,0,1,1 under:1,0,1,1; do
        tl-render "${region%:*}.tmj" --show $show --region "${region#*:}" -o own.png
        tl-render both.world --show $show --region "${region#*:}" -o got.png
        cmp <(picture rgba got.png) <(picture rgba own.png)
    done
}
