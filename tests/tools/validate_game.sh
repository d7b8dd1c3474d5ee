# shellcheck shell=bash
# tl-validate on maps from editors: their own collision, links, properties and baselines.

# tmx NAME ROWS [OBJECT...]: writes NAME.tmx, with cells of 8 px. In ROWS, between slashes, a digit
# is a gid of the ground, and # lies on the layer $walls. Tile 2 collides, 3 has a full shape, 4 one
# on its upper half, and 5 is of the class lava. $grid has further attributes of the map.
tmx() {
    local name=$1 rows=$2 first=${2%%/*} cells
    shift 2
    cells=$(tr -d / <<< "$rows" | sed 's/./&,/g; s/,$//')
    local size="width=\"${#first}\" height=\"$(((${#rows} + 1) / (${#first} + 1)))\""
    [ -e sheet.png ] || picture noise sheet.png 40x8 40a040 1
    cat > "$name.tmx" << END
<map ${grid:-orientation=\"orthogonal\"} $size tilewidth="8" tileheight="8">
<tileset firstgid="1" name="t" tilewidth="8" tileheight="8"><image source="${sheet:-sheet.png}"/>
<tile id="1"><properties><property name="collides" type="bool" value="true"/></properties></tile>
<tile id="2"><objectgroup><object width="8" height="8"><ellipse/></object></objectgroup></tile>
<tile id="3"><objectgroup><object width="8" height="4"/></objectgroup></tile>
<tile id="4" type="lava"/></tileset>
<layer name="Ground" $size><data encoding="csv">${cells//#/1}</data></layer>
<layer name="${walls:-Collision}" $size visible="0"><data encoding="csv">$(tr '1-9#' '0000000001' <<< "$cells")</data></layer>
<objectgroup name="Things">
$(printf '%s\n' "$@")
</objectgroup></map>
END
}

# at KIND X Y [ATTRIBUTES [NAME[:TYPE]=VALUE...]]: an object on that cell.
at() {
    local property name
    printf '<object type="%s" x="%d" y="%d" width="8" height="8" %s><properties>' \
        "$1" $(($2 * 8)) $(($3 * 8)) "${4:-}"
    for property in "${@:5}"; do
        name=${property%%=*}:string
        printf '<property name="%s" type="%s" value="%s"/>' "${name%%:*}" \
            "$(cut -d: -f2 <<< "$name")" "${property#*=}"
    done
    printf '</properties></object>'
}

# warp X Y MAP X Y [ATTRIBUTES]
warp() {
    at warp "$1" "$2" "${6:-}" "map=$3" "x=$4" "y=$5"
}

settings() {
    printf '%s\n' '[Validate]' "$@" > tileloom.ini
}

# finds EXPECTED ARGUMENT...: the findings are these, as "file rule x,y ...; file rule ...".
finds() {
    local expected=$1 status=0
    shift
    needs jq
    tl-validate --strict --format json "$@" > report.json || status=$?
    equal "$(jq -r '[.findings[] | [.level // (.file | sub("\\.tmx$"; "")), .rule,
        (.cells[] | "\(.x),\(.y)")] | join(" ")] | "found " + join("; ")' report.json)" "found $expected"
    equal "$status" $((${#expected} > 0))
}

# between ROW [OBJECT...]: a.tmx has a start left of that, and an item right of it.
between() {
    tmx a "1${1}1" "$(at start 0 0)" "$(at item $((${#1} + 1)) 0)" "${@:2}"
}

test_what_is_solid_by_default() {
    for cell in '#' 2 3; do
        between "$cell"
        finds "a unreachable-object 2,0" a.tmx
    done
    between 145
    finds "" a.tmx
    walls=COLLISIONS between '#'
    finds "a unreachable-object 2,0" a.tmx
    walls=Roofs between '#'
    finds "a unchecked" a.tmx
}

test_solid_objects_of_any_shape() {
    for wall in '<object type="collision" x="8" width="8" height="8"/>' \
        '<object type="collision" x="8" y="-1" width="8" height="10"><ellipse/></object>' \
        '<object type="collision" x="16" y="0" width="8" height="8" rotation="90"/>' \
        '<object type="Collision" x="8"><polygon points="0,0 12,0 0,12"/></object>' \
        '<object type="collision-line" x="16"><polyline points="0,0 0,8"/></object>' \
        '<object type="collision" x="15" width="2" height="8"/>' \
        '<object gid="3" x="8" y="8" width="8" height="8"/>' "$(at rock 1 0 "" solid:bool=true)"; do
        between 11 "$wall"
        finds "a unreachable-object 3,0" a.tmx
    done
    between 11 '<object type="collision" x="8" width="16" height="3"/>' \
        '<object type="collision" x="8" y="8"><polyline points="0,0 16,0"/></object>' \
        '<object gid="4" x="8" y="6" width="8" height="6"/>' "$(at rock 1 0 "" solid:bool=false)"
    finds "" a.tmx
    tmx a 111 "$(at start 0 0)" "$(at item 2 0 "" solid:bool=true)"
    finds "" a.tmx
}

test_solid_replaces_the_defaults() {
    between '#23'
    settings 'Solid = kind lava'
    finds "a unchecked" a.tmx
    for solid in 'layer coll*' 'property Collides' shapes 'value 3' 'kind lava, layer "Collision"'; do
        settings "Solid = $solid"
        finds "a unreachable-object 4,0" a.tmx
    done
    mv tileloom.ini other.ini
    printf '[Validate]\nStart = item\nstarts-disconnected = error\n' >> other.ini
    finds "a starts-disconnected 4,0" a.tmx --config other.ini
    exits 2 tl-validate a.tmx --config absent.ini
}

# Each start is on the cell 0,0.
test_reach_on_every_orientation() {
    point() { echo "<object type=\"$1\" x=\"$2\" y=\"$3\"><point/></object>"; }
    local grid='orientation="isometric"'
    tmx a '1#/#1' "$(point start 4 4)" "$(point item 12 12)"
    finds "a unreachable-object 1,1" a.tmx
    tmx a '11/#1' "$(point start 4 4)" "$(point item 12 12)"
    finds "" a.tmx
    grid='orientation="staggered" staggeraxis="y" staggerindex="odd"'
    tmx a '11/#1' "$(point start 4 4)" "$(point item 12 4)"
    finds "a unreachable-object 1,0" a.tmx
    tmx a '11/1#' "$(point start 4 4)" "$(point item 12 4)"
    finds "" a.tmx
    grid='orientation="hexagonal" hexsidelength="4" staggeraxis="x" staggerindex="even"'
    tmx a '1#/#1' "$(point start 4 8)" "$(point item 10 12)"
    finds "" a.tmx
    grid='orientation="hexagonal" hexsidelength="4" staggeraxis="x" staggerindex="odd"'
    tmx a '1#/#1' "$(point start 4 4)" "$(point item 10 16)"
    finds "a unreachable-object 1,1" a.tmx
}

test_an_object_counts_with_its_whole_shape() {
    tmx a '#11/#11' "$(at start 2 0)" '<object type="trigger" width="16" height="16"/>' \
        '<object type="item" x="6" width="3" height="16"/>' '<object type="spawn"/>'
    finds "" a.tmx
    tmx a '#11/#11' "$(at start 2 0)" '<object type="trigger" width="8" height="16"/>' \
        '<object type="item" x="5" width="3" height="16"/>'
    finds "a object-blocked 0,0; a unreachable-object 0,0" a.tmx
    tmx a 111 '<object type="start" x="16" width="24" height="8"/>' "$(at sign 3 0)"
    finds "a object-outside 2,0; a object-outside 3,0" a.tmx
    tmx a 111 '<object type="fence" y="8"><polyline points="0,0 24,0"/></object>' \
        '<object type="item" gid="1" x="16" y="8" width="24" height="24"/>' "$(at collision -1 0)" \
        "$(at start 0 0)"
    finds "" a.tmx
}

test_own_art_is_checked_and_not_replaced() {
    small_tileset
    echo nonsense >> tileset.ini
    tmx a 151/101/111
    finds "" a.tmx
    finds "a ground-hole 1,1" a.tmx --warn ground-hole
    settings 'Jump = 1 1'
    finds "" a.tmx --warn ground-hole
    rm tileloom.ini
    tmx a 100/1#0/110
    sed -i.old 's|csv">1,0,0,1,1|csv">1,0,0,1,0|' a.tmx
    finds "" a.tmx --warn ground-hole
    tmx a 16
    finds "a unknown-code 1,0" a.tmx
    equal "$(jq '.findings[0].line' report.json)" 7
    small_tileset
    tmx a 35
    finds "a unknown-code 1,0" a.tmx -t tileset.ini
    finds "a forbidden-neighbours 1,0" a.tmx --forbid lava,3
    exits 2 tl-validate a.tmx --forbid lave,3
    head -c 40 sheet.png > cut.png
    sheet=cut.png tmx a 1
    finds "cut.png unreadable" a.tmx
}

test_a_missing_picture_is_one_finding_for_all_maps() {
    cp -R "$ROOT/samples/ci/." .
    rm maps/tiles.png
    finds "maps/tiles.tsx missing-file" maps/*.tmx
    echo text > maps/tiles.png
    finds "maps/tiles.png unreadable" maps/*.tmx
}

test_many_layers_and_wide_codes() {
    small_tileset
    printf '[Tile far]\nCode = 65535\nImage = sand.png\nWalk = none\n' >> tileset.ini
    needs jq
    jq -n '{width: 4, height: 1, layers: [{rows: [[3, 65535, 3, 300]]},
        (range(38) | {rows: [[0, 0, 0, 0]]}), {rows: [[0, 9, 0, 0]]}],
        objects: [{kind: "start", x: 0, y: 0}, {kind: "item", x: 2, y: 0},
            {kind: "trigger", x: 1, y: 0, properties: {width: 4}}]}' > m.json
    finds "m.json unknown-code 3,0; m.json unknown-code 1,0; m.json object-outside 1,0; m.json unreachable-object 2,0; m.json unreachable-object 1,0; m.json forbidden-neighbours 1,0" \
        m.json --forbid far,grass --ignore unreachable-area
    equal "$(jq '.findings[1].cells[0].layer' report.json)" 40
}

test_broken_and_blocked_links() {
    settings 'Link = warp: map, x, y' 'Link = door: map, to'
    mkdir sub
    sheet=../sheet.png tmx sub/b '1#1' "$(at spot 0 0 'name="Mat" id="7"')" "$(at spot 1 0 'name="Wall"')"
    tmx a 111111 "$(at start 0 0)" "$(warp 1 0 b 0 0)" "$(warp 2 0 sub/b.tmx 2 0)" \
        "$(at Door 3 0 "" map=b.tmx to=mat)" "$(at door 4 0 "" map=sub/b to:int=7)"
    finds "" a.tmx sub/b.tmx
    tmx a 111111 "$(at start 0 0)" "$(warp 0 0 c 0 0)" "$(warp 1 0 b 3 0)" "$(warp 2 0 b 1 0)" \
        "$(at door 3 0 "" map=b to=Rug)" "$(at door 4 0 "" map=b to=Wall)" "$(at warp 5 0 "" map=b x=1)"
    finds "a broken-link 0,0; a broken-link 1,0; a broken-link 3,0; a broken-link 5,0; a link-blocked 2,0; a link-blocked 4,0" a.tmx sub/b.tmx
    equal "$(jq -c '[.findings[].line]' report.json)" "[11,12,14,16,13,15]"
    echo 'Start = warp' >> tileloom.ini
    finds "a link-blocked 2,0; a link-blocked 4,0" a.tmx sub/b.tmx --ignore broken-link
}

test_reach_across_the_game() {
    settings 'Link = warp: map, x, y'
    tmx a '11#1' "$(at start 0 0)" "$(warp 1 0 b 0 0)" "$(at item 3 0)"
    tmx b '1#1#1' "$(warp 1 0 a 3 0)" "$(at item 4 0)"
    finds "b unreachable-object 4,0" a.tmx b.tmx
    finds "" a.tmx
    tmx c 1 "$(warp 0 0 b 4 0)"
    finds "c unreachable-map" a.tmx b.tmx c.tmx
    finds "" a.tmx b.tmx c.tmx --waive 'unreachable-map in c.tmx'
    # Two pockets that lead only to each other.
    tmx a '11#1' "$(at start 0 0)" "$(warp 1 0 b 0 0)" "$(warp 3 0 b 2 0)"
    tmx b '1#1' "$(warp 0 0 a 0 0)" "$(warp 2 0 a 3 0)"
    finds "a unreachable-object 3,0; b unreachable-object 2,0" a.tmx b.tmx
    finds "b unreachable-object 2,0" b.tmx
    # Without any start, every arrival is one.
    tmx a '11#1' "$(warp 1 0 b 0 0)" "$(warp 3 0 b 2 0)"
    finds "c unchecked" a.tmx b.tmx c.tmx --ignore broken-link
    echo '<map' > b.tmx
    finds "b unreadable" b.tmx a.tmx --ignore unchecked
    finds "a broken-link 1,0; a broken-link 3,0" a.tmx --ignore unchecked
}

test_a_link_that_names_nothing_is_unchecked() {
    settings 'Link = wrap: map, x, y'
    tmx a 1 "$(warp 0 0 b 0 0)"
    tmx b 1
    finds "tileloom.ini unchecked" a.tmx b.tmx
}

test_order_does_not_depend_on_threads() {
    settings 'Link = warp: map, x, y'
    tmx m '1#1' "$(warp 0 0 m1 1 0)" "$(at conflict 0 0)" "$(at item 2 0)"
    for i in $(seq 40); do cp m.tmx "m$i.tmx"; done
    echo '{"maps": [{"fileName": "m2.tmx", "x": 0, "y": 0}, {"fileName": "m.tmx", "x": 24, "y": 0}]}' > w.world
    exits 1 tl-validate m?*.tmx w.world -j 1
    mv stderr one
    exits 1 tl-validate m?*.tmx w.world -j 8
    cmp one stderr
    equal "$(grep -c merge-conflict one) $(grep -c link-blocked one)" "41 41"
}

# level NAME X ROWS NEIGHBOUR SIDE [ENTITY,X,Y[,LEVEL,ENTITY]...]: of an LDtk project. 1 is a wall.
level() {
    jq -n --args '$ARGS.positional as $a | ($a[2] | split("/")) as $rows |
        {__gridSize: 8, __cWid: ($rows[0] | length), __cHei: ($rows | length)} as $grid |
        {identifier: $a[0], iid: $a[0], worldX: ($a[1] | tonumber * 8), worldY: 0,
         __neighbours: [{levelIid: $a[3], dir: $a[4]}],
         layerInstances: [$grid + {__identifier: "Things", __type: "Entities", entityInstances:
             [$a[5:][] | split(",") | {__identifier: .[0], iid: ($a[0] + .[0]), __pivot: [0, 0],
              px: (.[1:3] | map(tonumber * 8)), fieldInstances: [select(.[3]) | {__identifier: "to",
              __type: "EntityRef", __value: {levelIid: .[3], entityIid: (.[3] + .[4])}}]}]},
             $grid + {__identifier: "Land", __type: "IntGrid", layerDefUid: 1,
              intGridCsv: ($rows | add | explode | map(. - 48))}]}' "$@"
}

project() {
    jq -s '{worldLayout: "Free", levels: ., defs: {layers: [{uid: 1, intGridValues:
        [{value: 1, identifier: "walls"}, {value: 2, identifier: "water"}]}]}}' > game.ldtk
}

test_ldtk_values_neighbours_and_references() {
    needs jq
    settings 'Solid = value walls' 'Start = Player'
    { level A 0 020/111/000 B e Player,0,0 && level B 3 00/10/00 A w && level C 9 0 A '<' Item,0,0; } | project
    finds "C unreachable-map" game.ldtk
    { level A 0 020/111/000 B e Player,0,0 Item,0,2 && level B 3 00/11/00 A w; } | project
    finds "A unreachable-object 0,2" game.ldtk
    finds "" game.ldtk --level b
    exits 2 tl-validate game.ldtk --level Z
    { level A 0 020/111/000 B e Player,0,0 Item,0,2 && level B 3 00/10/00 A w; } | project
    finds "" game.ldtk
    { level A 0 00 B '>' Player,0,0 Door,1,0,B,Door && level B 0 010 A '<' Door,0,0 Item,2,0; } | project
    finds "B unreachable-object 2,0" game.ldtk
    { level A 0 00 B '>' Player,0,0 Door,1,0,B,Door Key,0,0,B,Gone && level B 0 10 A '<' Door,0,0; } | project
    finds "A link-blocked 1,0; A dangling-reference 0,0" game.ldtk
    exits 1 tl-validate game.ldtk
    says "error: level A: link to the Door at 0,0 of B, which is blocked"
}

test_missing_layer() {
    tmx a 1
    settings 'Layers = ground, Things'
    finds "" a.tmx
    settings 'Layers = Ground, "Roofs, high"'
    finds "a missing-layer" a.tmx
    has report.json 'Roofs, high'
}

test_object_sections() {
    settings '[Object chest]' 'gold = int required' 'mass = number' 'open = bool' 'art = file' \
        'key = object' 'side = north | south' 'note = text' '[Object key]'
    tmx a 11 "$(at Chest 0 0 "" gold=12 mass:float=1.5 open:bool=true art=sheet.png key=Iron side=north \
        note=x more=1)" "$(at key 1 0 'name="Iron"')" "$(at label 0 0)" "$(at "" 1 0)"
    finds "" a.tmx
    for wrong in gold=1.5 gold= mass=heavy open=1 art=none.png key=Gold side=North note:int=1; do
        tmx a 11 "$(at chest 0 0 "" "$wrong" gold:int=1)"
        finds "a bad-property 0,0" a.tmx
    done
    tmx a 11 "$(at chets 0 0)" "$(at chets 1 0)"
    finds "a unknown-kind 0,0 1,0" a.tmx
    has report.json "did you mean chest?"
    rm tileloom.ini
    finds "" a.tmx
}

test_wrong_settings_name_their_lines() {
    tmx a 1
    settings 'Solid = layer' 'Link = warp' 'Link = warp: a, b, c, d' 'Strat = x' 'Layers = a,,b' \
        '[Object]' '[Object a]' 'b = integer' '[Objects b]'
    exits 1 tl-validate a.tmx
    equal "$(grep ^tileloom.ini stderr | cut -d: -f2 | xargs)" "2 3 4 5 6 7 9 10"
    settings "Start = $(seq -s, 65)"
    exits 1 tl-validate a.tmx
    says "limit of 64"
}

test_ids_references_and_conflicts() {
    tmx a 11 "$(at a 0 0 'id="1"' to:object=2 none:object=0)" "$(at b 1 0 'id="2"')"
    finds "" a.tmx
    tmx a 11 "$(at a 0 0 'id="1"' to:object=2)" "$(at b 1 0 'id="1"')" "$(at conflict 1 0)"
    finds "a duplicate-id 1,0; a dangling-reference 0,0; a merge-conflict 1,0" a.tmx
    tmx a 11 '<<<<<<< HEAD' "$(at a 0 0)" ======= '>>>>>>> theirs'
    finds "a merge-conflict" a.tmx
    equal "$(jq '.findings[0].line' report.json)" 10
}

test_unportable_paths() {
    mkdir -p repo/.git
    tmx a 1
    finds "" "$PWD/a.tmx"
    sheet=$PWD/sheet.png tmx a 1
    finds "a unportable-path" "$PWD/a.tmx"
    tmx a 1 "$(at a 0 0 "" 'script:file=C:/game/a.lua')"
    finds "a unportable-path" a.tmx
    sheet=../sheet.png tmx repo/a 1
    finds "repo/a unportable-path" repo/a.tmx
    rmdir repo/.git
    finds "" repo/a.tmx
}

test_baseline() {
    settings 'Link = warp: map, x, y' 'Layers = Sky' 'unreachable-area = warn'
    tmx a '111#11' "$(at start 0 0)" "$(warp 1 0 gone 0 0 'id="1"')" "$(at item 4 0)"
    exits 1 tl-validate ./a.tmx --format json -o known.json
    tmx a '111#11' "" "" "$(at item 4 0)" "$(warp 2 0 gone 0 0 'id="1"')" "$(at start 0 0)"
    finds "" "$PWD/a.tmx" --baseline known.json
    tmx a '111#111' "$(at start 0 0)" "$(warp 1 0 gone 0 0 'id="1"')" "$(warp 2 0 gone 0 0 'id="2"')" \
        "$(at item 4 0)" "$(at item 5 0)"
    finds "a unreachable-object 5,0; a broken-link 2,0; a unreachable-area 6,0" a.tmx --baseline known.json
    tmx a '111#11' "$(at start 0 0)" "$(warp 1 0 lost 0 0 'id="1"')"
    finds "a broken-link 1,0" a.tmx --baseline known.json
    echo '{"rules": []}' > known.json
    exits 1 tl-validate a.tmx --baseline known.json
    says "give the report of tl-validate --format json"
}

test_baseline_of_many_cells() {
    needs jq
    small_tileset
    seq 150 | sed 's/.*/9/' > m.csv
    exits 1 tl-validate m.csv --format json -o known.json
    sed -i.old 1s/9/3/ m.csv
    quietly tl-validate m.csv --baseline known.json
    printf '9\n9\n' >> m.csv
    exits 1 tl-validate m.csv --baseline known.json
}

test_a_known_missing_file_leaves_the_map_checked() {
    lacking() { sed -i.old 's|^<layer name="Ground"|<tileset firstgid="50" source="gone.tsx"/>&|' a.tmx; }
    between '1#' '<object id="5" template="old.tx"/>' && lacking
    finds "a missing-file; a missing-file; a unreachable-object 3,0; a unchecked 0,0" a.tmx
    tmx a '111#' "$(at start 0 0)" "$(at item 2 0)" '<object id="5" template="old.tx"/>' && lacking
    exits 1 tl-validate a.tmx --format json -o known.json
    finds "" a.tmx --baseline known.json
    between '#' '<object id="5" template="old.tx"/>' '<object id="6" x="16" template="new.tx"/>' && lacking
    finds "a missing-file; a unreachable-object 2,0; a unchecked 2,0" a.tmx --baseline known.json
    tmx a 1 '<object gid="50" y="8" width="8" height="8"/>' && lacking
    finds "a unchecked" a.tmx --ignore missing-file
}

test_a_hidden_fault_that_stops_checks_is_unchecked() {
    echo '<map' > a.tmx
    exits 1 tl-validate a.tmx --format json -o known.json
    finds "a unchecked" a.tmx --baseline known.json
    finds "a unchecked" a.tmx --ignore unreadable
    settings 'Link = warp: map, x, y'
    tmx b 11 "$(at start 0 0)" "$(warp 1 0 a 0 0)"
    finds "b unchecked 1,0" b.tmx --ignore broken-link
    settings 'Solid = lyer Walls'
    finds "tileloom.ini unchecked" b.tmx --ignore unreadable
    rm tileloom.ini
    tmx a '##1' "$(at start 0 0)" "$(at item 2 0)"
    finds "a object-blocked 0,0" a.tmx
    finds "a unchecked" a.tmx --waive 'object-blocked in a.tmx'
}

test_a_map_waived_as_unreachable_is_still_checked() {
    settings 'Link = warp: map, x, y' 'Waive = unreachable-map in b.tmx'
    tmx a 11 "$(at start 0 0)" "$(warp 1 0 a 0 0)"
    tmx b '11#1' "$(warp 0 0 a 0 0)" "$(at item 1 0)" "$(at item 3 0)"
    finds "b unreachable-object 3,0" a.tmx b.tmx
    tmx b 1 "$(at item 0 0)"
    finds "b unchecked" a.tmx b.tmx
}

test_a_setting_that_names_nothing_is_unchecked() {
    tmx a '11#' "$(at start 0 0)" "$(at item 1 0)" "$(warp 1 0 a 0 0)" "$(at door 0 0 "" map=a)"
    for line in 'Solid = layer Colision' 'Solid = property colides' 'Solid = kind lave' \
        'Link = dorr: map' '[Object itme]'; do
        settings 'unknown-kind = ignore' 'Solid = layer Collision' 'Link = warp: map, x, y' "$line"
        finds "tileloom.ini unchecked" a.tmx
        equal "$(jq '.findings[0].line' report.json)" 5
    done
    settings 'Solid = layer Collision, kind lava, shapes' 'Link = stairs: map' 'Start = hero' \
        'unknown-kind = ignore' '[Object chest]'
    finds "" a.tmx
    settings 'unknown-kind = ignore' '[Object door]' 'mpa = int' 'locked = bool'
    finds "tileloom.ini unchecked" a.tmx
    settings 'Start = plyer' 'Link = warp: map, x, y'
    tmx a '11#' "$(at player 0 0)" "$(warp 1 0 a 0 0)"
    finds "tileloom.ini unchecked" a.tmx
}

test_what_cannot_be_drawn_is_reported() {
    # refused FINDINGS SCRIPT: with that change by sed, the map is not drawn, and has these findings.
    refused() {
        tmx a 11
        sed -i.old "$2" a.tmx
        exits 1 tl-render a.tmx -o a.png
        finds "$1" a.tmx
    }
    local before='s|^<objectgroup name="Things">|' after='s|^<objectgroup name="Things">|&'
    refused "a unknown-code 0,0" "$after"'<object gid="6" y="8" width="8" height="8"/>|'
    refused "a unknown-code 0,0 1,0" \
        's|^<tile id="1">|<tile id="0"><animation><frame tileid="5" duration="9"/></animation></tile>&|'
    refused "a undrawable" 's|orthogonal|oblique|'
    refused "a undrawable" 's|name="Ground"|& mode="multiply"|'
    refused "a undrawable" 's|name="Ground"|& offsetx="2000000000"|'
    refused "a undrawable" "$after"'<object gid="1" y="8" width="9000000000" height="8"/>|'
    echo BM > flat.bmp
    refused "flat.bmp undrawable" "$before"'<imagelayer><image source="flat.bmp"/></imagelayer>&|'
    echo 'version https://git-lfs.github.com/spec/v1' > sky.jpg
    refused "sky.jpg unreadable" "$before"'<imagelayer><image source="sky.jpg"/></imagelayer>&|'
    head -c 80 sheet.png > cut.png
    refused "cut.png unreadable" 's|sheet.png|cut.png|'
    tmx a 11 "$(for i in $(seq 4200); do echo "<object gid='1' y='8' width='512' height='8' name='$i'/>"; done)"
    sed -i.old 's|^<map \(.*\) width="2"|<map \1 width="64"|; /^<layer/d' a.tmx
    exits 1 tl-render a.tmx -o a.png
    finds "a undrawable" a.tmx
    tmx a 1 && tmx b 1
    echo '{"maps": [{"fileName": "a.tmx", "x": 0, "y": 0}, {"fileName": "b.tmx", "x": 9000000, "y": 9000000}]}' > w.world
    exits 1 tl-render w.world -o w.png
    finds "w.world undrawable" w.world
    # One layer's fault does not hide another's.
    refused "a undrawable; a undrawable" 's|name="Ground"|& mode="screen"|; s|visible="0"|mode="add"|; s|csv">0,0|csv">1,0|'
}

test_long_chains_of_links() {
    settings 'Link = door: map, to'
    # Each door leads to the one before it, in a cell of its own. The one with the given
    # number leads to itself.
    chain() {
        tmx a "$(printf '1#%.0s' $(seq 40))" "$(at start 78 0)" "$(at item 0 0 'name="D0"')" \
            "$(for i in $(seq 39); do at door $((2 * i)) 0 "name=\"D$i\"" map=a "to=d$((i == $1 ? i : i - 1))"; done)"
    }
    chain 0
    finds "" a.tmx
    chain 2
    finds "a unreachable-object 0,0; a unreachable-object 2,0" a.tmx
}

