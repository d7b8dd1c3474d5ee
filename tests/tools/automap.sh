# shellcheck shell=bash
# Tiled's AutoMapping, and what tl-automap does for any rules.

# Gids 1 to 8 are tiles; 11 to 15 are Negate, Ignore, NonEmpty, Empty and Other.
ART='<tileset firstgid="1" name="t" tilewidth="8" tileheight="8" tilecount="8" columns="8">
<image source="t.png" width="64" height="8"/></tileset>'
SPECIAL='<tileset firstgid="11" source=":/automap-tiles.tsx"/>'

# layer NAME ROWS [INSIDE]: rows are parted by slashes.
layer() {
    echo "<layer name=\"$1\">${3:-}<data encoding=\"csv\">${2//\//,}</data></layer>"
}

properties() {
    echo '<properties>'
    for pair; do echo "<property name=\"${pair%=*}\" value=\"${pair#*=}\"/>"; done
    echo '</properties>'
}

# tmx FILE WIDTH HEIGHT CONTENT...
tmx() {
    [ -e t.png ] || picture noise t.png 64x8 40a040 1
    echo "<map orientation=\"orthogonal\" width=\"$2\" height=\"$3\" tilewidth=\"8\" tileheight=\"8\">$ART ${*:4}</map>" > "$1"
}

# rule WIDTH HEIGHT CONTENT...: the one rule map.
rule() {
    tmx rule.tmx "$1" "$2" "$SPECIAL" "${@:3}"
    echo rule.tmx > rules.txt
}

# gives ROWS [LAYER]: the rules leave these in that layer of map.tmx.
gives() {
    quietly tl-automap map.tmx -o out.tmx
    equal "$(tl-convert out.tmx --layer "${2:-1}" --to csv | paste -sd/ -)" "$1"
}

test_rules_match_together_or_in_order() {
    tmx map.tmx 4 1 "$(layer G 1,2,2,2)"
    rule 2 1 "$(layer input_G 1,2)" "$(layer output_G 0,1)"
    gives 1,1,2,2
    rule 2 1 "$(properties MatchInOrder=true)" "$(layer input_G 1,2)" "$(layer output_G 0,1)"
    gives 1,1,1,1
    rule 2 1 "$(layer regions 1,1)" "$(layer input_G 1,2)" "$(layer output_G 0,1)"
    gives 1,1,1,1
}

test_special_tiles_indices_and_negated_layers() {
    tmx map.tmx 8 1 "$(layer G 1,0,1,1,1,2,1,3)"
    local second expected
    while read -r second expected; do
        rule 2 1 "$(layer input_G "1,$second")" "$(layer output_M 5,0)"
        gives "$expected" 2
    done << 'END'
14 5,0,0,0,0,0,0,0
13 0,0,5,5,5,0,5,0
15 5,0,0,0,5,0,5,0
12 5,0,5,5,5,0,5,0
END
    rule 2 1 "$(layer input_G 1,2)" "$(layer input_G 0,11)" "$(layer output_M 5,0)"
    gives 5,0,5,5,0,0,5,0 2
    rule 2 1 "$(layer input_G 1,0)" "$(layer inputnot_G 0,1)" "$(layer inputnot_G 0,2)" "$(layer output_G 14,0)"
    gives 0,0,1,1,1,2,0,3
    rule 2 1 "$(layer inputA_G 1,2)" "$(layer inputB_G 0,3)" "$(layer output_G 6,7)"
    gives 1,0,1,1,6,7,6,7
}

test_borders_steps_and_overlap() {
    tmx map.tmx 5 1 "$(layer G 1,1,1,1,2)"
    local option input expected
    while read -r option input expected; do
        rule 2 1 "$(properties "$option")" "$(layer input_G "$input")" "$(layer output_G 3,4)"
        gives "$expected"
    done << 'END'
ModX=1 1,1 3,3,3,4,2
NoOverlappingOutput=true 1,1 3,4,3,4,2
ModX=3 1,1 3,4,1,1,2
MatchOutsideMap=true 2,14 1,1,1,1,3
OverflowBorder=true 2,2 1,1,1,1,3
WrapBorder=true 2,1 4,1,1,1,3
Disabled=true 1,1 1,1,1,1,2
END
}

