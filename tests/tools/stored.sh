# shellcheck shell=bash
# What released versions stored, and what their reader makes of today's files.

in_release() {
    cp -R "$ROOT/tests/stored/$1" "$1"
    cd "$1" || exit
}

# The members of a JSON map that every version has.
content() {
    jq -S '{width, height, tile_width, tile_height, start_slots, layers, blocked, objects, pictures}' "$@"
}

# shows NEW STORED [X,Y,W,H]: the stored picture is the new one, or this part of it.
shows() {
    if [ -n "${3:-}" ]; then picture crop "$1" "$3" "$1"; fi
    picture same "$1" "$2"
}

# opens_whole NAME [X,Y,W,H]: its .tlm and its .json hold the same, and draw its picture.
opens_whole() {
    local file
    for file in "$1.tlm" "$1.json"; do
        tl-convert "$file" -o "$1.now.json"
        diff <(content "$1.json") <(content "$1.now.json")
        tl-convert "$file" -o "$1.now.tlm"
        tl-render -q "$file" -o old.png
        tl-render -q "$1.now.tlm" -o new.png
        shows old.png "$1.png" "${2:-}"
        shows new.png "$1.png" "${2:-}"
    done
}

test_projects_of_every_release_open_and_draw_the_same() {
    needs jq
    for release in 0.1.0 0.2.0; do (
        in_release $release
        opens_whole map
        quietly tl-render map.tlm --cache map.tlc -o cached.png
        picture same cached.png map.png
        quietly tl-convert map.tlm --overlay edits.tmj -o final.tlm
        tl-render final.tlm -o final.png
        picture same final.png edited.png
        tl-bake -t tileset.ini -o baked
        cp tileset.json baked
        quietly tl-convert map.tlm --use-tileset baked -o map.tmx
        sed -i.old 's/^Code = 3$/&\nHeight = 0/' tileset.ini
        exits 1 tl-convert map.tlm --use-tileset baked -o map.tmx
        says 'run tl-bake on it again'
        exits 1 tl-render map.tlm --cache map.tlc -o cached.png
        says 'the cache is stale'
    ); done
}

test_maps_of_many_bands_and_wide_cells_open_with_their_caches() {
    needs jq
    small_tileset
    for stored in "$ROOT"/tests/stored/*/version-*.tlm; do
        tl-convert "$stored" --to json | content | diff - <(content "${stored%.tlm}.json")
        quietly tl-render "$stored" -t tileset.ini --cache "${stored%.tlm}.tlc" -o cached.png
        quietly tl-render "$stored" -t tileset.ini -o plain.png
        picture same cached.png plain.png
    done
}

test_a_map_keeps_the_pictures_that_it_carried() {
    needs jq
    in_release 0.1.0
    rm tileset.ini
    opens_whole pictured
}

test_a_stored_tiled_map_goes_back_to_tiled_whole() {
    needs jq
    in_release 0.2.0
    local stored=0,2,24,18 # the offsets of its image layer and of its roofs now add up
    opens_whole maps/map $stored
    for format in tlm json; do
        tl-convert maps/map.$format -o maps/back.tmx
        diff maps/map.tmx maps/back.tmx
    done
    tl-render -q maps/map.tlm --cache maps/map.tlc -o cached.png
    equal "$(picture size cached.png)" 24x20
    shows cached.png maps/map.png $stored
}

test_a_stored_baseline_still_knows_its_findings() {
    in_release 0.2.0
    exits 1 tl-validate map.tlm
    exits 0 tl-validate map.tlm --baseline baseline.json
}

test_the_reader_of_0_2_0_reads_what_is_written_now() {
    needs cc git
    mkdir -p old/tileloom
    git -C "$ROOT" show 7fa7eba:lib/include/tileloom/reader.h > old/tileloom/reader.h ||
        skip "this copy of the source has no history"
    cc -Iold -o dump "$ROOT/tests/dump.c"
    for release in 0.1.0 0.2.0; do (
        in_release $release
        tl-convert map.json -o now.tlm
        tl-cache now.tlm -o now.tlc
        ../dump map.tlm > before
        ../dump now.tlm | diff before -
        has before 'item "Schlüssel" at 0,0: magic note weight'
        ../dump now.tlm now.tlc > drawn
        has drawn 'frame 54'
    ); done
    cd 0.2.0 || exit
    ../dump map.tlm map.tlc | diff - drawn
    # Without the offset of the hidden roofs, the picture has the bounds that it had then.
    sed -i.old 's/name="roofs"/& offsety="1.5"/' maps/map.tmx
    tl-convert maps/map.tmx -o maps/now.tlm
    tl-cache -q --lossy maps/now.tlm -o maps/now.tlc
    ../dump maps/map.tlm maps/map.tlc > before
    ../dump maps/now.tlm maps/now.tlc | diff before -
}
