# shellcheck shell=bash
# tl-init with sheets, and projects that follow their painting's size.

# Writes shore.png (water in sand, blob47) and lawn.png (grass on sand, corner16).
brushes() {
    small_tileset
    tl-bake -t tileset.ini --pair water,sand "$@" -o shore.png
    tl-bake -q -t tileset.ini --pair sand,grass --layout corner16 "$@" -o lawn.png
    rm tileset.ini
}

# blocks SIZE SHEET...: the origins and layouts that a scan finds, on one line.
blocks() {
    tl-init -q --scan --tile-size "$@" | sed -n 's/^Autotile.* @\([0-9,]* [a-z0-9]*\).*/\1/p' | paste -sd/ -
}

test_scan_prints_a_section_for_each_block() {
    brushes
    quietly tl-init --scan shore.png lawn.png ./lawn.png grass.png --tile-size 8 --guide guide.png
    equal "$(grep -E '^(\[|Code|Auto)' stdout)" "[Tile shore]
Code = 1
Autotile = shore.png @0,0 blob47
[Tile lawn]
Code = 2
Autotile = lawn.png @0,0 corner16"
    has stdout "drawn on shore.png @10,1"
    [ ! -e tileset.ini ]
    # The first block's frame, and the middle of its fill, six times enlarged.
    equal "$(picture pixel guide.png 57 240)" ffe132ff
    equal "$(picture pixel guide.png $((56 + 76 * 6)) $((56 + 20 * 6)))" "$(picture pixel shore.png 76 20)"
}

test_scan_minds_margin_and_spacing() {
    brushes --extrude 1
    mv shore.png 'my shore.png'
    quietly tl-init --scan 'my shore.png' --tile-size 8 --margin 1 --spacing 2
    equal "$(grep -A2 Sheet stdout)" $'[Sheet "my shore.png"]\nMargin = 1\nSpacing = 2'
    has stdout 'Autotile = "my shore.png" @0,0 blob47'
}

test_scan_takes_magenta_for_nothing_and_offers_frames() {
    picture flat strip.png 48x24 ff00ff
    picture fill strip.png 2,2,20,20 2050c0
    picture fill strip.png 26,2,20,20 2252c4
    quietly tl-init --scan strip.png --tile-size 8
    has stdout "Transparent = ff00ff"
    has stdout "Animation = 2 250"
    equal "$(blocks 8 strip.png)" "0,0 nine/3,0 nine"
}

test_sheet_starts_a_project_with_what_the_blocks_are_drawn_on() {
    brushes
    quietly tl-init --sheet shore.png lawn.png --tile-size 8 -o game
    equal "$(grep -E '^(\[Tile |Auto|Image|Height)' game/tileset.ini)" "[Tile shore]
Autotile = ../shore.png @0,0 blob47 against sand
Height = 20
[Tile lawn]
Autotile = ../lawn.png @0,0 corner16 against sand
Height = 30
[Tile sand]
Image = ../shore.png @10,1
Height = 10"
    equal "$(grep -c ^RGB game/tileset.ini)" 3
    has game/tileset.ini "RGB $(picture pixel game/painting.png 0 0 | cut -c-6) = sand"
    has game/tileset.ini "RGB $(picture pixel game/painting.png 15 2 | cut -c-6) = lawn"
}

test_wrong_calls_and_empty_sheets_say_what_to_do() {
    brushes
    exits 2 tl-init --scan shore.png
    says "--tile-size"
    exits 2 tl-init --scan shore.png --tile-size 3
    says "from 4 to 1024"
    exits 2 tl-init water.png --guide guide.png
    says "add --scan or --sheet"
    exits 2 tl-init --scan shore.png --tile-size 8 --guide shore.png
    exits 0 tl-init --scan grass.png --tile-size 8
    says "grass.png: warning: no autotile block was found"
    exits 1 tl-init --sheet grass.png --tile-size 8
    says "check --tile-size"
    picture flat huge.png 2052x2048 000
    exits 1 tl-init --scan huge.png --tile-size 4
    says "513x512 tiles are past the limit"
    [ ! -e tileset.ini ]
}

test_a_block_is_not_taken_for_a_texture() {
    brushes
    exits 1 tl-init water.png lawn.png
    says "lawn.png: error: this is no texture, but has an autotile block (corner16); add --sheet --tile-size 8"
    picture flat framed.png 48x48 403020
    picture fill framed.png 3,3,42,42 a08060
    exits 0 tl-init framed.png
    says "warning: this may be an autotile block (nine)"
}