test_chance_has_its_shares_and_an_edit_reshuffles_nothing() {
    tmx map.tmx 100 100 "$(layer G "$(yes 1 | head -n 10000 | paste -sd, - || true)")"
    rule 1 1 "$(properties Probability=0.5)" "$(layer input_G 1)" "$(layer outputA_G 2 "$(properties Probability=3)")" \
        "$(layer outputB_G 3)"
    tl-automap map.tmx --to csv > a.csv
    equal "$(tr , '\n' < a.csv | sort | uniq -c | awk '{ print int($1 / 625 + 0.5) }' | xargs)" '8 6 2'
    sed 's/"csv">1,/"csv">4,/' map.tmx > edited.tmx
    tl-automap edited.tmx --to csv | sed '1s/^4//' | cmp - <(sed '1s/^.//' a.csv)
    tl-automap map.tmx --seed 1 --to csv > b.csv
    exits 1 cmp a.csv b.csv
}

test_only_what_is_used_is_added_and_objects_are_put_and_deleted() {
    needs jq
    tmx map.tmx 3 1 "$(layer G 1,2,0)" '<objectgroup name="O"><object id="4" name="old" x="1" y="1" width="2" height="2"/>
        <object id="5" name="far" x="17" y="1" width="2" height="2"/></objectgroup>'
    picture noise u.png 8x8 ff0000 2
    picture noise v.png 8x8 0000ff 3
    rule 3 1 "$(properties DeleteTiles=true)" \
        '<tileset firstgid="21" name="u" tilewidth="8" tileheight="8"><image source="u.png"/></tileset>
        <tileset firstgid="31" name="v" tilewidth="8" tileheight="8"><image source="v.png"/></tileset>' \
        "$(layer input_G 2,0,7)" "$(layer output_Used 21,0,0 "$(properties lit=yes)")" "$(layer output_Idle 0,0,31)" \
        '<objectgroup name="output_O"><object name="new" x="2" y="3" width="4" height="4"/></objectgroup>'
    quietly tl-automap map.tmx -o out.tmj
    equal "$(jq -c '[.tilesets[].name, (.layers[] | .name, .properties[0].name // empty)]' out.tmj)" '["t","u","G","O","Used","lit"]'
    equal "$(jq -c '[.layers[1].objects[] | [.id, .name, .x, .y]]' out.tmj)" '[[5,"far",17,1],[6,"new",10,3]]'
}

test_objects_that_are_put_together_refer_to_each_other() {
    needs jq
    tmx map.tmx 3 1 "$(layer G 1,0,1)"
    rule 1 1 "$(layer input_G 1)" '<objectgroup name="output_O"><object id="8" x="1" y="1" width="2" height="2">
        <properties><property name="gate" type="object" value="7"/></properties></object>
        <object id="7" x="4" y="4" width="2" height="2"/></objectgroup>'
    quietly tl-automap map.tmx -o out.tmj
    equal "$(jq -c '[.layers[1].objects[] | [.id, .properties[0].value]]' out.tmj)" '[[1,2],[2,null],[3,4],[4,null]]'
}