test_code_hosts_get_paths_from_the_top_of_the_repository() {
    needs jq
    mkdir -p .git game/maps
    cd game || return
    sheet=../sheet.png tmx maps/a 1 "$(at item 0 0)"
    exits 0 tl-validate maps/a.tmx --format github
    has stdout "::warning file=game/maps/a.tmx,"
    exits 0 tl-validate maps/a.tmx --format sarif
    has stdout '"game/maps/a.tmx"'
    finds "maps/a unchecked" maps/a.tmx
}

test_the_sample_workflows_fetch_pictures_from_git_lfs() {
    has "$ROOT/samples/ci/github-workflow.yml" "lfs: true"
    has "$ROOT/samples/ci/github-diff-workflow.yml" "lfs: true"
    # The comment's picture is pushed as it is, whatever filter the game has for pictures.
    needs git
    git init -q .
    git config filter.lfs.clean 'echo pointer'
    echo '*.png filter=lfs' > .gitattributes
    mkdir review
    echo pixels > review/changes.png
    # shellcheck disable=SC2016 # for the inner shell
    RUNNER_TEMP=$PWD bash -c "$(grep ' blob=' "$ROOT/samples/ci/github-diff-workflow.yml")"'; git cat-file blob "$blob"' > pushed
    cmp pushed review/changes.png
}

