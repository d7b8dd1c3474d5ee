# shellcheck shell=bash
# tl-pack, and the options of tl-convert that share its steps.

# shellcheck source=tests/pack_fixture.sh
. "$ROOT/tests/pack_fixture.sh"

pack() {
    quietly tl-pack maps/town.tmx maps/caves/deep.tmx "$@"
}

findings() {
    tl-validate "$@" --format json | jq -c '[.findings[] | [.rule, .cells]]'
}

test_a_pack_stands_alone_and_draws_the_same() {
    pack_game
    for options in "" "--to tmj" "--to tlm" "--per-map" "--flatten" "--keep-ids" "--extrude 0" "--max-size 26"; do
        rm -rf out moved
        [ "$options" != "--max-size 26" ] || options="$options --to tmj --whole-tiles"
        # shellcheck disable=SC2086 # a list of words
        pack $options --out-dir out
        mv out moved
        mv art elsewhere
        tl-render -q moved/town.t* -o alone.png
        mv elsewhere art
        same_picture maps/town.tmx moved/town.t*
        same_picture maps/caves/deep.tmx moved/caves/deep.t*
        for map in maps/town.tmx moved/town.t*; do tl-render -q "$map" --show collision -o "walls-${map%%/*}.png"; done
        picture same walls-maps.png walls-moved.png
    done
}

test_tiled_draws_a_pack_the_same() {
    needs tmxrasterizer
    pack_game
    sed -i.old '/template=/s/<object id="1"[^>]*>//' maps/town.tmx # which Tiled 1.8's rasterizer does not read
    tmxrasterizer maps/town.tmx before.png
    for format in tmx tmj; do
        pack --to $format --flatten --out-dir $format
        tmxrasterizer $format/town.$format after.png
        picture same before.png after.png
    done
}

test_atlases_hold_what_is_used_and_equal_tiles_once() {
    needs jq
    pack_game
    pack --to tmj --whole-tiles --out-dir out
    equal "$(cd out && echo atlases/* pictures/*)" "atlases/12x10.png atlases/16x24.png atlases/8x8.png pictures/sky.png"
    jq -c '.groups[0].tilesets[] | select(.name == "ground") | .tiles' out/remap.json > tiles
    equal "$(jq -c 'keys | map(tonumber) | sort' tiles)" '[0,1,2,3,4,5,6,7,9,10,13]'
    equal "$(jq -c '[.["1"] == .["2"], .["1"] == .["3"]]' tiles)" '[true,false]'
    equal "$(picture size out/atlases/8x8.png)" 20x50
    # The first of the ground's cells is where remap.json says.
    equal "$(jq '.layers[1].data[0] - (.tilesets[] | select(.name == "8x8") | .firstgid)' out/town.tmj)" "$(jq '.["0"][1]' tiles)"
    equal "$(jq -c '[.tilesets[].name]' out/caves/deep.tmj)" '["8x8"]'
}

test_a_tiles_border_is_repeated() {
    pack_game
    tmx '<tileset firstgid="1" source="../art/ground.tsx"/>' "$(layer Ground 1,0,0,0,0,0,0,0,0,0,0,0)" > maps/one.tmx
    quietly tl-pack maps/one.tmx --extrude 2 --out-dir out
    equal "$(picture size out/atlases/8x8.png)" 12x12
    equal "$(picture pixel out/atlases/8x8.png 0 0) $(picture pixel out/atlases/8x8.png 11 5)" \
        "$(picture pixel art/ground.png 0 0) $(picture pixel art/ground.png 7 3)"
}