test_check_misses_no_object_or_property_and_passes_after_a_run() {
    local edit message delete
    for delete in false true; do
        tmx map.tmx 2 1 "$(layer G 1,1)" "$(layer M 2,2)"
        rule 1 1 "$(properties DeleteTiles=$delete)" "$(layer input_G 1)" "$(layer output_M 2 "$(properties lit=yes)")" \
            '<objectgroup name="output_O"><object id="8" name="key" x="1.123456789" y="1" width="2" height="2">
            <properties><property name="gate" type="object" value="7"/><property name="hp" value="3"/></properties>
            </object><object id="7" name="gate" gid="3" x="0" y="8" width="8" height="8"/></objectgroup>'
        exits 1 tl-automap map.tmx --check
        tl-automap map.tmx -o ruled.tmx
        tl-automap map.tmx -o ruled.tmj
        quietly tl-automap ruled.tmx ruled.tmj --check
        while IFS=: read -r edit message; do
            sed "$edit" ruled.tmx > map.tmx
            exits 1 tl-automap map.tmx --check
            says "$message"
        done << 'END'
/name="lit"/d:layer "M" is not what the rules give, in its property "lit"
/name="gate".*x="8"/d:the rules add the object "gate" at 1,0
/name="hp"/s/3/4/:the rules add the object "key" at 0,0
END
    done
    sed 's|</objectgroup>|<object id="20" name="stale" x="1" y="1" width="2" height="2"/>&|' ruled.tmx > map.tmx
    exits 1 tl-automap map.tmx --check
    says 'the rules remove the object "stale" at 0,0'
}

test_a_locked_layer_stays() {
    tmx map.tmx 1 1 '<group name="g" locked="1">' "$(layer G 1)" '</group>'
    rule 1 1 "$(layer input_G 1)" "$(layer output_G 2)"
    gives 1
    rule 1 1 "$(properties IgnoreLock=true)" "$(layer input_G 1)" "$(layer output_G 2)"
    gives 2
}

test_an_infinite_map_grows() {
    needs jq
    tmx map.tmx 1 1 '<layer name="G"><data encoding="csv"><chunk x="0" y="0" width="2" height="1">1,0</chunk></data></layer>'
    sed -i.old 's/<map /&infinite="1" /' map.tmx
    rule 2 1 "$(layer input_G 0,1)" "$(layer output_G 2,0)"
    quietly tl-automap map.tmx -o out.tmj
    equal "$(jq -c '[.layers[0].chunks[] | [.x, .y, (.data | index(1) // index(2))]]' out.tmj)" '[[-16,0,15],[0,0,0]]'
}

test_lists_filter_and_include() {
    tmx town1.tmx 1 1 "$(layer G 1)"
    cp town1.tmx cave.tmx
    mkdir more
    tmx one.tmx 1 1 "$(layer input_G 1)" "$(layer output_G 2)"
    tmx two.tmx 1 1 "$(layer input_G 2)" "$(layer output_G 3)"
    printf '[nothing]\r\n..\\two.tmx\r\n' > more/rules.txt
    printf '# first\nmore/rules.txt\n// then\n one.tmx \n[town*]\ntwo.tmx\n' > rules.txt
    equal "$(tl-automap cave.tmx --to csv)" 2
    equal "$(tl-automap town1.tmx --to csv)" 3
}

test_faults_in_the_rules_are_named_and_change_no_map() {
    tmx map.tmx 1 1 "$(layer G 1)"
    cp map.tmx before.tmx
    exits 1 tl-automap map.tmx --in-place
    says 'there is no rules.txt'
    tmx good.tmx 1 1 "$(layer input_G 1)" "$(layer output_G 2)"
    tmx unnamed.tmx 1 1 "$(layer input_G 1)" "$(layer Notes 2)"
    tmx half.tmx 1 1 "$(layer input_G 1)"
    echo '<map' > broken.tmx
    echo rules.txt > loop.txt
    local line message
    while read -r line message; do
        printf 'good.tmx\n%s\n' "$line" > rules.txt
        exits 1 tl-automap map.tmx --in-place
        says "$message"
        cmp map.tmx before.tmx
    done << 'END'
absent.tmx rules.txt:2: error: there is no file absent.tmx
loop.txt loop.txt:1: error: rules.txt includes itself
unnamed.tmx layer "Notes" is no layer of a rule map
half.tmx it has no layer output_NAME
broken.tmx broken.tmx:
END
    echo good.tmx > rules.txt
    exits 1 tl-automap map.tmx broken.tmx --in-place
    cmp map.tmx before.tmx
    exits 2 tl-automap map.tmx -o good.tmx
}