test_scan_finds_the_blocks_of_real_packs_and_no_houses_or_trees() {
    needs_corpus
    cd "$TILELOOM_CORPUS/packs" || return
    equal "$(blocks 16 ninja/TilesetWater.png | sed 's/ blob11x5//g')" 0,0/13,0/0,6/13,6/0,12
    equal "$(blocks 16 ninja/TilesetFloor.png | sed 's/ blob11x5//g')" 0,0/11,0/0,7/11,7/0,14/11,14/0,21/11,21
    equal "$(blocks 32 lpc/terrain.png | sed 's/ lpc//g')" "0,0/3,0/6,0 kit1/9,0 edges1/12,0/0,6/3,6/6,6/0,12 nine"
    equal "$(blocks 16 dualgrid/*.png)" "0,0 corner16/0,0 corner16/0,0 corner16"
    equal "$(blocks 32 wang/wangblob.png)" "0,0 blob7x7"
    equal "$(blocks 16 ninja/Tileset{House,Nature,FloorDetail}.png)" \
        "8,4 kit1/8,6 kit1/8,8 kit1/10,15 nine/10,19 nine" # fences, and two bridges that stretch
    equal "$(tl-init --scan --tile-size 16 ninja/TilesetHouse.png | sed -n 's/^Row = //p' | xargs)" \
        "ES SW E NS NES ESW 0 NE NW W EW NEW NSW NESW"
}

test_scan_works_out_the_grounds_of_a_real_side_view_pack() {
    needs_corpus
    cp "$TILELOOM_CORPUS/packs/kenney/tiles_packed.png" .
    quietly tl-init --sheet tiles_packed.png --tile-size 18
    equal "$(blocks 18 tiles_packed.png)" "0,0 edges1/0,0 edges2/0,0 edges3/16,0 edges4"
    equal "$(grep -A8 'Layout edges3' tileset.ini | sed -n 's/^Row = //p' | tr -d - | xargs)" \
        "0 4 68 64 247 223 16 28 124 112 253 127 17 31 255 241 1 7 199 193"
    equal "$(grep -c 'Layer = 2' tileset.ini)" 0
    quietly make -s check
}

# A square of grass in an outline, a hole in it to the right, and a plain blue tile below that.
test_a_block_in_an_order_of_its_own_starts_a_project_with_a_backdrop() {
    picture flat sheet.png 96x48 00000000
    picture fill sheet.png 1,1,46,46 302010
    picture fill sheet.png 3,3,42,42 40a030
    picture fill sheet.png 64,0,32,32 40a030
    picture fill sheet.png 77,13,6,6 302010
    picture fill sheet.png 80,32,16,16 3060d0
    quietly tl-init --sheet sheet.png --tile-size 16
    equal "$(grep -E '^(Row|Auto|Image)' tileset.ini | tr -s ' ')" "Row = 28 124 112 - 247 223
Row = 31 255 241 - 253 127
Row = 7 199 193 - - -
Autotile = sheet.png @0,0 edges1
Image = sheet.png @5,2"
    quietly make -s check
    equal "$(picture pixel build/preview.png 0 0)" 3060d0ff
    equal "$(picture pixel build/preview.png 56 17)" 302010ff
}

test_a_deep_rim_with_inner_corners_gets_a_layout_of_corners() {
    picture flat sheet.png 80x48 d0c080
    picture fill sheet.png 8,8,32,32 2050c0
    picture fill sheet.png 48,0,32,32 2050c0
    picture fill sheet.png 56,8,16,16 d0c080
    equal "$(tl-init --scan sheet.png --tile-size 16 | grep -E '^(Row|Corners)' | xargs)" \
        "Corners = yes Row = 8 12 4 7 11 Row = 10 15 5 13 14 Row = 2 3 1 - -"
}

# rows SHEET: the rows of the layouts that a scan works out, on one line.
rows() {
    tl-init --scan "$1" --tile-size 16 | sed -n 's/^Row = //p' | tr -s ' ' | paste -sd/ -
}

# plate X,Y,W,H...: in sheet.png, these rectangles as one patch of grass in an outline.
plate() {
    local x y w h
    for r; do picture fill sheet.png "$r" 302010; done
    for r; do
        IFS=, read -r x y w h <<< "$r"
        picture fill sheet.png $((x + 3)),$((y + 3)),$((w - 6)),$((h - 6)) 40a030
    done
}

test_a_block_may_be_drawn_large_or_as_a_ring() {
    picture flat sheet.png 112x64 00000000
    plate 0,0,80,64
    equal "$(rows sheet.png)" "28 124 - - 112/31 255 - - 241/- - - - -/7 199 - - 193"
    picture fill sheet.png 16,16,48,32 00000000
    picture fill sheet.png 96,0,16,16 40a030
    equal "$(rows sheet.png)" \
        "28 124 - - 112 - 255/31 - - - 241 - -/- - - - - - -/7 199 - - 193 - -"
    quietly tl-init --sheet sheet.png --tile-size 16
    quietly make -s check
}