test_what_loaders_stumble_on_is_resolved() {
    needs jq
    pack_game
    echo '{"propertyTypes": [{"id": 1, "name": "start", "type": "class", "useAs": ["object"],
        "members": [{"name": "lives", "type": "int", "value": 3}]}]}' > game.tiled-project
    pack --to tmj --out-dir out
    equal "$(jq -c '[.layers[].objects[]? | [.name, .type, .gid > 0, (.properties // [] | map(.name))]]' out/town.tmj)" \
        '[["Coin","item",true,["shiny","worth"]],["","",true,[]],["","start",false,["lives","next","script"]]]'
    for word in template source wangsets probability locked transparentcolor tileoffset ' "' ', '; do
        lacks out/town.tmj "$word"
    done
    equal "$(jq -c '[.layers[].objects[]?.properties[]? | select(.type == "file") | .value]' out/town.tmj)" \
        '["caves/deep.tmj","files/bell.lua"]'
    cmp scripts/bell.lua out/files/bell.lua
    equal "$(findings out/town.tmj)" "$(findings maps/town.tmx)"
}

test_a_hidden_file_does_not_go_along() {
    pack_game
    echo secret > .env
    sed -i.old 's|../scripts/bell.lua|../.env|' maps/town.tmx
    exits 0 tl-pack maps/town.tmx --out-dir out
    says 'hidden file'
    says 'deep.tmx, which is not among those that are packed'
    exits 1 grep -r secret out
}

test_tall_tiles_are_cut_only_on_the_way_to_tmj() {
    needs jq
    pack_game
    local names='[.layers[] | select(.type == "tilelayer") | .name]'
    pack --to tmj --out-dir cut
    equal "$(jq -c "$names" cut/town.tmj)" \
        '["Ground","Under Trees 1","Trees","Trees overhang 1","Trees overhang 2","Secret"]'
    pack --to tmj --whole-tiles --out-dir whole
    quietly tl-pack whole/town.tmj whole/caves/deep.tmj --out-dir again
    equal "$(jq -c "$names" again/town.tmj)" '["Ground","Trees","Secret"]'
}

test_cut_tiles_keep_their_order_offsets_and_frames() {
    pack_game
    for order in right-down right-up left-down left-up; do
        tmx '<tileset firstgid="1" name="odd" tilewidth="11" tileheight="13"><tileoffset x="-3" y="2"/>' \
            '<image source="../art/ground.png"/><tile id="0"><animation><frame tileid="1" duration="100"/>' \
            '<frame tileid="2" duration="100"/></animation></tile></tileset>' \
            "$(layer Odd 1,2,3,4,536870913,1610612738,2684354563,3758096388,4,0,1073741825,2147483650 'opacity="0.5"')" |
            sed "1s/>/ renderorder=\"$order\">/" > maps/odd.tmx
        quietly tl-pack maps/odd.tmx --to tmj --out-dir out
        same_picture maps/odd.tmx out/odd.tmj
        lacks out/odd.tmj tileoffset
    done
}

test_frames_stay_with_their_tile() {
    needs jq
    pack_game
    tmx '<tileset firstgid="1" name="old" tilewidth="8" tileheight="8"><image source="../art/ground.png"/><tile id="15"><properties>' \
        '<property name="animation-frame0" value="0"/><property name="animation-delay0" value="10"/>' \
        '<property name="animation-frame1" value="9"/><property name="animation-delay1" value="10"/></properties></tile></tileset>' \
        '<tileset firstgid="17" name="uneven" tilewidth="12" tileheight="10"><tile id="0"><image source="../art/sign.png"/>' \
        '<animation><frame tileid="0" duration="100"/><frame tileid="1" duration="100"/></animation></tile>' \
        '<tile id="1"><image source="../art/spare.png"/></tile></tileset>' \
        "$(layer Ground 1,5,6,7,8,10,11,16,17,18,0,0)" > maps/moving.tmx
    quietly tl-pack maps/moving.tmx --max-size 20 --to tmj --whole-tiles --out-dir out
    same_picture maps/moving.tmx out/moving.tmj
    equal "$(jq '.tilesets[].tiles[]? | select(.properties) | [.animation[].tileid | tostring] ==
        [.properties[] | select(.name | startswith("animation-frame")) | .value]' out/moving.tmj)" true
    exits 1 tl-pack maps/moving.tmx --max-size 14 --out-dir small
    says 'and its frames are 3 tiles, which must share an atlas, but only 1 fit one; raise --max-size'
}

