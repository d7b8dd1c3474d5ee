# shellcheck shell=bash
# Drawing maps from their own art: one small map for each of Tiled's features, beside tmxrasterizer.

SHEET='<tileset firstgid="1" name="t" tilewidth="8" tileheight="8"><image source="sheet.png"/></tileset>'
TREES='<tileset firstgid="400" name="trees" tilewidth="12" tileheight="20"><image source="trees.png"/></tileset>'
GROUND='<layer name="Ground" width="3" height="2"><data encoding="csv">1,2,3,300,5,6</data></layer>'

# A sheet of 20x16 tiles, some with holes or glass, and two trees.
sheets() {
    picture noise sheet.png 160x128 406080 1
    picture fill sheet.png 56,0,3,5 transparent
    picture fill sheet.png 64,2,8,3 ff800080
    picture fill sheet.png 72,1,4,4 ff00ff
    picture noise trees.png 24x20 20a040 2
    picture fill trees.png 0,0,4,7 transparent
    picture fill trees.png 14,9,5,11 a04010
}

# tmx CONTENT [ATTRIBUTES]: writes map.tmx, of 3x2 cells.
tmx() {
    [ -e sheet.png ] || sheets
    local attributes=${2:-}
    [[ $attributes == *orientation* ]] || attributes+=' orientation="orthogonal"'
    [[ $attributes == *tilewidth* ]] || attributes+=' tilewidth="8" tileheight="8"'
    printf '<map version="1.8" width="3" height="2" %s>\n%s\n</map>\n' "$attributes" "$1" > map.tmx
}

# layer CELLS [ATTRIBUTES]
layer() {
    echo "<layer name=\"Top\" width=\"3\" height=\"2\" ${2:-}><data encoding=\"csv\">$1</data></layer>"
}

# as_tiled [LEVELS [OPTION]...]: both draw map.tmx alike, and so they do after .tlm and JSON.
as_tiled() {
    needs tmxrasterizer
    local levels=${1:-0} file
    shift || true
    tmxrasterizer --no-smoothing "$@" map.tmx theirs.png 2> /dev/null
    quietly tl-render map.tmx "${@/--advance-animations/--time}" -o ours.png
    picture same ours.png theirs.png "$levels"
    for file in stored/map.tlm stored/map.json; do
        quietly tl-convert map.tmx -o $file
        quietly tl-render $file "${@/--advance-animations/--time}" -o again.png
        picture same ours.png again.png
    done
}

test_any_ids_from_several_tilesets_and_tall_tiles() {
    local order
    for order in right-down right-up left-down left-up; do
        tmx "$SHEET$TREES$GROUND$(layer 400,401,8,401,400,400)" "renderorder='$order'"
        as_tiled
    done
}

test_flips_and_turns() {
    local bits cells=()
    for bits in 2 4 6 8 10 12 14; do cells+=($((bits << 28))); done
    tmx "$SHEET$GROUND$(layer "$((cells[0] + 8)),$((cells[1] + 8)),$((cells[2] + 8)),$((cells[3] + 8)),$((cells[4] + 8)),$((cells[5] + 8))")"
    as_tiled
    tmx "$SHEET$TREES$GROUND$(layer "0,0,0,$((cells[6] + 400)),0,$((cells[4] + 401))")"
    as_tiled
}

test_margin_spacing_colour_key_and_tile_offset() {
    tmx "$SHEET"'<tileset firstgid="500" name="k" tilewidth="7" tileheight="6" margin="1" spacing="2">
        <tileoffset x="3" y="-2"/><image source="sheet.png" trans="ff00ff"/></tileset>'"$GROUND$(layer 508,0,520,0,508,0)"
    as_tiled
}

test_the_picture_decides_the_columns() {
    tmx "${SHEET/name/columns=\"4\" tilecount=\"8\" name}$GROUND"
    as_tiled
}