test_reports_name_the_map() {
    mkdir sub
    tmx a 1 "$(at item 0 0)"
    exits 0 tl-validate "$PWD/sub/..//a.tmx" --format github
    has stdout "::warning file=a.tmx,line=10,title=unchecked::a.tmx:10: the map has no start"
    exits 0 tl-validate sub/../a.tmx --format junit -o report.xml
    has report.xml 'file="a.tmx" name="unchecked: warning: the map has no start'
    says "a.tmx:10: warning:"
}

test_picture_of_any_map() {
    tmx a 11 "$(at conflict 1 0)"
    tmx b 19
    tl-render a.tmx -o plain.png
    exits 1 tl-validate a.tmx --picture a.png
    equal "$(picture pixel a.png 3 0)" "$(picture pixel plain.png 3 0)"
    [ "$(picture pixel a.png 8 0)" != "$(picture pixel plain.png 8 0)" ]
    echo '{"maps": [{"fileName": "b.tmx", "x": 0, "y": 0}, {"fileName": "a.tmx", "x": 16, "y": 0}]}' > w.world
    exits 1 tl-validate w.world --picture w.png
    equal "$(picture size w.png) $(picture pixel w.png 24 0)" "32x8 $(picture pixel a.png 8 0)"
    rm sheet.png
    exits 1 tl-validate b.tmx --picture b.png
    equal "$(picture size b.png)" 16x8
}