test_keep_adds_tiles() {
    needs jq
    pack_game
    pack --keep 'property placeable' --keep 'tile ground:14-15' --to tmj --out-dir out
    equal "$(jq -c '.groups[0].tilesets[] | select(.name == "ground") | .tiles | [has("11", "12", "14", "15")]' out/remap.json)" \
        '[false,true,true,true]'
    has out/caves/deep.tmj placeable
    exits 1 tl-pack maps/caves/deep.tmx --keep 'property plaecable' --out-dir out
    says '--keep "property plaecable" picks no tile'
}

test_keep_ids_only_extrudes() {
    needs jq
    pack_game
    pack --keep-ids --to tmj --out-dir out
    local gids='[.layers[].data // empty, .tilesets[].firstgid]'
    equal "$(jq -c "$gids" out/town.tmj)" "$(tl-convert maps/town.tmx --to tmj | jq -c "$gids")"
    equal "$(picture size out/atlases/ground.png)" 40x40
    quietly tl-pack art/ground.tsx --keep-ids --out-dir lone
    cmp out/atlases/ground.png lone/atlases/ground.png
    has lone/ground.tsx 'spacing="2" margin="1" tilecount="16" columns="4"'
    exits 2 tl-pack art/ground.tsx --out-dir lone
    says '--keep-ids'
    exits 1 tl-pack art/ground.tsx --keep-ids --max-size 39 --out-dir lone
    says 'the 16 tiles of "ground" do not fit a picture of 39x39'
}

test_flatten_merges_only_mere_pictures() {
    needs jq
    pack_game
    picture fill art/ground.png 24,24,8,8 ff000080
    local none=0,0,0,0,0,0,0,0,0,0
    tmx '<tileset firstgid="1" source="../art/ground.tsx"/>' \
        "$(layer A 1,1,1,1,1,1,1,1,1,1,1,1)" "$(layer B "9,2147483657,$none")" "$(layer C "$none,10,0")" \
        "$(layer Water "5,0,$none")" "$(layer Walls "$none,0,4")" "$(layer Roof "0,0,$none")" \
        "$(layer Collision "0,9,$none")" "$(layer D "0,9,$none")" "$(layer Shade "0,16,$none")" \
        '<objectgroup name="People"/>' "$(layer Top 0,0,0,0,11,0,0,0,0,0,0,0)" > maps/many.tmx
    quietly tl-pack maps/many.tmx --flatten --to tmj --out-dir out
    same_picture maps/many.tmx out/many.tmj
    equal "$(jq -c '[.layers[].name]' out/many.tmj)" '["A","Water","Walls","Roof","Collision","D","Shade","People","Top"]'
    equal "$(jq '.layers[0].data[4]' out/many.tmj)" 0
    printf '[Validate]\nLayers = B\n' > tileloom.ini
    quietly tl-pack maps/many.tmx --flatten --keep 'layer C' --to tmj --out-dir out
    equal "$(jq -c '[.layers[:3][].name]' out/many.tmj)" '["A","B","C"]'
    rm tileloom.ini
    quietly tl-convert maps/many.tmx --flatten -o flat/many.tmx
    same_picture maps/many.tmx flat/many.tmx
    lacks flat/many.tmx 'name="B"'
    has flat/many.tmx '../art/ground.tsx'
}

test_a_second_run_reads_nothing_of_the_first() {
    pack_game
    for options in "--to tmj" "--to tmx" "--to lua" "--to godot" "--to tlm" "--keep-ids --to lua"; do
        rm -rf used fresh
        # shellcheck disable=SC2086 # a list of words
        pack $options --extrude 3 --out-dir used && pack $options --out-dir used && pack $options --out-dir fresh
        diff -r used fresh
    done
}

test_the_bytes_depend_on_nothing_else() {
    pack_game
    pack -j 1 --flatten --out-dir one
    (cd maps && quietly tl-pack caves/deep.tmx town.tmx town.tmx -j 3 --flatten --out-dir ../two)
    diff -r one two
}

test_a_world_goes_with_its_maps() {
    pack_game
    echo '{"maps": [{"fileName": "town.tmx", "x": 0, "y": 0}, {"fileName": "caves/deep.tmx", "x": 32, "y": 8}]}' > maps/all.world
    quietly tl-pack maps/all.world maps/town.tmx --to tmj --out-dir out
    same_picture maps/all.world out/all.world
    }