test_a_block_may_have_blank_tiles_between_its_own() {
    picture flat sheet.png 80x80 00000000
    plate 0,0,80,80
    for at in 16 48; do
        picture fill sheet.png $at,0,16,80 00000000
        picture fill sheet.png 0,$at,80,16 00000000
    done
    equal "$(rows sheet.png)" "28 - 124 - 112/- - - - -/31 - 255 - 241/- - - - -/7 - 199 - 193"
}

test_crosses_give_inner_corners_and_strips() {
    picture flat sheet.png 176x80 00000000
    plate 16,0,48,80 0,16,80,48 128,0,16,80 96,32,80,16
    local found
    found=$(rows sheet.png | tr / ' ')
    equal "$(tr ' ' '\n' <<< "$found" | grep -v - | sort -n | xargs)" \
        "1 4 7 16 17 28 31 64 68 85 112 124 127 193 199 223 241 247 253 255"
    equal "$(rows sheet.png | cut -d/ -f2 | cut -d' ' -f2,4)" "127 253"
}

test_an_outline_has_a_clear_fill_and_a_pen_is_a_kit() {
    picture flat sheet.png 48x48 ffffff
    picture fill sheet.png 2,2,44,44 00000000
    equal "$(blocks 16 sheet.png)" "0,0 nine"
    picture flat sheet.png 48x48 00000000
    picture fill sheet.png 6,6,36,36 a07040
    picture fill sheet.png 10,10,28,28 00000000
    for at in 0,6 0,38 32,6 32,38; do picture fill sheet.png $at,16,4 e0d090; done
    equal "$(rows sheet.png)" "ES EW SW/NS - -/NE - NW"
}

test_bricks_in_a_frame_of_their_own_colours_are_a_block() {
    picture flat sheet.png 48x48 b08060
    for y in $(seq 3 4 47); do
        picture fill sheet.png 0,"$y",48,1 403030
        for x in $(seq $((y % 8)) 8 47); do picture fill sheet.png "$x",$((y - 3)),1,3 403030; done
    done
    exits 0 tl-init --scan sheet.png --tile-size 16
    says "no autotile block was found"
    for side in 0,0,48,4 0,44,48,4 0,0,4,48 44,0,4,48; do picture fill sheet.png $side 403030; done
    for side in 0,0,48,3 0,45,48,3 0,0,3,48 45,0,3,48; do picture fill sheet.png $side b08060; done
    equal "$(blocks 16 sheet.png)" "0,0 nine"
}

test_the_inner_corners_of_a_ledge_may_lie_in_a_row() {
    picture flat sheet.png 112x48 40a030
    picture fill sheet.png 4,4,40,40 805030
    picture fill sheet.png 8,8,32,32 40a030
    for part in 52,0,4,8 48,4,8,4 72,0,4,8 72,4,8,4 84,8,4,8 80,8,8,4 104,8,4,8 104,8,8,4; do
        picture fill sheet.png $part 805030
    done
    equal "$(rows sheet.png | cut -d/ -f1)" "8 12 4 14 13 11 7"
}