test_the_sample_game() {
    cp -R "$ROOT/samples/ci/." .
    quietly tl-validate maps/*.tmx --strict
    needs script
    script -qec "tl-validate maps/*.tmx" /dev/null > terminal
    has terminal "checked 2 maps, 1 start and 2 links; solid: layer Walls, property deep"
    sed -i.old 's/value="north"/value="up"/; s/^3,0,0,0,0,0,0,0,0,0,0,3/3,0,0,0,3,0,0,0,0,0,0,3/' maps/cave.tmx
    finds "maps/cave unreachable-object 10,1; maps/cave bad-property 2,5" maps/*.tmx
    echo '{' > game.tiled-project
    finds "game.tiled-project unreadable; maps/cave unreachable-object 10,1" maps/*.tmx
}

test_real_tiled_game() {
    needs jq
    needs_corpus
    settings 'Link = warp: dest_map, dest_x, dest_y'
    exits 1 tl-validate "$TILELOOM_CORPUS"/games/tmw/maps/*.tmx --format json
    equal "$(jq -r '[.findings[] | select(.rule == "broken-link" or .rule == "link-blocked") |
        .rule[:1] + (.file | split("/")[-1][:-4])] | sort | join(" ")' stdout)" \
        "b005-3 b043-4 b082-2 b082-2 b082-2 b082-2 l011-1 l013-3 l099-2 l099-2 l099-3 l099-6 l099-6 lfermi"
}

test_a_broken_map_leaves_the_rest_of_its_world_checked() {
    between '#'
    echo '<map' > bad.tmx
    echo '{"maps": [{"fileName": "gone.tmx"}, {"fileName": "bad.tmx"}, {"fileName": "a.tmx"},
        {"fileName": "lost.tmx"}]}' > w.world
    finds "w.world missing-file; bad unreadable; a unreachable-object 2,0; w.world missing-file" \
        w.world --picture w.png
    test -s w.png
    finds "a unreachable-object 2,0" w.world --level a
    between 1
    exits 1 tl-validate w.world --format json -o known.json
    between '#'
    finds "a unreachable-object 2,0" w.world --baseline known.json --ignore unchecked
    exits 1 tl-render w.world -o w.png
}

test_a_missing_level_leaves_the_rest_of_its_project_checked() {
    cat > p.ldtk << 'END'
{"jsonVersion": "1.5.3", "levels": [{"identifier": "A", "iid": "a", "externalRelPath": "p/A.ldtkl"},
 {"identifier": "B", "iid": "b", "pxWid": 8, "pxHei": 8, "layerInstances": [{"__type": "Entities",
  "__gridSize": 8, "__cWid": 1, "__cHei": 1, "entityInstances": [{"__identifier": "Conflict",
  "iid": "c", "px": [0, 0], "fieldInstances": [{"__identifier": "to", "__type": "EntityRef",
  "__value": {"entityIid": "e", "levelIid": "a"}}]}]}]}]}
END
    finds "p.ldtk missing-file; B merge-conflict 0,0" p.ldtk --ignore unchecked
}

test_an_entry_of_a_baseline_stands_for_one_object() {
    local twins=("$(at sign 0 0 'id="2"')" "$(at sign 1 0 'id="2"')" "$(at rock 3 0)" "$(at rock 3 0)")
    tmx a 1111 "${twins[@]}"
    exits 1 tl-validate a.tmx --format json -o known.json
    finds "" a.tmx --baseline known.json
    tmx a 1111 "${twins[@]}" "$(at sign 2 0 'id="2"')" "$(at rock 3 0)"
    finds "a duplicate-id 2,0; a duplicate-object 3,0" a.tmx --baseline known.json
    for x in {1..30}; do twins+=("$(at sign 2 0 "id=\"2\" name=\"n$x\"")"); done
    tmx a 1111 "${twins[@]}"
    exits 1 tl-validate a.tmx --format json -o known.json
    finds "" a.tmx --baseline known.json
    tmx a 1111 "${twins[@]}" "$(at sign 3 0 'id="2"')"
    finds "a duplicate-id 3,0" a.tmx --baseline known.json
}

test_selectors_pick_walls_starts_and_items() {
    local solid
    for solid in lava 'tile lava' 'tile t:4' 'tile t:3-9' 'tile la*' 'name gate'; do
        settings "Solid = $solid"
        between 5 "$(at door 1 0 'name="Gate"')"
        finds "a unreachable-object 2,0" a.tmx
    done
    settings 'Solid = tile t:1-3, layer Collision'
    finds "" a.tmx
    tmx a '1#15' "$(at marker 0 0 'name="spawnpoint"')" "$(at coin 2 0)"
    settings 'Start = name spawnpoint' 'Item = coin, tile lava'
    finds "a unreachable-object 2,0 3,0" a.tmx
    settings 'Start = tile lava' 'Item = layer Things'
    finds "a unreachable-object 0,0" a.tmx
    for kind in 'Player Start' 'tile marker' name; do
        tmx a '1#1' "$(at "$kind" 0 0)" "$(at item 2 0)"
        settings "Start = $kind"
        finds "a unreachable-object 2,0" a.tmx
    done
}

test_selectors_in_forbid_and_waive() {
    tmx a '15#1' "$(at start 0 0)" "$(at item 3 0 '' secret:bool=true)" "$(at item 3 0 'name="b"')"
    settings 'Forbid = tile lava, layer Collision' 'Waive = unreachable-object property secret in a.tmx'
    finds "a unreachable-object 3,0; a forbidden-neighbours 1,0" a.tmx
    has report.json '\"b\" at'
    settings 'Forbid = tile lava, layer Collision' 'Waive = unreachable-object kind item' \
        'Waive = forbidden-neighbours tile t:4'
    finds "" a.tmx
}

test_settings_that_pick_nothing_or_cannot_be_read() {
    local line
    tmx a 15 "$(at start 0 0)" "$(at breakable 1 0)" "$(at door 1 0 '' levl=a)"
    for line in 'Open = brekable' 'Deadly = tile lave' 'Deadly = Ground' 'Climb = breakable' \
        'MapName = property title' 'Link = door: level'; do
        settings "$line"
        finds "tileloom.ini unchecked" a.tmx
    done
    settings 'Open = bush'
    finds "" a.tmx
    settings 'Jump = 3' 'Steps = 6' 'MapName = title' 'Open = knd bush' 'Jump = 1 2' 'Jump = 2 2'
    exits 1 tl-validate a.tmx
    equal "$(grep ^tileloom.ini stderr | cut -d: -f2 | xargs)" "2 3 4 5 7"
}

test_open_deadly_and_diagonal_steps() {
    between '#' "$(at bush 1 0)"
    settings 'Open = bush'
    finds "" a.tmx
    between 1 '<object type="gate" x="14" width="1" height="8"/>'
    settings 'Solid = gate'
    finds "a unreachable-object 2,0" a.tmx
    settings 'Solid = gate' 'Open = gate'
    finds "" a.tmx
    between 5
    settings 'Deadly = lava'
    finds "a unreachable-object 2,0" a.tmx
    tmx a '1#1/#1#/###/#1#' "$(at start 0 0)" "$(at item 2 0)" "$(at item 1 3)"
    settings 'Steps = 4'
    finds "a unreachable-object 2,0 1,3" a.tmx
    settings 'Steps = 8'
    finds "a unreachable-object 1,3" a.tmx
    tmx a 11/11 "$(at start 0 0)" "$(at item 1 1)" \
        '<object type="collision" y="8"><polyline points="0,0 16,0"/></object>'
    finds "a unreachable-object 1,1" a.tmx
}

test_what_editors_maps_mean_is_no_error() {
    between '#' "$(at spawn 2 0)" '<object type="spawn" x="-16" width="24" height="8"/>'
    settings 'Waive = unreachable-object kind item'
    finds "" a.tmx
    finds "a unreachable-object 2,0" a.tmx --error unreachable-object
    rm tileloom.ini
    tmx a 11/11 "$(at start 0 0)" '<object type="collision" y="11" width="16" height="5"/>' \
        '<object type="item" x="12" y="10"><point/></object>' \
        '<object type="item" x="4" y="14"><point/></object>'
    finds "a object-blocked 0,1" a.tmx
}

test_doors_that_are_only_arrived_at() {
    settings 'Link = door: level, to'
    tmx a '1#1' "$(at start 0 0)" "$(at door 0 0 '' level=b to=in)" "$(at door 2 0)"
    tmx b '1#1' "$(at door 0 0 'name="in"')" "$(at item 2 0)" "$(at door 0 0 '' to=x)"
    finds "b unreachable-object 2,0; b broken-link 0,0" a.tmx b.tmx
    rm b.tmx
    for link in 'layer Things' 'property level'; do
        settings "Link = $link: level"
        finds "a broken-link 0,0" a.tmx
    done
}

test_maps_named_by_a_property() {
    settings 'Link = warp: map, x, y' 'MapName = property name'
    tmx a '1#' "$(at start 0 0)" "$(warp 0 0 Cellar 0 0)"
    tmx b '1#'
    sed -i.old '1a\
<properties><property name="name" value="Cellar"/></properties>' b.tmx
    finds "" a.tmx b.tmx
    finds "" a.tmx
    tmx a '1#' "$(at start 0 0)" "$(warp 0 0 Cellar 1 0)" "$(warp 0 0 Attic 0 0)"
    finds "a broken-link 0,0; a link-blocked 0,0" a.tmx
}

test_a_link_that_differs_in_case() {
    settings 'Link = warp: map, x, y'
    mkdir inner
    sheet=../sheet.png tmx inner/cave '1#'
    [ ! -e INNER ] || skip "this file system ignores case"
    tmx a '1#' "$(at start 0 0)" "$(warp 0 0 CAVE 0 0)"
    finds "a unportable-path 0,0" a.tmx inner/cave.tmx
    tmx a '1#' "$(at start 0 0)" "$(warp 0 0 Inner/Cave.tmx 1 0)"
    finds "a link-blocked 0,0; a unportable-path 0,0" a.tmx
    has report.json "differs in case from inner/cave.tmx"
}

test_guessed_walls_give_one_warning_and_no_error() {
    needs jq
    { level A 0 020 B e Player,0,0 Item,1,0 && level B 3 010 A w Item,1,0 item,2,0; } |
        sed 's/"Land"/"Collisions"/' | project
    settings 'Start = Player'
    finds "game.ldtk unchecked" game.ldtk
    settings 'Start = Player' "$(grep -o 'Solid = [^"]*' report.json)"
    finds "B object-blocked 1,0; B unreachable-object 2,0" game.ldtk
}

test_a_coin_too_high_a_gap_too_wide_and_a_pit() {
    settings 'Jump = 1 2'
    tmx a '111/111/111/111/###' "$(at start 0 3)" "$(at item 2 1)" "$(at item 2 0)"
    finds "a unreachable-object 2,0" a.tmx
    tmx a '1111111/1111111/1111111/1111111/1111111/#111111/#111111' "$(at start 0 4)" \
        "$(at item 3 1)" "$(at item 4 1)" "$(at item 4 4)" "$(at item 5 4)" "$(at item 5 5)" "$(at item 6 5)"
    settings 'Jump = 2 2'
    finds "a unreachable-object 4,1 5,4 6,5" a.tmx
    settings 'Jump = 1 2'
    tmx a '11111111/#11#111#' "$(at start 0 0)" "$(at item 3 0)" "$(at item 7 0)"
    finds "a unreachable-object 7,0" a.tmx
    tmx a '11111/#1#1#/###1#/#####' "$(at start 0 0)"
    finds "a one-way-trap 3,2" a.tmx
    tmx a '11111/#1#1#/###1#/#####' "$(at start 0 0)" "$(at trigger 3 2)"
    finds "" a.tmx
    tmx a '11111/#1#1#/###1#/#####' "$(at start 0 0)" "$(at rope 3 1)"
    settings 'Jump = 1 2' 'Climb = rope'
    finds "" a.tmx
    tmx a '111/###/#1#/#1#/#1#/#1#/###' "$(at start 0 0)" "$(at rope 1 1)"
    finds "" a.tmx
}

test_platforms_ladders_and_slopes() {
    tmx a '11/55/11/##' "$(at start 0 0)" "$(at item 1 2)"
    settings 'Jump = 2 1' 'Platform = lava'
    finds "a unreachable-object 1,2" a.tmx
    settings 'Jump = 2 1' 'Open = lava'
    finds "" a.tmx
    tmx a '11/5#/5#/##' "$(at start 0 2)" "$(at item 1 0)"
    settings 'Jump = 0 0' 'Climb = lava'
    finds "" a.tmx
    tmx a '111111/#4444#' "$(at start 0 0)" "$(at item 5 0)"
    settings 'Jump = 1 1'
    finds "" a.tmx
}

test_a_jump_goes_on_over_the_edge_of_a_level() {
    needs jq
    { level A 0 000/000/000/000/100 B e Player,0,3 && level B 3 00/00/00/00/01 A w Item,1,3 item,0,0; } | project
    settings 'Solid = value walls' 'Start = Player' 'Jump = 1 3'
    finds "B unreachable-object 0,0" game.ldtk
    settings 'Solid = value walls' 'Start = Player' 'Jump = 1 2'
    finds "B unreachable-object 1,3 0,0" game.ldtk
}

test_a_link_names_its_map_from_a_folder_above() {
    mkdir -p maps/town
    settings 'Link = warp: map, x, y'
    sheet=../../sheet.png tmx maps/town/a 11 "$(at start 0 0)" "$(warp 1 0 town/b 0 0)"
    sheet=../../sheet.png tmx maps/town/b '1#' "$(warp 0 0 town/a 0 0)" "$(warp 0 0 town/c 0 0)"
    finds "maps/town/b broken-link 0,0" maps/town/*.tmx
    finds "" maps/town/a.tmx
}

test_a_link_arrives_at_a_marker_with_its_property_or_on_a_solid_door() {
    settings 'Link = door: to, at'
    tmx a 11 "$(at start 0 0)" "$(at door 1 0 '' to=b at=hall)"
    tmx b '1#1' "$(at door 2 0 '' to=c at=hall)" "$(at marker 0 0 '' at=hall)" "$(at item 0 0)"
    finds "b unreachable-object 2,0; b broken-link 2,0" a.tmx b.tmx
    settings 'Link = warp: map, x, y' 'Solid = warp, layer Collision'
    tmx a 11 "$(at start 0 0)" "$(warp 1 0 b 0 0)"
    tmx b '11#' "$(warp 0 0 a 1 0)" "$(warp 0 0 b 2 0)" "$(at item 1 0)"
    finds "b link-blocked 0,0" a.tmx b.tmx
}

test_an_unreachable_map_names_the_door_that_is_walled_in() {
    settings 'Link = warp: map, x, y'
    tmx a '1#1' "$(at start 0 0)" "$(warp 2 0 b 0 0)"
    tmx b 1 "$(warp 0 0 a 2 0)"
    tl-validate a.tmx b.tmx --format json > known.json
    exits 1 tl-validate --strict a.tmx b.tmx
    says "no start leads to this map: the link to it at 2,0 of a.tmx is out of reach"
    tmx a '1##1' "$(at start 0 0)" "$(warp 3 0 b 0 0)"
    tmx b 1 "$(warp 0 0 a 3 0)"
    finds "" a.tmx b.tmx --baseline known.json
}

test_a_value_of_two_grids_is_a_guess_until_its_layer_is_named() {
    needs jq
    level A 0 000 A '<' Player,0,0 Item,2,0 | project
    jq '.defs.layers += [.defs.layers[0] | .uid = 2] | .levels[0].layerInstances +=
        [.levels[0].layerInstances[1] | .__identifier = "Sky" | .layerDefUid = 2 | .intGridCsv = [0, 1, 0]]' \
        game.ldtk > two.ldtk
    settings 'Start = Player' 'Solid = value walls'
    finds "two.ldtk unchecked" two.ldtk
    settings 'Start = Player' 'Solid = value Land:walls' 'unchecked = ignore'
    finds "" two.ldtk
    for value in Sky:walls Sky:1 '*:walls'; do
        settings 'Start = Player' "Solid = value $value"
        finds "A unreachable-object 2,0" two.ldtk
    done
}

test_a_selector_picks_a_property_by_its_value() {
    for property in passable:bool=false team=red cost:int=3; do
        settings "Solid = property ${property/:*=/=}"
        between 1 "$(at rock 1 0 '' "$property")"
        finds "a unreachable-object 2,0" a.tmx
    done
    between 1 "$(at rock 1 0 '' cost:int=4)" "$(at rock 1 1 '' cost:int=3)"
    finds "" a.tmx --ignore object-outside --ignore unchecked
}

test_wall_jumps_thin_posts_and_points_on_the_floor() {
    local feet='<object type="start" x="12" y="40"><point/></object>'
    tmx a '111/#11/#11/#11/#11/###' "$feet" "$(at item 0 0)"
    settings 'Jump = 1 1'
    finds "a unreachable-object 0,0" a.tmx
    settings 'Jump = 1 1 walls'
    finds "" a.tmx
    settings 'Jump = 1 2'
    tmx a '1111111/#11111#' "$(at start 0 0)" "$(at item 6 0)"
    finds "a unreachable-object 6,0" a.tmx
    tmx a '1111111/#11111#' "$(at start 0 0)" "$(at item 6 0)" \
        '<object type="collision" x="29" y="8" width="6" height="8"/>'
    finds "" a.tmx
}

test_doors_that_share_an_id_or_are_named_after_their_map() {
    settings 'Link = door: to, id'
    tmx a 11 "$(at start 0 0)" "$(at door 1 0 '' to=b id=north)"
    tmx b '1#1' "$(at door 2 0 '' to=b id=north)" "$(at door 0 0 '' to=a id=north)" "$(at item 2 0)"
    finds "b unreachable-object 2,0; b unreachable-object 2,0; b broken-link 2,0" a.tmx b.tmx
    settings 'Link = exit: @name'
    tmx a 11 "$(at start 0 0)" "$(at exit 1 0 'name="b"')" "$(at exit 0 0 'name="c"')"
    tmx b '1#1' "$(at exit 0 0 'name="a"')" "$(at item 2 0)"
    finds "a broken-link 0,0; b unreachable-object 2,0" a.tmx b.tmx
}

test_a_trigger_that_is_an_item_is_still_a_way_out() {
    settings 'Jump = 1 1' 'Item = trigger'
    tmx a '11/#1/#1/#1/##' "$(at start 0 0)" "$(at trigger 1 3)"
    finds "" a.tmx
}

test_levels_from_before_ldtk_1_are_all_checked_and_packed() {
    needs jq
    settings 'Solid = value walls' 'Start = Player'
    { level A 0 00 B e Player,0,0 && level B 2 010 A w Item,2,0; } | project
    jq '.levels |= [to_entries[] | .key as $n | .value | del(.iid) | .uid = 10 + $n |
        .__neighbours |= map({dir, levelUid: (11 - $n)})]' game.ldtk > old.ldtk
    finds "B unreachable-object 2,0" old.ldtk
    quietly tl-pack old.ldtk --out-dir out
    equal "$(echo out/*.tmj)" "out/A.tmj out/B.tmj"
}

test_tiles_that_rules_have_put_are_picked_by_their_id() {
    needs jq
    picture noise art.png 16x16 40a040 1
    level A 0 000 A '<' Player,0,0 Item,2,0 | project
    jq '.defs.tilesets = [{identifier: "Art", uid: 7, pxWid: 16, pxHei: 16, tileGridSize: 8}] |
        .levels[0].layerInstances[1] += {__tilesetDefUid: 7, __tilesetRelPath: "art.png",
        autoLayerTiles: [{px: [8, 0], src: [8, 8], f: 0}]}' game.ldtk > tiled.ldtk
    settings 'Start = Player' 'Solid = tile Art:3'
    finds "A unreachable-object 2,0" tiled.ldtk
}

test_a_packed_project_is_checked_and_drawn_as_its_source_is() {
    needs jq
    picture noise art.png 16x16 40a040 1
    settings 'Start = Player' 'Solid = value Land:1'
    { level B 2 010/010 A w Item,2,0 && level A 0 00/00 B e Player,0,0; } | project
    # A ends within its last column, and its tiles there would cover B.
    jq '.defs.tilesets = [{identifier: "Art", uid: 7, pxWid: 16, pxHei: 16, tileGridSize: 8}] |
        .levels[0] += {worldX: 12, pxWid: 24, pxHei: 16} | .levels[1] += {pxWid: 12, pxHei: 16, worldDepth: 1} |
        .levels[1].layerInstances[1] += {__tilesetDefUid: 7, __tilesetRelPath: "art.png",
        autoLayerTiles: [{px: [8, 0], src: [8, 8], f: 1}]}' game.ldtk > cut.ldtk
    quietly tl-pack cut.ldtk --out-dir out
    tl-render cut.ldtk -o before.png
    tl-render out/cut.world -o after.png
    picture same before.png after.png
    has out/A.tmj '"__worldDepth"'
    finds "B unreachable-object 2,0" cut.ldtk
    finds "out/B.tmj unreachable-object 2,0" out/cut.world
}

test_low_spikes_and_thin_beams_are_deadly() {
    settings 'Jump = 1 2' 'Deadly = spikes'
    local ends=("$(at start 0 1)" "$(at item 6 1)")
    tmx a '1111111/1111111/#######' "${ends[@]}" '<object type="spikes" x="16" y="13" width="16" height="3"/>'
    finds "" a.tmx
    tmx a '1111111/1111111/#######' "${ends[@]}" '<object type="spikes" x="8" y="13" width="40" height="3"/>'
    finds "a unreachable-object 6,1" a.tmx
    tmx a '1111111/1111111/#######' "${ends[@]}" '<object type="spikes" x="25" width="2" height="16"/>'
    finds "a unreachable-object 6,1" a.tmx
}

test_the_tiles_of_a_solid_grid_are_no_walls_in_its_pack() {
    needs jq
    picture noise art.png 16x16 40a040 1
    level A 0 000/111 A '<' Player,0,0 Item,2,0 | sed 's/"Land"/"Collisions"/' | project
    jq '.defs.tilesets = [{identifier: "Art", uid: 7, pxWid: 16, pxHei: 16, tileGridSize: 8}] |
        del(.defs.layers[0].intGridValues[1]) | .levels[0].layerInstances[1] += {__tilesetDefUid: 7,
        __tilesetRelPath: "art.png", autoLayerTiles: [{px: [8, 0], src: [8, 8], f: 0}]}' game.ldtk > tufts.ldtk
    settings 'Start = Player'
    finds "" tufts.ldtk
    quietly tl-pack tufts.ldtk --out-dir out
    finds "" out/A.tmj
}

# shaft OBJECT...: a coin at 4,0, far above the start. Under it, a lift may stand at 4,5.
shaft() {
    tmx a '111111/111111/111111/111111/111111/111111/######' "$(at start 0 5)" "$(at item 4 0)" "$@"
}

test_a_lift_travels_to_the_objects_that_it_names_and_a_platform_along_lines() {
    settings 'Jump = 1 1' 'Platform = lift'
    shaft "$(at lift 4 5 '' lever:object=7)" "$(at lever 4 2 'id="7"')"
    finds "a unreachable-object 4,0" a.tmx
    settings 'Jump = 1 1' 'Lift = lift'
    shaft "$(at lift 1 5 '' to=side)" "$(at stop 4 5 'name="side"' to=top)" \
        "$(at stop 4 2 'name="top"' to=side)"
    finds "" a.tmx
    for property in to:object=7 to=top; do
        shaft "$(at lift 4 5 '' $property)" "$(at stop 4 2 'id="7" name="top"')"
        finds "" a.tmx
    done
    local rail='<object name="rail" x="12" y="44"><polyline points="0,0 0,-24 24,-24"/></object>'
    settings 'Jump = 1 1' 'Platform = lift'
    shaft "$(at lift 1 5 '' path=rail)" "$rail"
    finds "" a.tmx
    settings 'Jump = 1 1' 'Lift = name rail'
    finds "" a.tmx
    settings 'Jump = 1 1' 'Lift = lift'
    shaft "$(at lift 4 5 '' to=side)" "$(at stop 1 5 'name="side"')"
    finds "a unreachable-object 4,0" a.tmx
}

test_a_lift_without_a_way_goes_as_far_as_the_walls() {
    settings 'Jump = 1 1' 'Lift = lift'
    shaft "$(at lift 4 5)"
    finds "" a.tmx
    shaft "$(at lift 4 5)" "$(at collision 4 3)"
    finds "a unreachable-object 4,0" a.tmx
    settings 'Lift = raft' 'Deadly = lava'
    tmx a '15551#1' "$(at start 0 0)" "$(at raft 2 0)" "$(at item 4 0)" "$(at item 6 0)"
    finds "a unreachable-object 6,0" a.tmx
}

test_a_platform_travels_to_its_points_in_the_grid_of_its_layer() {
    needs jq
    settings 'Solid = value walls' 'Start = Player' 'Jump = 1 1' 'Platform = Lift'
    for case in "8 2 2:" "4 4 4:" "8 2 4:A unreachable-object 2,0"; do
        read -r size x y <<< "${case%:*}"
        level A 0 000/000/000/000/000/000/111 B '>' Player,0,5 Item,2,0 Lift,2,5 |
            jq ".layerInstances[0] |= (.__gridSize = $size | .entityInstances[2].fieldInstances =
                [{__identifier: \"way\", __type: \"Array<Point>\", __value: [{cx: $x, cy: $y}]}])" | project
        finds "${case#*:}" game.ldtk
    done
}

test_an_object_that_grazes_a_wall_does_not_open_it() {
    for key in Open Climb Platform; do
        settings "$key = crate" 'Jump = 1 1'
        for height in 8 2; do
            tmx a '11#1/####' "$(at start 0 0)" "$(at item 3 0)" \
                "<object type=\"crate\" x=\"9\" width=\"8\" height=\"$height\"/>"
            finds "a unreachable-object 3,0" a.tmx
            sed -i.old 's/x="9"/x="15"/' a.tmx
            finds "" a.tmx
        done
    done
}

test_a_ladder_leads_through_the_floor_that_it_ends_under() {
    settings 'Jump = 1 1' 'Climb = lava' 'Platform = plank'
    tmx a '111/#1#/151/151/###' "$(at start 0 0)" "$(at item 2 3)" "$(at plank 1 1)"
    finds "" a.tmx
    tmx a '111/###/151/151/###' "$(at start 0 0)" "$(at item 2 3)"
    finds "a unreachable-object 2,3" a.tmx
    settings 'Jump = 1 1 hatches' 'Climb = lava'
    finds "" a.tmx
    for rows in 151/###/151/151/### 111/###/551/551/### 111/###/###/151/###; do
        tmx a $rows "$(at start 0 0)" "$(at item 2 3)"
        finds "a unreachable-object 2,3" a.tmx
    done
}

test_what_may_lie_beyond_the_edge() {
    settings 'Link = warp: map, x, y'
    tmx a 11 "$(at start 0 0)" "$(warp 2 0 b 0 0)" '<object type="item" x="8" width="24" height="8"/>'
    tmx b '1#1' "$(warp -1 0 a 0 0)" "$(at trigger 3 0)" "$(at trigger 4 0)"
    finds "b object-outside 4,0; b unreachable-object 2,0" a.tmx b.tmx
    tmx b '1#' "$(warp 2 0 a 0 0)"
    finds "b unreachable-object 1,0" a.tmx b.tmx
    tmx a '1#1/###' "$(at start 0 -2)" "$(at bird 1 -3)" "$(at abyss 1 2)" "$(at item 2 0)" \
        "$(at bird 5 -1)" "$(at bird 1 4)"
    settings 'Jump = 1 1'
    finds "a object-outside 5,-1 1,4; a unreachable-object 2,0" a.tmx
}

test_links_in_pixels_and_to_a_door_in_a_wall() {
    settings 'Link = warp: map, x, y, pixels'
    tmx a 111 "$(at start 0 0)" "$(warp 0 0 b 23 4)" "$(warp 1 0 b 15 4)" "$(warp 2 0 b 24 4)"
    tmx b '1#1'
    finds "a broken-link 2,0; a link-blocked 1,0" a.tmx b.tmx
    tmx a 111 "$(at start 0 0)" "$(at door 0 0 '' to=b.tmx,2,0)" "$(at door 1 0 '' 'to=b.tmx, 9, 0')"
    settings 'Link = door: to'
    finds "a broken-link 1,0" a.tmx b.tmx
    settings 'Link = door: to, pixels'
    finds "a link-blocked 1,0" a.tmx b.tmx
    settings 'Link = door: map, to'
    tmx a 11 "$(at start 0 0)" "$(at door 1 0 'name="in"' map=b to=out)"
    tmx b '#1' "$(at door 0 0 'name="out"' map=a to=in)" "$(at item 1 0)"
    finds "" a.tmx b.tmx
    tmx b '##1' "$(at door 0 0 'name="out"' map=a to=in)"
    finds "a link-blocked 1,0" a.tmx b.tmx --ignore unchecked
}

test_a_link_names_a_level_and_an_entity_by_their_iids() {
    needs jq
    settings 'Solid = value walls' 'Start = Player' 'Link = Exit: next, at'
    {
        level A 0 00 B '>' Player,0,0 Exit,1,0 | jq '.layerInstances[0].entityInstances[1].fieldInstances =
            [{__identifier: "next", __value: "f00d"}, {__identifier: "at", __value: "BMat"}]'
        level B 9 010 A '<' Mat,0,0 Item,2,0 | jq '.iid = "f00d"'
    } | project
    finds "B unreachable-object 2,0" game.ldtk
}