test_a_painted_map_needs_its_tileset_no_more() {
    cp -R "$ROOT/samples/island" .
    tl-terrain island/painting.png -t island/tileset.ini -o island/map.tlm
    for options in "" --flatten; do
        quietly tl-pack island/map.tlm $options --out-dir island/out
        same_picture island/map.tlm island/out/map.tmj
        for map in map.tlm out/map.tmj; do tl-render island/$map --show collision -o "${map##*.}.png"; done
        picture same tlm.png tmj.png
    done
    quietly tl-pack island/map.tlm --to godot --out-dir scenes
    has scenes/map.tscn 'path="atlases/'
}

test_a_failed_run_leaves_the_last_good_one() {
    pack_game
    pack --out-dir out
    cp -R out good
    exits 1 tl-pack maps/town.tmx --max-size 25 --out-dir out
    says 'trees.tsx:1: error: tile 0 of "trees" is 16x24, and does not fit an atlas of 25x25 with its border; raise --max-size to 26'
    mv art/sign.png .
    exits 1 tl-pack maps/town.tmx --per-map --out-dir out
    says 'things.tsx'
    says 'sign.png'
    mv sign.png art
    head -c 200 art/ground.png > short.png
    mv short.png art/ground.png
    exits 1 tl-pack maps/town.tmx --per-map --out-dir out
    says ground.png
    diff -r good out
}

test_sources_are_never_replaced() {
    pack_game
    cp -R maps before
    exits 2 tl-pack maps/town.tmx --out-dir maps
    says 'packing would write over this source; choose another --out-dir'
    diff -r before maps
    mkdir -p out/atlases
    cp art/ground.png out/atlases/8x8.png
    sed -i.old 's|"ground.png"|"../out/atlases/8x8.png"|' art/ground.tsx
    exits 2 tl-pack maps/caves/deep.tmx --out-dir out
    cmp art/ground.png out/atlases/8x8.png
    echo '{"mine": 1}' > maps/remap.json
    exits 2 tl-pack maps/caves/deep.tmx --to lua --out-dir maps
    has maps/remap.json mine
}

test_a_later_run_removes_only_its_old_pictures() {
    pack_game
    pack --out-dir out
    touch out/atlases/mine.png out/notes.txt outside.png
    sed -i.old 's|"pictures":\[|&"atlases/../../outside.png","notes.txt",|' out/remap.json
    rm out/remap.json.old
    exits 0 tl-pack maps/caves/deep.tmx --out-dir out
    says 'town.tmx: warning: an earlier run packed this map'
    equal "$(find out outside.png -type f | sort | xargs)" \
        "out/atlases/8x8.png out/atlases/mine.png out/caves/deep.tmx out/deep.tmx out/files/bell.lua out/notes.txt out/remap.json out/town.tmx outside.png"
}

test_a_bake_removes_the_atlas_of_an_old_code() {
    small_tileset
    tl-bake -t tileset.ini -o atlases
    ls atlases > before
    touch atlases/mine.png
    sed -i.old 's/^Code = 3$/Code = 9/' tileset.ini
    tl-bake -t tileset.ini -o atlases
    tl-bake -t tileset.ini -o fresh
    touch fresh/mine.png
    exits 1 diff before <(ls fresh)
    diff -r fresh atlases
}

test_the_depfile_has_all_that_was_read() {
    pack_game
    pack --out-dir out --depfile out.d
    has out.d 'out/remap.json:'
    for file in town.tmx deep.tmx coin.tx ground.tsx ground.png sign.png sky.png bell.lua; do has out.d $file; done
    pack --out-dir out --depfile again.d
    cmp out.d again.d
}

