# shellcheck shell=bash
# tl-validate: each rule fires at the right place, and keeps quiet at a near miss.

# map GROUND [UPPER [OBJECT...]]: writes map.json. Layers are rows of digits between slashes, and
# an object is KIND,X,Y[,NAME[,WAIVED RULES]].
map() {
    jq -n --args '
        def rows: split("/") | map(explode | map(. - 48));
        $ARGS.positional as $a | ($a[0] | rows) as $ground |
        {width: ($ground[0] | length), height: ($ground | length),
         layers: [$a[:2][] | select(. != "") | {name: "", rows: rows}],
         objects: [$a[2:][] | split(",") |
             {kind: .[0], x: (.[1] | tonumber), y: (.[2] | tonumber), name: (.[3] // ""),
              properties: (if .[4] then {waive: .[4]} else {} end)}]}' "$@" > map.json
}

# finds EXPECTED ARGUMENT...: the findings are these, as "rule count layer:x,y ...; rule ...".
finds() {
    local expected=$1 status=0
    shift
    tl-validate --format json "$@" > report.json || status=$?
    equal "$(jq -r '[.findings[] | [.rule, .count, (.cells[] | "\(.layer):\(.x),\(.y)")] |
        map(tostring) | join(" ")] | "found " + join("; ")' report.json)" "found $expected"
    equal "$status" "$(jq '[.findings[] | select(.severity == "error")][:1] | length' report.json)"
}

# The small tileset, and on layer 2 a ledge (4) that can be entered from the left only.
setup() {
    needs jq
    small_tileset
    printf '[Tile ledge]\nLayer = 2\nCode = 4\nImage = rock.png\nWalk = left\n' >> tileset.ini
}

use_masks() {
    tl-mask --style "$1" --size 8 -o masks
    sed -i.old 's/^TileHeight.*/&\nMasks = masks/' tileset.ini
}

test_clean_run_is_silent() {
    setup
    map 123/133 000/010 start,1,0 item,2,1
    quietly tl-validate map.json --strict
    [ ! -s stdout ]
    quietly tl-validate --strict
}

test_all_faults_of_a_tileset_in_one_run() {
    setup
    rm water.png
    picture flat sand.png 8x9 fff
    head -c 60 grass.png > cut.png
    mv cut.png grass.png
    printf '[Tile bush]\nLayer = 2\nCode = 3\nImage = rock.png\n' >> tileset.ini
    map 129
    finds "missing-file 1; wrong-size 1; duplicate-code 1; unreadable 1; unknown-code 1 1:2,0" map.json
    exits 1 tl-validate
    says "tileset.ini:6: error: water.png"
    says "[missing-file]"
}

test_unreadable_map_does_not_stop_the_others() {
    setup
    echo '{"width": ' > bad.json
    map 19
    finds "unreadable 1; unknown-code 1 1:1,0" bad.json map.json
    equal "$(jq -r '[.findings[].file] | join(" ")' report.json)" "bad.json map.json"
    exits 2 tl-validate absent.json
    exits 2 tl-validate map.json -t absent.ini
}

test_unreadable_tileset_leaves_the_rules_that_need_none() {
    setup
    echo '[TileMap' > tileset.ini
    map 33 "" item,2,0
    finds "unreadable 1; object-outside 1 1:2,0" map.json
}

test_empty_mask() {
    setup
    use_masks round
    picture flat masks/SE.png 8x8 black
    finds "empty-mask 1"
    has report.json "mask SE is"
    picture fill masks/SE.png 7,7,1,1 010101
    finds "" --ignore mask-seam
}

test_mask_seam() {
    setup
    use_masks square
    picture fill masks/N.png 6,0,2,7 white
    finds "mask-seam 1"
    has report.json "N left of N"
    tl-mask --style square --size 8 -o masks
    picture fill masks/N.png 3,0,2,5 white
    finds ""
}

test_no_style_has_mask_seams() {
    needs jq
    printf '[TileMap]\nMasks = m.png\n[Tile a]\nCode = 1\nImage = a.png\n' > tileset.ini
    for size in 4x4 8x8 16x16 15x23 32x32 64x32; do
        picture flat a.png $size white
        for style in round square rough dither; do
            tl-mask --style $style --size $size -o m.png
            finds ""
        done
    done
}

