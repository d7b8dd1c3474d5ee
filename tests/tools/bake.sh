# shellcheck shell=bash
# tl-bake and tl-mask.

test_one_tile_gives_a_sheet_or_a_strip() {
    picture flat black.png 8x8 00000080
    picture flat masks.png 96x8 c00000aa
    quietly tl-bake black.png --masks masks.png -o sheet.png
    equal "$(picture size sheet.png)" 128x32
    equal "$(picture pixel sheet.png 0 0)" 00000040 # (192 * 170 + 127) / 255 = 128, of alpha 128
    equal "$(picture pixel sheet.png 48 24)" 00000080
    equal "$(picture pixel sheet.png 56 24)" 00000000
    tl-bake --masks masks.png --layout strip < black.png > strip.png
    equal "$(picture size strip.png)" 96x8
    picture flat masks.png 40x8 fff
    exits 1 tl-bake black.png --masks masks.png
    says "3, 4, 12 or 16 masks"
}

test_a_style_is_the_same_by_name_as_a_sheet_and_as_a_folder() {
    picture noise tile.png 12x8 808080 1
    for style in round square rough dither; do
        quietly tl-mask --style $style --size 12x8 -o sheet.png
        quietly tl-mask --style $style --size 12x8 -o folder
        tl-bake tile.png --masks $style -o $style.png
        tl-bake tile.png --masks sheet.png | cmp - $style.png
        tl-bake tile.png --masks folder | cmp - $style.png
    done
    equal "$(cksum round.png square.png rough.png dither.png | cut -d' ' -f1 | sort -u | wc -l)" 4
    tl-mask --style rough --size 12x8 --seed 1 -o other.png
    exits 1 picture same other.png sheet.png
    exits 2 tl-mask --size 3 -o tiny.png
    exits 2 tl-mask --size 8 --depth 8 -o deep.png
    says "from 1 to 7"
}

test_rectangles_point_at_the_pictures_in_every_layout() {
    needs jq
    small_tileset
    picture noise tuft.png 8x8 ff00ff 9
    printf '[Tile moss]\nCode = 40\nImage = sand.png\nVariant = tuft.png 15%%\n' >> tileset.ini
    printf '[Tile bush]\nLayer = 3\nCode = 20\nImage = water.png\nVariant = tuft.png 15%%\n' >> tileset.ini
    for options in "" --pack "--extrude 2" "--pack --extrude 1"; do
        rm -rf out
        # shellcheck disable=SC2086 # a list of options
        quietly tl-bake -t tileset.ini $options -o out
        for name in moss bush; do
            tile=$(jq -c ".layers[].tiles[] | select(.name == \"$name\")" out/tileset.json)
            picture crop "out/$(jq -r .image <<< "$tile")" \
                "$(jq -r '.variants[0].rect | join(",")' <<< "$tile")" variant.png
            picture same variant.png tuft.png
        done
    done
    equal "$(echo out/*)" "out/tileset.json out/tileset.png"
    equal "$(jq -c '[.margin, .spacing, .layers[0].tiles[3].variants[0].share]' out/tileset.json)" "[1,2,15]"
}

test_extrusion_repeats_edges_and_keeps_hidden_colour() {
    needs convert
    picture noise tile.png 8x8 808080 1
    tl-bake tile.png --extrude 2 -o sheet.png
    equal "$(picture size sheet.png)" 192x48
    equal "$(picture pixel sheet.png 0 0)" "$(picture pixel tile.png 0 0)"
    equal "$(picture pixel sheet.png 2 11)" 00000000
    convert sheet.png -alpha off PNG24:flat.png
    equal "$(picture pixel flat.png 2 11)" "$(picture pixel tile.png 0 7)"
}

test_a_retouched_strip_is_drawn_and_gives_the_unions() {
    small_tileset
    tl-bake grass.png --layout strip -o strip.png
    picture fill strip.png 0,0,8,1 ff0000
    printf '[Tile moss]\nCode = 4\nImage = grass.png\nAtlas = strip.png\n' >> tileset.ini
    printf '4\n1\n4\n' | tl-render --from csv -o out.png
    equal "$(picture pixel out.png 3 8)" ff0000ff
    equal "$(picture pixel out.png 3 15)" "$(picture pixel grass.png 3 7)"
}

test_files_that_the_tileset_reads_are_never_overwritten() {
    small_tileset
    cp grass.png 3.png
    sed 's/grass.png/3.png/' tileset.ini > risky.ini
    exits 2 tl-bake -t risky.ini -o .
    says "3.png: error: the tileset reads this file"
    cmp 3.png grass.png
    [ ! -e 1.png ]
}

test_brushes_and_the_contact_sheet() {
    small_tileset
    quietly tl-bake --pair water,sand -o blob.png
    equal "$(picture size blob.png)" 96x32
    quietly tl-bake --pair 1,3 --layout corner16 -o corner.png
    equal "$(picture size corner.png)" 32x32
    exits 2 tl-bake --pair sand,water -o wrong.png
    says "name the lower one first"
    quietly tl-bake -t tileset.ini --contact-sheet contact.png
    equal "$(picture size contact.png)" 256x88
    tl-mask --size 8 --depth 6 -o deep.png
    printf '[TileMap]\nMasks = deep.png\n' >> tileset.ini
    exits 0 tl-bake --pair 1,3 --layout corner16 -o corner.png
    says "reach past the middle"
}

test_strips_equal_a_real_games_atlases() {
    needs_corpus
    layers=$TILELOOM_CORPUS/lyphia/layers
    quietly tl-bake -t "$layers" --layout strip -o out
    equal "$(find out -name '[0-9]*.png' | wc -l)" 24
    for strip in out/[0-9]*.png; do picture same "$strip" "$layers/layer-1/autotiles/${strip#out/}"; done
}