test_embedding_suits_phaser() {
    needs jq
    pack_game
    quietly tl-convert maps/town.tmx --embed-tilesets -o web/town.tmj
    same_picture maps/town.tmx web/town.tmj
    equal "$(jq -c '[.tilesets[] | [.name, .firstgid]]' web/town.tmj)" '[["ground",1],["things",19],["trees pieces",21]]'
    equal "$(jq -c '[.layers[].objects[]? | [.name, .type]]' web/town.tmj)" '[["Coin","item"],["",""],["","start"]]'
    quietly tl-convert maps/town.tmx --embed-tilesets --whole-tiles -o whole/town.tmj
    same_picture maps/town.tmx whole/town.tmj
    equal "$(jq -c '.tilesets[1] | [.firstgid, .margin, .imagewidth, .transparentcolor]' whole/town.tmj)" '[17,0,32,null]'
}

test_many_maps_are_converted_in_one_call() {
    pack_game
    echo broken > maps/broken.tmx
    exits 1 tl-convert maps/*.tmx maps/caves/deep.tmx --out-dir out --to tmj --depfile out.d
    says broken.tmx
    tl-convert maps/caves/deep.tmx -o one/caves/deep.tmj
    cmp one/caves/deep.tmj out/caves/deep.tmj
    same_picture maps/town.tmx out/town.tmj
    exits 1 tl-convert maps/town.tmx --out-dir maps --to tmx
    says 'so it is not overwritten'
    exits 2 tl-convert maps/town.tmx --out-dir out
    exits 2 tl-convert maps/town.tmx maps/caves/deep.tmx -o x.tmj
    says 'give --out-dir DIR and --to FORMAT'
}

test_moved_pictures_are_found_by_name() {
    pack_game
    tl-render maps/town.tmx -o before.png
    mkdir -p assets/art assets/copy assets/other
    mv art/*.png assets/art
    mv assets/art/sky.png assets/other/Sky.PNG
    cp assets/art/trees.png assets/copy
    picture flat assets/other/ground.png 32x32 ff0000
    exits 1 tl-render maps/town.tmx -o after.png
    quietly tl-render maps/town.tmx --art-dir assets -o after.png
    picture same before.png after.png
    pack --art-dir assets --out-dir out
    tl-render out/town.tmx -o after.png
    picture same before.png after.png
    mv assets/art assets/new
    exits 1 tl-render maps/town.tmx --art-dir assets -o after.png
    says 'could be assets/new/ground.png or assets/other/ground.png; narrow --art-dir'
    exits 2 tl-render maps/town.tmx --art-dir nowhere -o after.png
    tl-render maps/caves/deep.tmx --lossy -o after.png
    equal "$(picture pixel after.png 3 3)" "$(picture flat magenta.png 1x1 ff00ff && picture pixel magenta.png 0 0)"
}

test_no_option_is_ignored_on_a_maps_own_art() {
    pack_game
    exits 1 tl-validate maps/town.tmx maps/caves/deep.tmx --error unused-tile
    cat stdout stderr > report
    has report '5 of the 16 tiles of "ground" are on none of the maps: 8, 11-12, 14-15'
    has report '1 of the 2 tiles of "things" is on none of the maps: 1'
    lacks report '"trees"'
    exits 2 tl-render maps/town.tmx --transitions merged -o town.png
    says 'has its own art, which has no transitions'
}

test_real_games_draw_the_same() {
    needs_corpus
    for maps in tuxemon/maps/a tmw/maps/009- tiled/; do
        for options in "" "--flatten --per-map --to tmj"; do
            rm -rf out before after
            # shellcheck disable=SC2086 # a list of words
            tl-pack -q "$TILELOOM_CORPUS/games/$maps"*.tmx $options --out-dir out
            tl-render -q "$TILELOOM_CORPUS/games/$maps"*.tmx --time 700 --out-dir before
            tl-render -q out/*.tm? --time 700 --out-dir after
            for file in before/*.png; do picture same "$file" "after/${file#*/}"; done
        done
    done
}

test_a_file_that_no_run_has_written_is_never_replaced() {
    pack_game
    for name in town.tmx pictures/sky.png atlases/8x8.png files/bell.lua; do
        rm -rf out
        mkdir -p "out/$(dirname $name)"
        echo mine > out/$name
        exits 2 tl-pack maps/town.tmx maps/caves/deep.tmx --out-dir out
        says "out/$name: error: packing would write over this file, which no earlier run has made"
        equal "$(find out -type f -exec cat {} +)" mine
    done
    rm -r out
    pack --out-dir out
    for format in tmj lua tmx; do
        exits 0 tl-pack maps/town.tmx maps/caves/deep.tmx --to $format --out-dir out
    done
}

