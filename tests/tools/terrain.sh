# shellcheck shell=bash
# tl-terrain and tl-init.

rules() {
    printf '%s\n' '[AutoTerrain]' "$@" > rules.ini
}

# layer N OPTION...: that layer of painting.png's map, its rows joined by slashes.
layer() {
    tl-terrain painting.png -r rules.ini --to csv --layer "$@" | tr -d , | paste -sd/ -
}

test_stray_colours_warn_or_fail_with_a_rule_to_paste() {
    picture flat painting.png 4x4 000
    picture fill painting.png 3,1,1,1 3366cc
    rules 'R0 = 7' '#3366cc = 8'
    exits 0 tl-terrain painting.png -r rules.ini --size 2x2
    says "painting.png: warning: 1 pixel, the first at 3,1, matches no rule"
    exits 1 tl-terrain painting.png -r rules.ini --show-unmatched strays.png -o map.tlm
    says "RGB 3366cc = 7 ; red 51, 1 pixel, first at 3,1"
    [ ! -e map.tlm ]
    equal "$(picture pixel strays.png 3 1)" ff00ffff
    tail -n 1 stderr >> rules.ini
    quietly tl-terrain painting.png -r rules.ini
    quietly tl-terrain --colors painting.png
    equal "$(tr -s ' ' < stdout)" $'RGB 000000 15 pixels, first at 0,0\nRGB 3366cc 1 pixel, first at 3,1'
}

test_rules_may_repeat_but_not_disagree() {
    picture flat painting.png 1x1 000
    rules 'R0 = 7' 'r0 = 7'
    equal "$(layer 1)" 7
    rules 'R0 = 7' 'R0 = 8'
    exits 1 tl-terrain painting.png -r rules.ini
    says "on line 3 disagrees with R0 = 7 on line 2"
    rules 'R0 = gras'
    exits 1 tl-terrain painting.png -r rules.ini
    says "a tileset with -t"
    small_tileset
    exits 1 tl-terrain painting.png -r rules.ini
    says "did you mean grass?"
}

test_priority_wins_a_cell_and_leaves_the_losers_objects_out() {
    small_tileset
    picture flat painting.png 8x4 000
    picture fill painting.png 0,0,1,1 fff
    rules 'R0 = grass + rock' 'R255 = sand'
    equal "$(layer 1 --size 2x1) $(layer 2 --size 2x1)" "33 11"
    echo 'Priority = sand, grass' >> rules.ini
    equal "$(layer 1 --size 2x1) $(layer 2 --size 2x1)" "23 01"
}

test_large_pictures_are_placed_whole_in_reading_order() {
    small_tileset
    picture flat painting.png 2x5 000
    picture fill painting.png 1,0,1,2 fff
    rules 'R0 = grass + tree' 'R255 = grass'
    equal "$(layer 2)" 20/32/23/32/03
}

test_a_certain_picture_goes_before_any_that_is_scattered() {
    small_tileset
    picture flat painting.png 3x6 000
    picture fill painting.png 1,2,1,1 fff
    rules 'R0 = grass + rock 99%' 'R255 = grass + tree'
    equal "$(layer 2)" 111/121/131/111/111/111
    tl-terrain painting.png -r rules.ini -o once.tlm
    tl-terrain painting.png -r rules.ini --onto once.tlm | cmp - once.tlm
}

test_a_patch_without_its_picture_is_an_error() {
    small_tileset
    picture flat painting.png 3x3 000
    picture fill painting.png 1,2,1,1 fff
    rules 'R0 = grass + rock' 'R255 = grass + tree'
    exits 1 tl-terrain painting.png -r rules.ini -o map.tlm
    says "the patch at cell 1,2 gets no picture from R255 = grass + tree (rules.ini:3), since other"
    [ ! -e map.tlm ]
    picture fill painting.png 2,0,1,1 fff
    rules 'R0 = grass' 'R255 = grass + tree'
    exits 1 tl-terrain painting.png -r rules.ini
    says "cell 2,0"
    says "it would leave the map"
}

test_a_scattered_picture_keeps_to_its_ground() {
    small_tileset
    picture flat painting.png 2x5 000
    picture fill painting.png 0,0,2,1 fff
    rules 'R0 = grass + tree 99%' 'R255 = sand'
    equal "$(layer 2)" 00/22/33/22/33
    rules 'R0 = grass 50% + water + tree 99%' 'R255 = sand'
    equal "$(layer 2)" 00/22/33/22/33
}