test_an_rpg_maker_sheet_has_its_plain_blocks_too() {
    picture flat sheet.png 64x96 40a030
    for y in 0 24 48 72; do
        for x in 16 32 48; do
            picture fill sheet.png $((x + 8)),$y,8,8 d0c080
            for corner in 8,0 14,0 8,6 14,6; do
                picture fill sheet.png $((x + ${corner%,*})),$((y + ${corner#*,})),2,2 40a030
            done
            picture fill sheet.png $((x + 2)),$((y + 10)),12,12 d0c080
        done
    done
    equal "$(blocks 8 sheet.png | tr / '\n' | grep -c ' a2$')" 16
    quietly tl-init --sheet sheet.png --tile-size 8
    quietly make -s check
}

test_real_packs_start_projects_that_pass_their_check() {
    needs_corpus
    cp "$TILELOOM_CORPUS"/packs/ninja/Tileset{Water,House}.png "$TILELOOM_CORPUS/packs/lpc/terrain.png" .
    quietly tl-init --sheet Tileset*.png --tile-size 16 -o ninja
    has ninja/tileset.ini "Image = ../TilesetWater.png @0,5"
    has ninja/tileset.ini "= grass + fence3"
    quietly tl-init --sheet terrain.png --tile-size 32 -o lpc
    for project in ninja lpc; do quietly make -s -C $project check; done
}

test_a_kit_alone_starts_a_project() {
    cp "$ROOT/samples/island/objects/fence.png" .
    quietly tl-init --sheet fence.png --tile-size 16
    has tileset.ini "= ground + fence"
    quietly make -s
    equal "$(picture pixel build/preview.png 24 20)" "$(picture pixel fence.png 24 4)"
}

# pond FILE X,Y OUTSIDE RIM FILL: a square of 3x3 tiles of 16 pixels.
pond() {
    local x=${2%,*} y=${2#*,}
    picture fill "$1" "$x,$y,48,48" "$3"
    picture fill "$1" $((x + 2)),$((y + 2)),44,44 "$4"
    picture fill "$1" $((x + 5)),$((y + 5)),38,38 "$5"
}

sections() {
    grep -E '^(\[Tile |Auto|Image|;   Anim)' "$1" | sed 's/.*= //;s/sheet.png //' | paste -sd/ -
}

test_sheets_without_a_plain_tile_get_a_ground_made() {
    picture flat sheet.png 48x48 00000000
    pond sheet.png 0,0 00000000 302010 a07040
    mkdir taken
    echo mine > taken/plain-ground.png
    exits 2 tl-init --sheet sheet.png --tile-size 16 -o taken
    equal "$(ls taken)" plain-ground.png
    quietly tl-init --sheet sheet.png --tile-size 16 -o game
    has game/tileset.ini "so this one was made"
    quietly make -s -C game check
    equal "$(picture pixel game/build/preview.png 0 0)" "$(picture pixel game/plain-ground.png 15 15)"
}

test_a_rim_in_one_shade_of_a_mottled_ground_is_drawn_on_it() {
    picture flat sheet.png 80x48 00000000
    pond sheet.png 0,0 68b040 302010 e0c070
    picture fill sheet.png 64,0,16,16 50a028
    picture fill sheet.png 64,4,16,4 68b040
    quietly tl-init --sheet sheet.png --tile-size 16
    equal "$(sections tileset.ini)" "[Tile sand]/@0,0 nine against grass/[Tile grass]/@4,0"
}

test_blocks_lie_on_the_ground_of_most_and_not_on_its_ledge() {
    picture flat sheet.png 320x48 00000000
    pond sheet.png 0,0 2050c0 302010 808080
    pond sheet.png 64,0 e0c070 302010 e0c070
    pond sheet.png 128,0 e0c070 302010 702090
    pond sheet.png 192,0 00000000 302010 805030
    picture fill sheet.png 304,0,16,16 2050c0
    quietly tl-init --sheet sheet.png --tile-size 16
    has tileset.ini "[Tile ledge]"
    has tileset.ini "@4,0 nine against sand"
    has tileset.ini "@8,0 nine against sand"
    quietly make -s check
    equal "$(picture pixel build/preview.png 383 287)" e0c070ff
}

test_frames_may_run_down_and_must_have_one_outline() {
    picture flat sheet.png 160x144 00000000
    for frame in 0 1 2; do
        pond sheet.png 0,$((48 * frame)) 00000000 "30$((2 + frame))010" 2050c0
    done
    picture fill sheet.png 66,10,44,28 805030
    picture fill sheet.png 122,2,28,44 805030
    quietly tl-init --sheet sheet.png --tile-size 16
    equal "$(sections tileset.ini | sed 's/\[Tile [a-z0-9]*\].//g')" \
        "@0,0 nine/3 250 step 0,3/@4,0 nine/@7,0 nine/plain-ground.png"
    sed -i.old 's/^;   Animation/Animation/' tileset.ini
    quietly make -s check
}

test_cells_have_exactly_their_pixels() {
    picture flat painting.png 10x5 000
    picture fill painting.png 4,0,3,3 fff
    picture fill painting.png 8,4,2,1 fff
    printf '[AutoTerrain]\nR0 = 1\nR255 = 2\n' > rules.ini
    equal "$(tl-terrain painting.png -r rules.ini --cell 4 --to csv | xargs)" "1,2,1 1,1,2"
    equal "$(tl-terrain painting.png -r rules.ini --cell 99 --to csv | xargs)" 1
    exits 2 tl-terrain painting.png -r rules.ini --cell 4 --size 3x2
    tl-terrain painting.png -r rules.ini -o map.tlm
    exits 1 tl-terrain painting.png -r rules.ini --cell 4 --onto map.tlm
    says "10x5 cells, not 3x2; drop --cell"
}

test_a_widened_painting_widens_the_map() {
    small_tileset
    picture flat map.png 256x8 2050c0
    quietly tl-init water.png sand.png --painting map.png -o game
    equal "$(cat game/.gitignore)" /build/
    has game/build.cmd 'tl-terrain "../map.png" --cell'
    picture flat map.png 300x8 2050c0
    quietly make -s -C game
    equal "$(picture size game/build/preview.png)" 1200x32
    mkdir other
    echo mine > other/.gitignore
    quietly tl-init water.png -o other
    equal "$(cat other/.gitignore)" mine
}

test_scan_finds_blocks_whose_far_bank_is_deeper() {
    tl-init --scan "$ROOT/samples/dungeon/sheet.png" --tile-size 16 > found
    equal "$(grep -c '@[0-9]*,4 a2' found)" 8
    equal "$(grep -c '^Autotile' found)" 10
}