# tall NAME GIDS [ATTRIBUTES] [MORE]: a map of the trees.
tall() {
    tmx '<tileset firstgid="1" source="../art/trees.tsx"/>' "$(layer Trees "$2" "${3:-}")" "${4:-}" > "maps/$1.tmx"
}

test_a_door_that_names_its_map_in_text_follows_the_format() {
    pack_game
    tall a 0,0,0,0,0,0,0,0,0,0,0,0 '' '<objectgroup name="o"><object id="1"><properties>
        <property name="to" value="maps/Town.tmx"/><property name="note" value="b.tmx"/>
        <property name="other" value="dlc/town.tmx"/></properties></object></objectgroup>'
    mkdir maps/dlc
    cp maps/a.tmx maps/dlc/town.tmx
    pack maps/a.tmx --to tmj --out-dir out
    has out/a.tmj '"dlc/town.tmx"'
    has out/a.tmj '"maps/town.tmj"'
    has out/a.tmj '"b.tmx"'
}

test_an_overhang_that_is_seen_beyond_the_edge_is_not_cut_off() {
    pack_game
    tall a 1,0,0,0,0,0,0,0,0,0,0,0
    tall b 1,0,0,0,0,0,0,0,0,0,0,0 'offsety="4"'
    quietly tl-pack maps/a.tmx --to tmj --out-dir out
    echo '{"type": "world", "maps": [{"fileName": "a.tmx", "x": 0, "y": 24}, {"fileName": "a.tmx", "x": 0, "y": 0}]}' > maps/w.world
    for file in b.tmx w.world; do
        exits 1 tl-pack maps/$file --to tmj --out-dir $file
        says 'the tile at 0,0 of layer "Trees" is seen beyond the map'
        quietly tl-pack maps/$file --to tmj --whole-tiles --out-dir $file
    done
    same_picture maps/b.tmx b.tmx/b.tmj
}

test_a_layer_with_a_tile_that_cannot_be_cut_stays_whole() {
    pack_game
    sed -i.old 's|<tile id="0">|&<animation><frame tileid="0" duration="99"/><frame tileid="1" duration="99"/></animation>|' art/things.tsx
    tmx '<tileset firstgid="1" source="../art/trees.tsx"/><tileset firstgid="3" source="../art/things.tsx"/>' \
        "$(layer Trees 0,0,0,0,0,0,0,0,2,3,0,0)" > maps/a.tmx
    exits 0 tl-pack maps/a.tmx --to tmj --out-dir out
    says 'layer "Trees" has a tile that'
    same_picture maps/a.tmx out/a.tmj
}

test_the_remap_tells_cut_from_whole_tiles_and_tilesets_of_one_name() {
    needs jq
    pack_game
    tall a 0,0,0,0,0,0,0,0,1,0,0,0 '' '<objectgroup name="o"><object id="1" gid="1" width="16" height="24"/></objectgroup>'
    quietly tl-pack maps/a.tmx --to tmj --out-dir out
    equal "$(jq -c '.groups[0].tilesets[0] | [.tiles["0"][0], .cut["0"][0]]' out/remap.json)" '["16x24","8x8"]'
    local set='name="t" tilewidth="8" tileheight="8"><image source="../art/ground.png"/></tileset>'
    tmx "<tileset firstgid=\"1\" $set<tileset firstgid=\"101\" $set" "$(layer A 1,110,0,0,0,0,0,0,0,0,0,0)" > maps/b.tmx
    quietly tl-pack maps/b.tmx --out-dir two
    equal "$(jq -c '[.groups[0].tilesets[] | [.firstgid, (.tiles | keys[])]]' two/remap.json)" '[[1,"0"],[101,"9"]]'
    exits 1 tl-pack maps/b.tmx --keep-ids --to lua --out-dir lua
    says "starts at gid 101, but Lua can have no gaps"
}