test_unknown_code() {
    setup
    map 393/339 004/500
    finds "unknown-code 2 1:1,0 1:2,1; unknown-code 1 2:0,1" map.json
    printf '3,3\n3,3\n3,7\n' > map.csv
    exits 1 tl-validate map.csv
    says "map.csv:3: error: code 7 of layer 1 has no tile at 1,2"
}

test_object_outside() {
    setup
    map 33/33 "" door,2,1 door,0,-1 door,1,1
    finds "object-outside 2 1:2,1 1:0,-1" map.json
}

test_stale_cache() {
    setup
    map 23/33
    tl-cache map.json -o map.tlc
    map 23/33 00/00 label,1,1
    finds "" map.json --cache map.tlc
    finds "stale-cache 1" map.json --cache map.tlc --transitions clockwise
    map 33/33
    finds "stale-cache 1" map.json --cache map.tlc
    equal "$(jq -r '.findings[0].file' report.json)" map.tlc
    finds "unreadable 1" map.json --cache tileset.ini
    exits 2 tl-validate map.json map.json --cache map.tlc
}

test_object_blocked() {
    setup
    map 3331/3333 0041/0000 start,0,0 item,3,0 spawn,2,0 label,3,0
    finds "object-blocked 1 1:3,0" map.json
}

test_blocked_start_causes_no_other_finding() {
    setup
    map 1333/3333 0040/0000 start,0,0 item,3,1
    finds "object-blocked 1 1:0,0" map.json
    map 1133 "" start,0,0 item,3,0
    finds "object-blocked 1 1:0,0" map.json
}

test_unreachable_object_and_area() {
    setup
    map 3313/3133 "" start,0,0 item,3,0,Key trigger,1,1 label,3,1
    finds "unreachable-object 1 1:3,0; unreachable-object 1 1:1,1; unreachable-area 3 1:3,0 1:2,1 1:3,1" map.json
    has report.json 'Key\" at 3,0'
    map 3333/3133 "" start,0,0 item,3,0
    finds "" map.json
    map 3313/3133 "" item,3,0
    finds "unchecked 1" map.json
}

test_one_way_trap() {
    setup
    map 3333 0400 start,0,0
    finds "one-way-trap 2 1:2,0 1:3,0" map.json
    map 3333/3333 0400/0000 start,0,0
    finds "" map.json
    map 3333 0400 start,3,0
    finds "unreachable-area 2 1:0,0 1:1,0" map.json
}

test_starts_disconnected() {
    setup
    map 313 "" start,0,0 start,2,0
    finds "starts-disconnected 1 1:2,0" map.json
    finds "" map.json --waive 'starts-disconnected 0,0,1,1'
    map 333 040 start,0,0 start,2,0
    finds "starts-disconnected 1 1:2,0" map.json
    map 333 "" start,0,0 start,2,0
    finds "" map.json
}

test_forbidden_neighbours() {
    setup
    printf '[Validate]\nForbid = grass, water\nForbid = rock, 1\n' >> tileset.ini
    map 232/313/232
    finds "forbidden-neighbours 4 1:1,0 1:0,1 1:2,1 1:1,2" map.json
    map 323/212/323 100/000/000
    finds "" map.json
    finds "forbidden-neighbours 1 1:1,1" map.json --forbid water,sand
    map 122 100
    finds "forbidden-neighbours 1 2:0,0" map.json
    exits 2 tl-validate map.json --forbid lava,water
    says '"lava", which is no tile'
}

test_stale_and_orphan_atlases() {
    setup
    for how in "--layout strip" "--extrude 1 --pack" ""; do
        rm -rf baked
        # shellcheck disable=SC2086 # several words
        tl-bake -t tileset.ini -o baked $how
        finds "" --atlases baked
    done
    cp baked/3.png baked/9.png
    cp baked/3.png baked/logo.png
    picture fill sand.png 0,0,1,1 black
    finds "stale-atlas 1; orphan-atlas 1" --atlases baked
    equal "$(jq -r '[.findings[].file] | join(" ")' report.json)" "baked/2.png baked/9.png"
    tl-bake -t tileset.ini -o baked
    rm baked/9.png baked/1.png
    finds "stale-atlas 1" --atlases baked
    has report.json "1.png is missing"
    rm baked/tileset.json
    tl-bake water.png --layout strip -o baked/1.png
    finds "" --atlases baked
    exits 2 tl-validate --atlases absent
    mkdir empty
    finds "missing-file 1" --atlases empty
}