test_opacity_tint_offsets_and_groups() {
    tmx "$SHEET$GROUND$(layer 8,9,10,0,9,8 'opacity="0.5"')"
    as_tiled 3
    tmx "$SHEET$GROUND$(layer 8,9,10,0,9,8 'tintcolor="#ff8040"')"
    as_tiled 3
    tmx "$SHEET$GROUND$(layer 8,9,0,0,9,8 'tintcolor="#c0ff8040"')" # Tiled 1.8 darkens an opaque tile
    as_tiled 3
    tmx "$SHEET$GROUND<group opacity='0.8' tintcolor='#80ffff'>$(layer 8,9,10,0,9,8 'opacity="0.5"')</group>"
    as_tiled 3
    tmx "$SHEET$GROUND<group offsetx='5' offsety='-3'>$(layer 8,0,10,0,11,8 'offsetx="-7.25"')</group>"
    as_tiled
}

test_hidden_layers_and_layers_by_name() {
    tmx "$SHEET$GROUND<group visible='0'>$(layer 8,0,10,0,11,8)</group>"
    as_tiled
    as_tiled 0 --ignore-visibility
    as_tiled 0 --ignore-visibility --hide-layer GROUND
    as_tiled 0 --show-layer Top
    as_tiled 0 --show-layer top --ignore-visibility
    tl-render map.tmx --layers 2 -o second.png
    picture same second.png theirs.png
    exits 0 tl-render map.tmx --hide-layer Sky -o ours.png
    says 'there is no layer "Sky"'
}

test_more_than_32_layers() {
    tmx "$SHEET$GROUND$(for _ in $(seq 40); do layer 0,0,0,0,0,0; done)$(layer 0,8,0,0,0,77)"
    as_tiled
    tl-render map.tmx --layers 42 -o last.png
    equal "$(picture pixel last.png 0 0)" 00000000
    equal "$(picture pixel last.png 20 12)" "$(picture pixel ours.png 20 12)"
}

test_collections_and_jpeg() {
    needs convert
    sheets
    convert sheet.png -crop 10x9+3+3 +repage photo.jpg
    tmx "$SHEET"'<tileset firstgid="400" name="c" tilewidth="24" tileheight="20" columns="0">
        <tile id="7"><image source="photo.jpg"/></tile><tile id="2"><image source="trees.png"/></tile>
        </tileset>'"$GROUND$(layer 0,407,0,402,0,0)"
    as_tiled
}

test_a_collection_may_crop_its_pictures() {
    tmx '<tileset firstgid="1" name="c"><tile id="0" x="8" y="16" width="8" height="8">
        <image source="sheet.png"/></tile></tileset>'"$(layer 1,0,0,0,0,0)"
    tl-render map.tmx --region 0,0,1,1 -o ours.png
    picture crop sheet.png 8,16,8,8 expected.png
    picture same ours.png expected.png
}

# draws_as CONTENT [ATTRIBUTES]: map.tmx is drawn as the map with this content is.
draws_as() {
    quietly tl-render map.tmx -o ours.png
    tmx "$@"
    quietly tl-render map.tmx -o expected.png
    picture same ours.png expected.png
}

test_image_layers() {
    tmx "$SHEET$GROUND"'<imagelayer name="a" offsetx="3" offsety="-4"><image source="trees.png"/></imagelayer>'
    as_tiled
    tmx "$SHEET"'<imagelayer name="a" repeatx="1" repeaty="1"><image source="trees.png" trans="a04010"/></imagelayer>'"$(layer 8,0,0,0,0,8)"
    as_tiled
}

test_the_picture_holds_image_layers_and_then_the_offsets_of_tile_layers() {
    local image='<image source="sheet.png"/></imagelayer>'
    tmx "$SHEET$GROUND<imagelayer>$image"
    quietly tl-render map.tmx -o ours.png
    equal "$(picture size ours.png)" 160x128
    equal "$(picture pixel ours.png 159 127)" "$(picture pixel sheet.png 159 127)"
    tmx "$SHEET$(layer 1,1,1,1,1,1 'offsetx="5"')<group offsety='-2.5'><imagelayer visible='0'>$image</group>"
    quietly tl-render map.tmx -o ours.png
    equal "$(picture size ours.png)" 165x129
    tmx "$SHEET$GROUND<imagelayer offsetx='-9' repeatx='1'>$image"
    quietly tl-render map.tmx -o ours.png
    equal "$(picture size ours.png)" 24x128
    equal "$(picture pixel ours.png 0 100)" "$(picture pixel sheet.png 9 100)"
    tmx "$SHEET$GROUND<objectgroup offsetx='40'/><imagelayer visible='0'>${image/sheet/gone}"
    draws_as "$SHEET$GROUND"
}