test_options_that_do_not_fit_a_tiled_map_leave_it_alone_or_are_refused() {
    pack_game
    small_tileset
    pack -t tileset.ini --out-dir out
    same_picture maps/town.tmx out/town.tmx
    exits 2 tl-pack maps/town.tmx --level cave --out-dir out
    says "has no levels"
}

test_moved_pictures_are_not_sought_in_a_pack_and_are_named() {
    pack_game
    mkdir old
    mv art/ground.png old
    for _ in 1 2; do pack --art-dir . --keep-ids --out-dir out; done
    exits 0 tl-convert maps/town.tmx --art-dir . -o town.tmj
    says "ground.tsx: warning: the result refers to this tileset"
    exits 0 tl-render maps/town.tmx --lossy -o town.png
    says "warning: drawn in magenta: maps/../art/ground.png"
}

test_a_scene_drops_the_textures_that_it_no_longer_needs() {
    pack_game
    tmx '<tileset firstgid="1" source="../art/ground.tsx"/>' "$(layer A 5,0,0,0,0,0,0,0,0,0,0,0)" > maps/a.tmx
    quietly tl-pack maps/a.tmx --to godot --out-dir out
    touch out/a.tiles/texture-mine.png
    equal "$(find out/a.tiles -type f | wc -l)" 2
    sed -i.old 's/>5,/>1,/' maps/a.tmx
    quietly tl-pack maps/a.tmx --to godot --out-dir out
    equal "$(ls out/a.tiles)" texture-mine.png
}

# walls_of MAP: the picture of its collision, and the count of its findings.
walls_of() {
    tl-render "$1" --show collision -o "$2.png"
    tl-validate "$1" --format json | grep -c '"rule"' > "$2.count" || true
}

test_settings_that_pick_by_number_or_name_hold_for_the_pack() {
    pack_game
    small_tileset
    printf '1,2\n3,2\n' > codes.csv
    for solid in 'tile ground:1, tile ground:8-9' 'value 2' 'tile sand'; do
        printf '[Validate]\nSolid = %s\n' "$solid" > tileloom.ini
        map=maps/town.tmx
        [ "$solid" != 'tile sand' ] || map=codes.csv
        rm -rf out godot
        tl-pack -q $map --to tmx --flatten --out-dir out
        walls_of $map before
        walls_of out/*.tmx after
        picture same before.png after.png
        cmp before.count after.count
    done
    rm tileloom.ini
    printf '[Validate]\nSolid = tile sand\n' >> tileset.ini
    quietly tl-pack codes.csv --to godot --out-dir godot
    equal "$(grep -c 'polygon_0/points' godot/codes.tscn)" 2 # the sand, and the water by its Walk
    sed -i.old 's/= tile sand/= layer Wals/' tileset.ini
    exits 0 tl-pack codes.csv --to godot --out-dir godot
    says "the setting Solid picks nothing on this map"
}

test_a_map_with_a_conflict_is_not_packed() {
    pack_game
    tall a 0,0,0,0,0,0,0,0,0,0,0,0 '' '<objectgroup name="Conflicts"><object id="1" type="conflict">
        <properties><property name="reason" value="both"/></properties></object></objectgroup>'
    exits 1 tl-pack maps/a.tmx --out-dir out
    says "a merge has left a conflict here"
}

test_a_waiver_of_tiles_holds_for_the_pack() {
    pack_game
    printf '[Validate]\nWaive = object-blocked tile ground:0-1 in town.tmx\n' > tileloom.ini
    pack --out-dir out
    has out/town.tmx 'name="picked_by" value="tile ground:0-1"'
}

test_an_output_that_has_become_a_link_is_not_written_through() {
    not_on_windows "Wine hides symbolic links"
    pack_game
    pack --out-dir out
    echo mine > mine.tmx
    ln -sf ../mine.tmx out/town.tmx
    exits 2 tl-pack maps/town.tmx maps/caves/deep.tmx --out-dir out
    equal "$(cat mine.tmx)" mine
}