test_equal_height() {
    setup
    sed -i.old 's/^Image = sand.png/&\nHeight = 7/; s/^Image = grass.png/&\nHeight = 7/' tileset.ini
    map 221/231
    finds "equal-height 1 1:1,1" map.json
    map 211/131
    finds "" map.json
    for code in $(seq 4 60); do
        printf '[Tile t%d]\nCode = %d\nImage = sand.png\nHeight = 7\n' "$code" "$code"
    done >> tileset.ini
    { seq -s, 4 30; seq -s, 34 60; } > map.csv
    exits 0 tl-validate map.csv --format json
    equal "$(jq -c '[.findings[].count] | [length, last]' stdout)" "[21,33]"
}

test_ground_hole() {
    setup
    map 33/03 00/00
    finds "ground-hole 1 1:0,1" map.json
    printf '[Tile void]\nCode = 0\nImage = sand.png\n' >> tileset.ini
    finds "" map.json
}

test_broken_object() {
    setup
    map 333/333/333 020/003/000
    finds "broken-object 2 2:1,0 2:2,1" map.json
    map 333/333/333 023/030/200
    finds "" map.json
    picture flat wall.png 24x8 808080
    printf '[Tile wall]\nLayer = 2\nCode = 5\nImage = wall.png\n' >> tileset.ini
    map 33333 56667
    finds "" map.json
    map 33333 56000
    finds "broken-object 1 2:1,0" map.json
}

test_duplicate_object() {
    setup
    map 33 "" item,1,0,Key item,0,0,Key item,1,0,Key start,0,0
    finds "duplicate-object 1 1:1,0" map.json
    map 33 "" item,1,0,Key item,1,0,Map spawn,1,0,Key item,1,0,Key,speck start,0,0
    finds "" map.json
}

test_no_start() {
    setup
    map 33 "" item,1,0
    finds "no-start 1" map.json --error no-start
    map 33 "" start,1,0
    finds "" map.json --error no-start
}

test_unused_tile() {
    setup
    map 13/33 12/43
    mv map.json first.json
    finds "unused-tile 1" first.json --warn unused-tile
    has report.json "sand is on none"
    map 22
    finds "" first.json map.json --warn unused-tile
    finds "" --warn unused-tile
}

test_texture_seam() {
    setup
    finds "" --warn texture-seam
    for x in 0 1 2 3 4 5 6 7; do
        picture fill sand.png $x,0,1,8 $x$x$x
    done
    picture fill grass.png 0,7,8,1 black # mortar between bricks
    finds "texture-seam 1" --warn texture-seam
    has report.json "sand shows a seam where its right edge"
}

test_speck() {
    setup
    map 3333/3233/3333
    finds "" map.json
    finds "speck 1 1:1,1" map.json --warn speck
    map 3333/3233/3323
    finds "" map.json --warn speck
}

test_severities() {
    setup
    map 303
    exits 0 tl-validate map.json
    says "map.json:8: warning: there is no ground at 1,0"
    quietly tl-validate map.json -q
    exits 1 tl-validate map.json --strict
    rm rock.png
    printf '[validate]\nground-hole = Error\nmissing-file = ignore\nspek = warn\n' >> tileset.ini
    exits 1 tl-validate map.json
    says "did you mean speck?"
    lacks stderr rock.png
    grep -v spek tileset.ini > mended.ini
    exits 0 tl-validate map.json -t mended.ini --warn ground-hole
    exits 2 tl-validate map.json --ignore ground-hol
    says "did you mean ground-hole?"
}

test_wrong_settings_are_findings() {
    setup
    printf '[Validate]\nspeck = loud\nForbid = water\nWaive = speck 1,2\nForbid = 1, lava\n' >> tileset.ini
    finds "unreadable 1; unreadable 1; unreadable 1; unreadable 1"
    equal "$(jq -c '[.findings[].line]' report.json)" "[29,30,31,32]"
}

test_waivers() {
    setup
    map 31333 "" start,0,0 "item,2,0,Key in a box" item,3,0,Map item,4,0,,unreachable-object
    printf '[Validate]\nWaive = unreachable-area 2,0,2,1 in map.json\n' >> tileset.ini
    printf 'Waive = unreachable-object object Key in a box\n' >> tileset.ini
    finds "unreachable-object 1 1:3,0; unreachable-area 1 1:4,0" map.json
    cp map.json other.json
    finds "unreachable-area 3 1:2,0 1:3,0 1:4,0" other.json \
        --waive 'unreachable-object object "Map" in ./other.json'
    exits 2 tl-validate map.json --waive 'speck everywhere'
}