test_a_group_is_hidden_or_shown_by_its_name() {
    local top
    top=$(layer 8,0,10,0,11,0)
    tmx "$SHEET<group name='Roofs'><group name='Empty'/><group>$top</group></group>${GROUND/1,2/0,2}"
    quietly tl-render map.tmx --hide-layer roofs -o hidden.png
    quietly tl-render map.tmx --hide-layer Top -o expected.png
    picture same hidden.png expected.png
    quietly tl-render map.tmx --show-layer Roofs --hide-layer Empty -o shown.png
    quietly tl-render map.tmx --show-layer Top -o expected.png
    picture same shown.png expected.png
}

test_each_side_of_a_tile_object_may_be_zero_or_negative() {
    local start="$SHEET<objectgroup><object" end='/></objectgroup>'
    tmx "$start gid='8' x='2' y='12' width='16'$end"
    draws_as "$start gid='8' x='2' y='12' width='16' height='8'$end"
    tmx "$start gid='8' x='18' y='12' width='-16'$end"
    draws_as "$start gid='$((8 + (8 << 28)))' x='2' y='12' width='16' height='8'$end"
    tmx "$start gid='8' x='2' y='3' height='-8'$end"
    draws_as "$start gid='$((8 + (4 << 28)))' x='2' y='11'$end"
}

