# shellcheck shell=bash
# The sample projects, as a user would run it.

test_the_island_builds_and_passes_its_check_in_silence() {
    cp -R "$ROOT/samples/island/." .
    quietly make -s OUT=out all page check
    [ ! -s stdout ]
    equal "$(picture size out/preview.png)" 832x544
}

test_editing_a_picture_remakes_the_preview_and_the_atlases() {
    cp -R "$ROOT/samples/island/." .
    make -s OUT=out
    find . -type f -exec touch -t 202001010000 {} +
    make -q OUT=out
    touch variants/grass-tall.png
    exits 1 make -q OUT=out out/preview.png
    exits 1 make -q OUT=out out/atlases/tileset.json
}

test_the_islands_surf_moves_and_its_land_does_not() {
    cp -R "$ROOT/samples/island/." .
    tl-terrain painting.png -o map.tlm
    for time in 0 600; do
        tl-render map.tlm --time $time --region 25,27,4,1 -o surf$time.png
        tl-render map.tlm --time $time --region 24,12,16,12 -o land$time.png
    done
    exits 1 cmp surf0.png surf600.png
    cmp land0.png land600.png
    grep -qa acTL painting-to-terrain.png
    [ "$(wc -c < painting-to-terrain.png)" -lt 500000 ]
}

test_the_islands_cliffs_and_surf_come_from_its_rules() {
    cp -R "$ROOT/samples/island/." .
    tl-terrain painting.png --bare -o map.tlm
    exits 1 tl-automap map.tlm --check
    tl-automap map.tlm --in-place
    quietly tl-automap map.tlm --check
    tl-convert map.tlm --to csv --layer 1 --lossy -q > ground.csv
    equal "$(sed -n 15p ground.csv | cut -d, -f19-27)" 5,13,13,13,13,13,13,13,5
    equal "$(sed -n 2p ground.csv | cut -d, -f20-22)" 2,12,12
}

test_the_islands_hill_is_reached_only_by_its_stairs() {
    cp -R "$ROOT/samples/island/." .
    sed -i.old 's/hill + stairs/hill/' tileset.ini
    exits 2 make -s OUT=out check
    says Honey
}

test_the_hillside_grows_from_a_plain_painting() {
    cp -R "$ROOT/samples/hillside/." .
    quietly make -s OUT=out all page check
    [ ! -s stdout ]
    tl-render out/hillside.tlm -o still.png
    picture same still.png preview.png
    tl-terrain painting.png --bare | tl-render -o bare.png
    exits 1 cmp bare.png still.png
    sed -i.old 's/Jump = 3 4/Jump = 3 1/' tileloom.ini
    exits 1 tl-validate out/hillside.tlm
    says '"Coin" at 28,2'
}

test_the_dungeon_builds_and_passes_its_check_in_silence() {
    cp -R "$ROOT/samples/dungeon/." .
    quietly make -s OUT=out all page check
    [ ! -s stdout ]
    equal "$(picture size out/preview.png)" 640x384
    tl-convert out/dungeon.tlm -o map.json
    has map.json '"kind": "item", "x": 1, "y": 17, "name": "Iron key"'
}