test_giant_findings_stay_short() {
    setup
    head -c 250000 /dev/zero | tr '\0' '\11' > map.raw
    exits 1 tl-validate map.raw --size 500x500 --format json
    equal "$(jq -c '[.findings[] | .count, (.cells | length)]' stdout)" "[250000,100]"
    seq -s, 4 255 > map.csv
    exits 1 tl-validate map.csv --format json
    equal "$(jq -c '[.findings[].count] | [length, add]' stdout)" "[21,252]"
}

test_standard_input() {
    setup
    map 39
    tl-convert map.json -o map.tlm
    finds "unknown-code 1 1:1,0" < map.tlm
    tl-convert map.json | finds "unknown-code 1 1:1,0"
    tl-convert map.json | finds "unknown-code 1 1:1,0" -
    true | finds "unreadable 1"
    true | finds "unreadable 1" -
    : > empty
    finds "unreadable 1" < empty
    { sleep 0.2 && cat map.tlm; } | finds "unknown-code 1 1:1,0"
    finds "" < /dev/null
    mkfifo idle
    finds "" --no-map <> idle
    exits 2 tl-validate --no-map map.tlm
}

test_map_with_its_own_pictures() {
    setup
    rm tileset.ini
    printf '1\n3\n8\n8\n2\nsand.png\ngrass.png\n0,0|1,0|1,1|\n' > map.txt
    finds "" map.txt
    rm grass.png
    finds "missing-file 1" map.txt
}

test_missing_sheet_is_one_finding() {
    needs jq
    cat > map.tmx << 'END'
<map orientation="orthogonal" width="3" height="1" tilewidth="8" tileheight="8">
<tileset firstgid="1" name="t" tilewidth="8" tileheight="8" tilecount="3" columns="3">
<image source="sheet.png" width="24" height="8"/></tileset>
<layer name="L" width="3" height="1"><data encoding="csv">1,2,3</data></layer></map>
END
    finds "missing-file 1" map.tmx
    picture flat sheet.png 24x8 white
    finds "" map.tmx
}

test_formats_keep_names_plain() {
    not_on_windows "Windows does not allow colons in a name"
    setup
    needs xmllint
    map 33 "" $'item,5,0,\e[2J\n::x::<b>&%0A##[a][l](u){0}' spawn,6,0 start,0,0
    mv map.json '::a b,c.json'
    exits 1 tl-validate '::a b,c.json'
    equal "$(grep -c '^\./::a b,c.json:' stderr) $(wc -l < stderr)" "2 2"
    lacks stderr $'\e'
    lacks stderr '##['
    exits 1 tl-validate './::a b,c.json' --format github
    equal "$(grep -c '^::error file=%3A%3Aa b%2Cc.json,line=' stdout) $(wc -l < stdout)" "2 2"
    has stdout '%250A'
    exits 1 tl-validate '::a b,c.json' --format sarif
    equal "$(jq -r '.runs[0].results[0].locations[0][].artifactLocation.uri' stdout)" \
        %3A%3Aa%20b%2Cc.json
    jq -r '.runs[0].results[0].message.text' stdout > message
    has message '\[l\](u){{0}}'
    exits 1 tl-validate '::a b,c.json' --format junit -o report.xml
    says "[object-outside]"
    equal "$(xmllint --xpath 'concat(count(//testcase), count(//failure), count(//b))' report.xml)" 320
    has report.xml 'name="object-outside (finding 2)"'
}

test_clean_reports() {
    setup
    needs xmllint
    map 303
    exits 0 tl-validate map.json --format junit
    equal "$(xmllint --xpath 'string(//testsuite/@failures)' stdout)" 0
    exits 1 tl-validate map.json --format junit --strict
    equal "$(xmllint --xpath 'string(//testsuite/@failures)' stdout)" 1
    quietly tl-validate --format sarif
    equal "$(jq -c '.runs[0] | [.results, (.tool.driver.rules | length)]' stdout)" "[[],38]"
}