test_a_fitted_tile_turns_about_the_middle_of_its_cell() {
    local cells flat=${SHEET/tileheight=\"8\"/tileheight=\"4\"}
    cells=$(layer "0,$((1 + (2 << 28))),0,0,0,0")
    tmx "${flat/name/tilerendersize=\"grid\" fillmode=\"preserve-aspect-fit\" name}$cells"
    draws_as "${flat/<image/<tileoffset x=\"2\" y=\"0\"/><image}$cells"
}

# hexagons SIZE LAST ATTRIBUTES: the size of the picture, and the top left of the last cell's tile.
hexagons() {
    tmx "$SHEET$(layer 0,0,0,0,0,1)" "orientation='hexagonal' staggerindex='odd' $3"
    quietly tl-render map.tmx -o ours.png
    equal "$(picture size ours.png)" "$1"
    picture crop ours.png "$2,8,8" last.png
    picture crop sheet.png 0,0,8,8 expected.png
    picture same last.png expected.png
}

test_hexagons_with_odd_sizes_or_sides() {
    hexagons 42x22 30,14 'staggeraxis="y" tilewidth="12" tileheight="13" hexsidelength="5"'
    hexagons 42x19 30,11 'staggeraxis="y" tilewidth="13" tileheight="12" hexsidelength="5"'
    hexagons 31x30 18,16 'staggeraxis="x" tilewidth="13" tileheight="12" hexsidelength="5"'
}

test_a_lone_staggered_row_fills_its_picture() {
    tmx "$SHEET${GROUND/,300,5,6/}" 'orientation="staggered" staggeraxis="y" staggerindex="even"'
    sed -i 's/height="2"/height="1"/' map.tmx
    quietly tl-render map.tmx -o ours.png
    picture crop sheet.png 0,0,24,8 expected.png
    picture same ours.png expected.png
}

# The tiles are as wide as the grid, or larger: Tiled 1.8 rounds smaller ones otherwise.
test_isometric_tiles_with_odd_sides() {
    local size offset art
    for size in 'tilewidth="16" tileheight="7"' 'tilewidth="15" tileheight="8"' 'tilewidth="9" tileheight="5"'; do
        for offset in 'x="0" y="0"' 'x="0" y="2"' 'x="3" y="5"'; do
            art="<tileset firstgid='1' $size><tileoffset $offset/><image source='sheet.png'/></tileset>"
            tmx "$art${GROUND/300,5,6/4,1,2}$TREES$(layer 0,0,400,401,0,0)" \
                "orientation='isometric' $size"
            as_tiled
        done
    done
}

test_tile_objects_go_by_height_or_by_index() {
    local order objects='<object id="1" gid="401" x="4" y="19"/><object id="2" gid="2147484048" x="1" y="15"/>
        <object id="3" gid="5" x="9" y="9" visible="0"/>'
    for order in topdown index; do
        tmx "$SHEET$TREES$GROUND<objectgroup draworder='$order'>$objects</objectgroup>"
        as_tiled
    done
}

test_tile_objects_are_aligned_scaled_and_turned() {
    tmx "${SHEET/name/objectalignment=\"center\" name}$GROUND"'<objectgroup>
        <object id="1" gid="8" x="8" y="8" width="16" height="24"/>
        <object id="2" gid="8" x="19" y="6" width="8" height="8" rotation="90"/></objectgroup>'
    as_tiled
}

test_a_template_brings_its_own_tileset() {
    needs tiled tmxrasterizer
    tmx "$SHEET$GROUND"'<objectgroup><object id="1" template="kit/tree.tx" x="5" y="3"/></objectgroup>'
    mkdir kit
    echo '<tileset name="trees" tilewidth="12" tileheight="20" objectalignment="topleft">
        <image source="../trees.png"/></tileset>' > kit/trees.tsx
    echo '<template><tileset firstgid="1" source="trees.tsx"/><object gid="2" width="12" height="20"/></template>' > kit/tree.tx
    quietly tl-render map.tmx -o ours.png
    tiled --detach-templates --export-map tmx map.tmx detached.tmx 2> /dev/null # the rasterizer reads none
    tmxrasterizer detached.tmx theirs.png 2> /dev/null
    picture same ours.png theirs.png
}

test_isometric_staggered_and_hexagonal_maps() {
    local axis index orientation content
    content="$SHEET$TREES$GROUND$(layer 400,8,401,401,0,400)"
    tmx "$content"'<objectgroup><object id="1" gid="401" x="12" y="10"/></objectgroup>' \
        'orientation="isometric" tilewidth="16" tileheight="8"'
    as_tiled
    for orientation in staggered hexagonal; do
        for axis in x y; do
            for index in odd even; do
                tmx "$content" "orientation='$orientation' tilewidth='12' tileheight='10' hexsidelength='4'
                    staggeraxis='$axis' staggerindex='$index'"
                as_tiled
            done
        done
    done
}

test_an_infinite_map_is_as_large_as_its_used_chunks() {
    tmx "$SHEET"'<layer name="L" width="3" height="2"><data encoding="csv">
        <chunk x="-3" y="15" width="2" height="2">1,2,0,4</chunk>
        <chunk x="40" y="0" width="1" height="1">0</chunk></data></layer>' 'infinite="1"'
    as_tiled
    equal "$(picture size ours.png)" 128x256
}

test_animations_show_the_frame_that_tiled_does() {
    local time
    tmx "${SHEET/<\/tileset>/}"'<tile id="0"><animation><frame tileid="7" duration="100"/>
        <frame tileid="30" duration="50"/></animation></tile><tile id="1"><properties>
        <property name="animation-frame0" value="40"/><property name="animation-delay0" value="8"/>
        <property name="animation-frame1" value="41"/><property name="animation-delay1" value="4"/>
        </properties></tile></tileset>'"$GROUND"
    as_tiled
    for time in 90 100 101 150 151 100000; do as_tiled 0 --advance-animations $time; done
}

test_a_region_is_a_part_of_the_whole() {
    tmx "$SHEET$TREES$GROUND$(layer 0,0,0,400,0,401)"
    tl-render map.tmx -o whole.png
    tl-render map.tmx --region 1,0,2,1 -o part.png
    picture crop whole.png 8,0,16,8 expected.png
    picture same part.png expected.png
}

test_a_world_is_one_picture() {
    needs tmxrasterizer
    tmx "$SHEET$TREES$GROUND$(layer 400,0,0,0,0,401)"
    cp map.tmx part-1-2.tmx
    printf %s '{"type": "world", "maps": [{"fileName": "map.tmx", "x": -5, "y": 3}], "patterns": [
        {"regexp": "part-(\\d+)-(\\d+)\\.tmx", "multiplierX": 24, "multiplierY": 16, "offsetY": -9}]}' > all.world
    quietly tl-render all.world -o ours.png
    tmxrasterizer all.world theirs.png 2> /dev/null
    picture same ours.png theirs.png
    quietly tl-render all.world --tiles zxy --tile-size 64
    picture crop zxy/0/0/0.png "0,0,$(picture size ours.png | tr x ,)" level.png
    picture same level.png ours.png
    tl-render all.world --level part-1-2 -o one.png
    equal "$(picture size one.png)" 24x16
}