test_check_in_place_and_out_dir() {
    mkdir -p maps/deep
    tmx a.tmx 2 1 "$(layer G 3,1)"
    tmx b.tmx 2 1 "$(layer G 3,3)"
    rule 1 1 "$(layer input_G 1)" "$(layer output_G 2)"
    tl-convert a.tmx -o maps/a.tmx
    tl-convert b.tmx -o maps/deep/b.tmj
    local maps=(maps/a.tmx maps/deep/b.tmj --rules rules.txt)
    exits 1 tl-automap "${maps[@]}" --check
    says 'layer "G" is not what the rules give, in 1 cell from 1,0'
    lacks stderr b.tmj
    quietly tl-automap "${maps[@]}" --out-dir out --depfile out.d
    has out.d rule.tmx
    quietly tl-diff out/deep/b.tmj b.tmx
    quietly tl-automap "${maps[@]}" --in-place
    quietly tl-diff out/a.tmx maps/a.tmx
    quietly tl-automap "${maps[@]}" --check
    exits 2 tl-automap "${maps[@]}"
}

test_in_place_only_the_cells_change() {
    tmx map.tmx 2 1 '<!-- by the pond -->' "$(layer G 3,1)"
    sed -i 's/$/\r/' map.tmx
    sed 's/>3,1</>3,2</' map.tmx > expected.tmx
    rule 1 1 "$(layer input_G 1)" "$(layer output_G 2)"
    quietly tl-automap map.tmx --in-place
    cmp map.tmx expected.tmx
}

test_the_project_names_the_rules_of_a_map_without_any_beside_it() {
    tmx map.tmx 1 1 "$(layer G 1)"
    rule 1 1 "$(layer input_G 1)" "$(layer output_G 2)"
    mkdir maps
    tl-convert map.tmx -o maps/map.tmx
    exits 1 tl-automap maps/map.tmx --to csv
    echo '{"automappingRulesFile": "rules.txt"}' > game.tiled-project
    equal "$(tl-automap maps/map.tmx --to csv)" 2
    echo '{' > game.tiled-project
    exits 1 tl-automap maps/map.tmx --to csv
    says game.tiled-project
}

test_a_grid_gives_a_layer_its_cells_and_the_map_its_size() {
    tmx map.tmx 1 1 "$(layer Floor 8)" "$(layer set 1)"
    rule 1 2 "$(layer input_set 1/2)" "$(layer output_Floor 0/5)"
    printf '1,2\n2,2\n' | tl-convert --from csv | tl-automap map.tmx --grid - --layer set -o out.tmx
    equal "$(tl-convert out.tmx --layer 1 --to csv | paste -sd/ -)" 8,0/5,0
    echo 9 > grid.csv
    exits 1 tl-automap map.tmx --grid grid.csv --layer set -o out.tmx
    says 'no tile for the code 9'
    exits 1 tl-automap map.tmx --grid grid.csv --layer Set2 -o out.tmx
    says '  Floor'
}

test_large_layers_are_compressed_alike_with_any_jobs() {
    tmx map.tmx 200 100 "$(layer G "$(seq 20000 | awk '{ print $1 * $1 % 7 }' | paste -sd, -)")"
    rule 1 1 "$(layer input_G 1)" "$(layer output_M 2)"
    tl-automap map.tmx --encoding zlib -j 1 -o a.tmx
    tl-automap map.tmx --encoding zlib -j 4 -o b.tmx
    cmp a.tmx b.tmx
}

test_tileds_own_tests_are_met() {
    needs_corpus
    local result count=0
    for result in "$TILELOOM_CORPUS"/rules/tiled/tests/automapping/*/map-result.tmx; do
        quietly tl-automap "${result%-result.tmx}.tmx" -o out.tmx
        quietly tl-diff out.tmx "$result"
        count=$((count + 1))
    done
    [ $count -ge 14 ]
}