test_picture_marks_every_cell() {
    setup
    head -c 200 /dev/zero | tr '\0' '\3' > map.raw
    tl-render map.raw --size 20x10 -o plain.png
    quietly tl-validate map.raw --size 20x10 --picture clean.png
    picture same plain.png clean.png
    exits 2 tl-validate map.raw --size 20x10 --picture grass.png
    exits 1 tl-validate map.raw --size 20x10 --forbid grass,grass --picture marked.png
    [ "$(picture pixel marked.png 159 79)" != "$(picture pixel plain.png 159 79)" ]
    head -c 1024 /dev/zero | tr '\0' '\11' > map.raw
    exits 1 tl-validate map.raw --size 1024x1 --picture wide.png
    equal "$(picture size wide.png)" 4096x4
}

test_manual_explains_every_rule() {
    needs jq
    quietly tl-validate --list-rules
    equal "$(wc -l < stdout)" 38
    for rule in $(tl-validate --list-rules --format json | jq -r '.rules[].rule'); do
        has "$ROOT/man/tl-validate.1" ".It Cm $rule"
    done
}

test_real_game() {
    needs jq
    needs_corpus
    local game=$TILELOOM_CORPUS/lyphia
    exits 0 tl-validate "$game"/maps/*.map -t "$game/layers" --format json
    equal "$(jq -r '[.findings[] | "\(.rule) \(.file | split("/")[-1]) \(.count)"] | join("; ")' stdout)" \
        "orphan-atlas 51.png 1; unreachable-area lyphia.map 6"
}

# Adds moss (4) with drawn edges toward sand, from a brush that is truly of the layout corner16.
add_moss() {
    tl-bake --pair sand,grass --layout corner16 -o brush.png
    printf '[Tile moss]\nCode = 4\nAutotile = brush.png @0,0 %s\n' "$1" >> tileset.ini
}

test_autotile_seam() {
    setup
    cp tileset.ini plain.ini
    add_moss corner16
    finds "" --warn texture-seam
    cp plain.ini tileset.ini
    add_moss sides16
    finds "autotile-seam 1"
    equal "$(jq '.findings[0].line' report.json)" "$(wc -l < tileset.ini)"
}

test_drawn_edges_need_no_heights() {
    setup
    add_moss "corner16 against sand"
    sed -i.old 's/^Code = [234]$/&\nHeight = 7/' tileset.ini
    sed -i.old '/^Layer = 2/,/^Image/{/^Height/d}' tileset.ini
    map 24/24
    finds "" map.json
    map 34
    finds "equal-height 1 1:1,0" map.json
    sed -i.old 's/^Image = grass.png/&\nMasks = none/' tileset.ini
    finds "" map.json
}

test_shape_that_a_kit_lacks() {
    setup
    picture flat rail.png 24x8 806040
    printf '[Layout rails]\nRow = E EW W\n[Tile rail]\nLayer = 2\nCode = 5\nAutotile = rail.png rails\n' >> tileset.ini
    map 333/333 555/000
    finds "" map.json --ignore autotile-seam
    map 333/333 555/050
    finds "unknown-code 1" map.json --ignore autotile-seam
}

test_base_and_solid() {
    setup
    picture flat gate.png 24x16 806040
    printf '[Tile gate]\nLayer = 2\nCode = 5\nImage = gate.png\nBase = 1\nSolid = X.X\n' >> tileset.ini
    map 333/333/333 000/567/000 start,0,2 item,0,0
    finds "" map.json
    sed -i.old 's/X\.X/XXX/' tileset.ini
    finds "unreachable-object 1 1:0,0" map.json --ignore unreachable-area
    map 333/333/333 000/560/000
    finds "broken-object 1 2:1,1" map.json
}

test_atlases_of_drawn_and_moving_tiles() {
    setup
    add_moss corner16
    picture noise lava.png 16x8 e04010 6
    printf '[Tile lava]\nCode = 300\nImage = lava.png @0,0\nAnimation = 2 100\nMasks = none\n' >> tileset.ini
    tl-bake -t tileset.ini -o baked
    finds "" --atlases baked
    picture fill lava.png 15,0,1,1 black
    picture fill brush.png 0,0,1,1 black
    finds "stale-atlas 1; stale-atlas 1" --atlases baked
    echo 1,2,3,4,300 > map.csv
    finds "unused-tile 1; unused-tile 1; unused-tile 1" map.csv --warn unused-tile
}