# world PATTERN: writes all.world, whose backslashes are doubled here.
world() {
    printf '{"patterns": [{"regexp": "%s", "multiplierX": 24, "multiplierY": 16}],
        "maps": [{"fileName": "map.tmx"}]}' "${1//\\/\\\\}" > all.world
}

test_the_patterns_of_a_world_are_perls() {
    local pattern
    tmx "$SHEET$GROUND"
    cp map.tmx Inn_12_-3.tmx
    touch Inn_12_-3.tmx.import
    cp sheet.png Inn_12_-3.tmx.png
    echo '{"music": "inn"}' > Inn_12_-3.json
    mkdir Inn_40_40.tmx
    for pattern in '.*?(\d+)_([+\-0-9]+)' '_([0-9]{1,3})_(-?\d{1,})\.(?:tmj|tmx)$' \
        '(?i)^inn\D(?<x>[^_]+)_(?P<y>\S+?)\b(?=\.)' '(?:[[:alpha:]]*)*_(?!0)(1|12)_?(-\d)' \
        '(?<=_)(\d++)_(-\d)'; do
        world "$pattern"
        quietly tl-render all.world -o ours.png
        equal "$(picture size ours.png)" 312x64
    done
    world '.*(\d+)_(-\d)'
    quietly tl-render all.world -o ours.png
    equal "$(picture size ours.png)" 72x64
    echo '<map' > Inn_1_-1.tmx
    exits 1 tl-render all.world -o ours.png
    says Inn_1_-1.tmx
}

test_a_pattern_that_cannot_be_followed_is_refused() {
    local pattern
    tmx "$SHEET$GROUND"
    for pattern in '(\d)(\d' '(\d)([9-0])' '(\d)(\d)[' '(\d)'; do
        world "$pattern"
        exits 1 tl-render all.world -o ours.png
        says 'cannot be used'
    done
    touch "$(printf %060d 0)"
    world '(\d*)*(\d*)*\D'
    exits 1 tl-render all.world -o ours.png
    says 'too many steps'
}

test_own_art_gives_way_only_to_an_explicit_tileset() {
    tmx "$SHEET${GROUND/300,5,6/3,2,1}"
    tl-render map.tmx -o own.png
    small_tileset
    quietly tl-render map.tmx -o nearby.png
    cmp own.png nearby.png
    tl-render map.tmx -t tileset.ini -o replaced.png
    printf '1,2,3\n3,2,1\n' | tl-render --from csv -o expected.png
    picture same replaced.png expected.png
}

# undrawn TEXT: map.tmx is refused with it, and leaves no picture.
undrawn() {
    exits 1 tl-render map.tmx -o refused.png
    says "$1"
    [ ! -e refused.png ]
}

test_what_is_not_drawn_is_refused_by_name() {
    tmx "$SHEET$GROUND" 'orientation="oblique"'
    undrawn 'the map is oblique'
    tmx "$SHEET$GROUND$(layer 8,0,0,0,0,0 'mode="multiply"')"
    undrawn 'map.tmx:2: error: layer "Top" has the blend mode multiply'
    quietly tl-render map.tmx --hide-layer Top -o rest.png
    tmx "$SHEET${GROUND/300/321}"
    undrawn 'tile 320 of "t" lies beyond sheet.png, which is 160x128'
    tmx "${SHEET/sheet.png/gone.png}$GROUND"
    undrawn 'map.tmx:2: error: gone.png: cannot open'
    tmx '<imagelayer name="sky"><image format="png"><data encoding="base64">AAAA</data></image></imagelayer>'
    undrawn 'layer "sky" has an embedded picture'
    tmx "$SHEET$GROUND"'<objectgroup><object id="4"><text>Inn</text></object></objectgroup>'
    exits 0 tl-render map.tmx -o ours.png
    says 'object 4 is a text, which is not drawn'
}