test_each_patch_makes_its_objects_once() {
    picture flat painting.png 16x8 000
    picture fill painting.png 0,0,3,3 0ff
    picture fill painting.png 13,6,1,1 f00
    rules 'R0 = 1' 'RGB 00ffff = 1 + @start' 'R255 = 2 + @item "Key; A + B" + @label Far shore'
    tl-terrain painting.png -r rules.ini -o map.json
    has map.json '"kind": "start", "x": 1, "y": 1'
    tl-terrain painting.png -r rules.ini --onto map.json --to json | cmp - map.json
    tl-terrain painting.png -r rules.ini --cell 4 -o map.json
    has map.json '"kind": "item", "x": 3, "y": 1, "name": "Key; A + B"'
    has map.json '"name": "Far shore"'
    for wrong in '@item 30%' '@' '@"Key"' '@item "Key'; do
        rules "R0 = 1 + $wrong"
        exits 1 tl-terrain painting.png -r rules.ini
        says rules.ini:2
    done
    rules 'R0 = 1 + @start' 'R0 = 1 + @item'
    exits 1 tl-terrain painting.png -r rules.ini
    says disagrees
}

test_each_makes_an_object_for_every_cell_with_its_properties() {
    needs jq
    picture flat painting.png 8x2 000
    picture fill painting.png 0,0,4,2 fff
    picture fill painting.png 7,1,1,1 800000
    rules 'R0 = 1' 'R255 = 1 + @item "Coin" each value=5 say="a + b" rare=true + @label Far shore size=1.5' \
        'R128 = 1 + @item Coin each value=50'
    objects() {
        tl-terrain painting.png -r rules.ini --to json "$@" | jq -c "[.objects[] | $filter]"
    }
    local filter='[.name, .x, .properties]'
    equal "$(objects --cell 2)" '[["Coin",0,{"rare":true,"say":"a + b","value":5}],["Coin",1,{"rare":true,"say":"a + b","value":5}],["Far shore",0,{"size":1.5}],["Coin",3,{"value":50}]]'
    filter='select(.name == "Coin") | 1'
    equal "$(objects | jq length) $(objects --size 16x4 | jq length)" '9 36'
    tl-terrain painting.png -r rules.ini -o map.json
    tl-terrain painting.png -r rules.ini --onto map.json --to json | cmp - map.json
    for wrong in 'each value' 'each value=' 'a=1 a=2' 'a="b'; do
        rules "R0 = 1 + @item Coin $wrong"
        exits 1 tl-terrain painting.png -r rules.ini
        says rules.ini:2
    done
}

test_onto_keeps_the_rest_of_the_map() {
    echo '{"width": 3, "height": 1, "layers": [{"rows": [[1, 2, 3]]}, {"rows": [[4, 5, 6]]}],
        "objects": [{"kind": "start", "x": 1, "y": 0}]}' > base.json
    picture flat painting.png 6x2 transparent
    equal "$(rules 'R0 = 9' && layer 1 --fill 8 --size 3x1)" 888
    picture fill painting.png 0,0,2,2 000
    printf '[AutoTerrain 2]\nR0 = 0\n' >> rules.ini
    equal "$(layer 1 --onto base.json) $(layer 2 --onto base.json)" "923 056"
    tl-terrain painting.png -r rules.ini --onto base.json -o base.json
    has base.json '"start"'
    exits 1 tl-terrain painting.png -r rules.ini --onto base.json --size 9x9
}

test_codes_go_up_to_65535() {
    picture flat painting.png 3x1 000
    picture fill painting.png 0,0,1,1 fff
    rules 'R0 = 300' 'R255 = 65535'
    equal "$(tl-terrain painting.png -r rules.ini --to csv | xargs)" 65535,300,300
    equal "$(layer 1 --size 1x1)" 300
    echo 'Priority = 65535' >> rules.ini
    equal "$(layer 1 --size 1x1)" 65535
    rules 'R0 = 65536'
    exits 1 tl-terrain painting.png -r rules.ini
    says "from 0 to 65535"
}

test_onto_a_map_with_its_own_art_paints_its_tiles() {
    picture flat sheet.png 8x4 f00
    picture fill sheet.png 4,0,4,4 00f
    echo '<map orientation="orthogonal" width="2" height="1" tilewidth="4" tileheight="4">
        <tileset firstgid="1" name="s" tilewidth="4" tileheight="4" tilecount="2" columns="2">
        <image source="sheet.png" width="8" height="4"/></tileset>
        <layer name="l" width="2" height="1"><data encoding="csv">2147483649,1</data></layer></map>' > map.tmx
    picture flat painting.png 2x1 transparent
    picture fill painting.png 1,0,1,1 000
    rules 'R0 = 2 + @start'
    quietly tl-terrain painting.png -r rules.ini --onto map.tmx -o map.tmx
    has map.tmx 2147483649,2
    has map.tmx '"start"'
    rules 'R0 = 3'
    exits 1 tl-terrain painting.png -r rules.ini --onto map.tmx
    says "no tile for the code 3"
}

