# shellcheck shell=bash
# The sample project, as a user would run it.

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