test_a_tiny_file_cannot_ask_for_endless_work() {
    tmx "$SHEET$(layer 1,1,1,1,1,1 'offsetx="1e9"')"
    undrawn 'the limits are 67108864 a side'
    tmx "$SHEET$(layer 1,1,1,1,1,1 'offsetx="900000" offsety="900000"')"
    undrawn '2^36 pixels outside any map'
    tmx "$SHEET"'<objectgroup><object gid="1" width="1e300" height="1e300"/></objectgroup>'
    exits 1 tl-render map.tmx -o refused.png
    tmx "$SHEET"'<objectgroup><object gid="1" x="-1e6" y="1e6" width="2e6" height="2e6"/></objectgroup>'
    quietly tl-render map.tmx -o huge.png
    equal "$(picture size huge.png)" 24x16
}

test_many_maps_in_one_call() {
    tmx "$SHEET$GROUND"
    tl-render map.tmx -o expected.png
    mkdir -p game/town game/cave/deep
    local name
    for name in town/inn town/shop cave/mouth; do sed 's|sheet.png|../../&|' map.tmx > game/$name.tmx; done
    sed 's|sheet.png|../../../&|' map.tmx > game/cave/deep/pit.tmx
    echo '<map' > game/town/broken.tmx
    exits 1 tl-render game/*/*.tmx game/cave/deep/pit.tmx -j 2 --out-dir out --depfile out.d
    says game/town/broken.tmx
    equal "$(cd out && find . -type f | sort | paste -sd ' ' -)" \
        './cave/deep/pit.png ./cave/mouth.png ./town/inn.png ./town/shop.png'
    for name in out/*/*.png out/cave/deep/pit.png; do cmp "$name" expected.png; done
    has out.d sheet.png
    tl-convert game/town/inn.tmx -o game/town/inn.tlm
    exits 1 tl-render game/town/inn.t?? --out-dir twice
    says 'would have the name of that of game/town/inn.tlm'
    exits 2 tl-render game/town/inn.tmx game/town/shop.tmx -o both.png
    says --out-dir
}

test_the_maps_of_a_world_get_a_picture_each() {
    tmx "$SHEET$GROUND"
    cp map.tmx other.tmx
    echo '{"maps": [{"fileName": "map.tmx"}, {"fileName": "other.tmx", "x": 24}]}' | tee a.world > b.world
    quietly tl-render a.world --out-dir one
    equal "$(echo one/*)" 'one/map.png one/other.png'
    quietly tl-render a.world b.world --out-dir two
    equal "$(echo two/*/*)" 'two/a/map.png two/a/other.png two/b/map.png two/b/other.png'
}

test_corpus_games_are_drawn_as_tiled_draws_them() {
    needs_corpus
    needs tmxrasterizer
    local map
    for map in tmw/maps/017-2 tuxemon/maps/candy_town tiled/perspective_walls tiled/hexagonal-mini; do
        map=$TILELOOM_CORPUS/games/$map.tmx
        tl-render "$map" -o ours.png
        tmxrasterizer --hide-layer Objects --hide-layer Collisions --hide-layer Events "$map" theirs.png 2> /dev/null
        picture same ours.png theirs.png 3
    done
}

test_a_map_whose_tiles_have_no_pictures_is_told_so() {
    echo '<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8">
        <tileset firstgid="1" name="props" tilewidth="8" tileheight="8"><tile id="0"/></tileset>
        <layer name="L" width="1" height="1"><data encoding="csv">1</data></layer></map>' > bare.tmx
    echo '{"maps": [{"fileName": "bare.tmx"}]}' > w.world
    for input in bare.tmx w.world; do
        exits 2 tl-render $input -o out.png
        says 'bare.tmx: error: no tile has a picture in "props"'
    done
}