test_a_tint_multiplies_what_is_drawn() {
    small_tileset
    picture flat grass.png 8x8 c8c8c8
    picture flat painting.png 2x1 000
    picture flat light.png 4x3 transparent
    picture fill light.png 0,0,1,3 00ff00
    rules 'R0 = grass'
    tl-terrain painting.png -r rules.ini --tint light.png | tl-render -o lit.png
    equal "$(picture pixel lit.png 4 4) $(picture pixel lit.png 12 4)" "64c864ff c8c8c8ff"
    exits 2 tl-terrain painting.png -r rules.ini --tint light.png -o light.png
}

test_every_form_of_a_painting_gives_one_map() {
    needs convert
    picture flat painting.png 9x9 404040
    picture fill painting.png 2,3,4,5 c8c8c8
    rules 'R64 = 1' 'RGB c8c8c8 = 2'
    tl-terrain painting.png -r rules.ini -o clean.tlm
    for form in PNG8: PNG24: PNG48: PNG64: "-define png:color-type=0 " "-interlace PNG " \
        "-define png:color-type=4 -define png:bit-depth=16 " "-set gamma 0.7 -define png:include-chunk=gAMA "; do
        # shellcheck disable=SC2086 # options, and then the name
        convert painting.png ${form}form.png
        tl-terrain form.png -r rules.ini | cmp - clean.tlm
    done
}

test_a_real_painting_gives_the_known_map() {
    needs_corpus
    game=$TILELOOM_CORPUS/lyphia
    set -- "$game/maps/lyphia-template.png" -r "$game/maps/lyphia.ini" --fill 1
    equal "$(tl-terrain "$@" --size 500x500 --to raw | sha256sum)" \
        "c19baaef0a81ab789f73309ce278f7775f287b4527a376f9810269808a97f2bd  -"
    exits 1 tl-terrain "$@"
    for red in 96 100 106 109; do says "red $red,"; done
    tl-terrain "$@" --size 50x50 | tl-render -t "$game/layers" > piped.png
    equal "$(picture size piped.png)" 1600x1600
}

test_init_and_make_give_a_preview() {
    small_tileset
    rm tileset.ini
    # shellcheck disable=SC2016 # neither make nor the shell may expand this
    painting='my $(map)'\''s #1.png'
    picture flat "$painting" 6x4 2244bb
    picture fill "$painting" 1,1,3,2 33aa33
    mv grass.png 'tall; grass.png'
    quietly tl-init water.png sand.png 'tall; grass.png' --painting "$painting" -o game
    has game/tileset.ini "RGB 2244bb = water"
    has game/tileset.ini "RGB 33aa33 = tall__grass"
    quietly make -s -C game check
    make -q -C game
    equal "$(picture size game/build/preview.png)" 48x32
    equal "$(picture pixel game/build/preview.png 20 12)" "$(picture pixel 'tall; grass.png' 4 4)"
}

test_init_draws_a_first_painting_and_overwrites_nothing() {
    small_tileset
    cp tileset.ini mine.ini
    exits 2 tl-init water.png sand.png
    says "tileset.ini: error: this exists already"
    cmp tileset.ini mine.ini
    [ ! -e Makefile ]
    rm tileset.ini
    exits 1 tl-init water.png tree.png
    says "give all textures one size"
    quietly tl-init water.png sand.png grass.png
    quietly make -s
    equal "$(tl-convert build/map.tlm --to csv | tr , '\n' | sort -u | xargs)" "1 2 3"
}

test_init_takes_a_soft_edge_for_no_third_terrain() {
    needs convert
    small_tileset
    rm tileset.ini
    picture noise stone.png 8x8 888888 4
    convert -size 240x120 'xc:#2a60d0' -fill '#e8d890' -draw 'rectangle 80,0 239,119' \
        -fill '#888888' -draw 'rectangle 180,0 239,119' -blur 0x6 map.png
    quietly tl-init water.png sand.png stone.png --painting map.png
    equal "$(tl-terrain map.png --size 120x1 --to csv | tr , '\n' | uniq | xargs)" "1 2 3"
}
