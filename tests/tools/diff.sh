# shellcheck shell=bash
# tl-diff and tl-merge, alone and under git.

# tiled_map FILE CELLS [OBJECTS] [MORE TILESETS]: 4x3 cells, beside ../art/ground.tsx.
tiled_map() {
    mkdir -p "$(dirname "$1")"
    cat > "$1" << END
<?xml version="1.0" encoding="UTF-8"?>
<map version="1.8" orientation="orthogonal" renderorder="right-down" width="4" height="3" tilewidth="8" tileheight="8" infinite="0" nextlayerid="3" nextobjectid="2">
 <tileset firstgid="1" source="../art/ground.tsx"/>${4:-}
 <layer id="1" name="Ground" width="4" height="3">
  <data encoding="csv">
$(tr ' ' '\n' <<< "${2// /, }")
</data>
 </layer>
 <objectgroup id="2" name="Things">
  <object id="1" name="gate" type="fence" x="8" y="8" width="8" height="8"/>${3:-}
 </objectgroup>
</map>
END
}

# sheet FOLDER NAME: a tileset of four tiles, of which the last is a solid wall.
sheet() {
    mkdir -p "$1"
    picture noise "$1/$2.png" 32x8 40a040 1
    cat > "$1/$2.tsx" << END
<tileset name="$2" tilewidth="8" tileheight="8" tilecount="4" columns="4">
 <image source="$2.png" width="32" height="8"/>
 <tile id="3" type="wall"><properties><property name="solid" type="bool" value="true"/></properties></tile>
</tileset>
END
}

FIELD="1,1,1,1 1,2,1,1 1,1,1,3"

test_tiles_and_collision_are_named_and_neighbours_are_one_entry() {
    small_tileset
    printf '3,3,3,3,3\n3,3,3,3,3\n3,3,3,3,3\n' > old.csv
    printf '1,3,3,3,3\n3,1,2,3,3\n3,3,3,3,2\n' > new.csv
    quietly tl-diff old.csv old.csv --picture none.png
    [ ! -s stdout ]
    [ ! -e none.png ]
    exits 1 tl-diff old.csv new.csv
    diff - stdout << 'END'
new.csv: 4 cells changed
  layer 1: 3 cells at 0,0 (3x2): grass -> water (2); grass -> sand (1)
  layer 1: 1 cell at 4,2: grass -> sand
  collision: 2 cells at 0,0 (2x2): open -> solid
END
    needs jq
    exits 1 tl-diff old.csv new.csv --format json
    equal "$(jq -c '[.changed_cells, .cells[0].details[0].runs, .objects]' stdout)" '[4,[[0,0,1],[1,1,1]],[]]'
}

test_trouble_exits_2() {
    echo 1,2 > a.csv
    echo 1,x > bad.csv
    picture flat a.png 2x2 ff0000
    exits 2 tl-diff a.csv bad.csv
    says "bad.csv:1: error"
    exits 2 tl-diff a.csv
    exits 2 tl-diff a.csv nothing.csv
    exits 2 tl-diff a.csv a.png
    says "a.png is a painting"
    exits 2 tl-diff . a.csv
    exits 2 tl-merge a.csv a.csv bad.csv -o out.csv
    [ ! -e out.csv ]
    cp a.csv b.csv
    exits 2 tl-merge a.csv a.csv b.csv -o b.csv
    says "not overwritten"
}

test_gids_encodings_and_the_order_of_tilesets_are_no_change() {
    sheet art ground
    sheet art more
    tiled_map maps/a.tmx "1,1,1,1 1,6,1,1 1,1,1,3" "" '<tileset firstgid="5" source="../art/more.tsx"/>'
    tiled_map maps/b.tmx "11,11,11,11 11,2,11,11 11,11,11,13" "" '<tileset firstgid="11" source="../art/ground.tsx"/>'
    sed -i.old '/firstgid="1"/s/ground/more/' maps/b.tmx
    quietly tl-diff maps/a.tmx maps/b.tmx
    tl-convert maps/b.tmx --encoding zlib --embed-tilesets -o far/away/b.tmj
    quietly tl-diff maps/a.tmx far/away/b.tmj
}

test_a_simple_tiled_map_equals_its_native_file() {
    sheet art ground
    sed -i.old '/<tile /d' art/ground.tsx
    tiled_map maps/a.tmx "$FIELD"
    tl-convert maps/a.tmx -o a.tlm
    quietly tl-diff maps/a.tmx a.tlm
    tiled_map maps/b.tmx "2,1,1,1 1,2,1,1 1,1,1,3"
    exits 1 tl-diff a.tlm maps/b.tmx
    has stdout "1 cell at 0,0"
}

test_a_grown_map_is_aligned() {
    printf '1,2,3\n3,1,1\n2,2,1\n' > old.csv
    printf '0,0,0,0,0,0,0\n0,1,2,3,0,0,0\n0,3,1,1,0,0,0\n0,2,3,1,0,0,0\n' > new.csv
    exits 1 tl-diff old.csv new.csv
    diff - stdout << 'END'
new.csv: 1 cell changed
  map: changed: size (3, 3) -> (7, 4); top left (0, 0) -> (1, 1)
  layer 1: 1 cell at 2,3: code 2 -> code 3
END
    printf '3,2,3\n3,1,1\n2,2,1\n' > theirs.csv
    quietly tl-merge old.csv new.csv theirs.csv -o merged.csv
    equal "$(sed -n 2p merged.csv)" 0,3,2,3,0,0,0
}

test_what_cannot_be_placed_is_a_conflict() {
    printf '3,3\n3,3\n' > base.csv
    printf '3,3,3\n3,3,3\n' > wider.csv
    printf '3,3\n3,1\n' > painted.csv
    exits 1 tl-merge base.csv wider.csv painted.csv -o out.csv
    says "nothing tells where"
    cmp out.csv wider.csv
    quietly tl-merge base.csv base.csv wider.csv -o out.csv
    cmp out.csv wider.csv
    printf '1,2,3,1,2\n3,3,1,2,2\n' > base.csv
    printf '1,2,3,1\n3,3,1,2\n' > cut.csv
    printf '1,2,3,1,2\n3,3,1,2,1\n' > painted.csv
    exits 1 tl-merge base.csv painted.csv cut.csv -o out.csv
    says "cut off"
    cmp out.csv painted.csv
    exits 1 tl-merge base.csv cut.csv painted.csv -o out.csv
    cmp out.csv cut.csv
}

test_folders_show_a_retouched_texture_with_each_sides_art() {
    mkdir old
    (cd old && small_tileset && printf '3,3\n2,3\n' > map.csv && echo '{"a": 1}' > data.json)
    sheet old/art ground
    tiled_map old/maps/a.tmx "$FIELD"
    cp -R old new
    echo '{"a": 2}' > new/data.json
    quietly tl-diff old new
    picture fill new/art/ground.png 8,0,8,8 ff00ff
    picture flat new/sand.png 8x8 00ffff
    echo 1 > new/added.csv
    exits 1 tl-diff old new --page out/all.html
    has stdout 'tile "ground 1": looks different in 1 place, first at 1,1'
    has stdout 'tile "sand": looks different in 1 place, first at 0,1'
    has stdout 'pixels: 64 pixels at 8,0 (8x8)'
    has stdout 'map: added'
    lacks stdout '"ground 0"'
    has out/all.html '<a href="./all-4.html">maps/a.tmx</a>'
    has out/all-4.html '<canvas'
    exits 1 tl-diff old/maps/a.tmx new/maps/a.tmx --picture changes.png
    equal "$(picture size changes.png)" 164x76
    equal "$(picture pixel changes.png 112 40)" ff00ffff
    [ "$(picture pixel changes.png 36 40)" != ff00ffff ]
}

test_a_map_that_cannot_be_drawn_does_not_stop_the_others() {
    mkdir old new
    echo 1 > old/a.csv
    echo 2 > new/a.csv
    picture flat new/b.png 2x2 ff0000
    exits 1 tl-diff old new --picture changes.png --page index.html
    says "a.csv: warning: this is not drawn"
    equal "$(picture pixel changes.png 60 20)" ff0000ff
    lacks index.html a.csv
    exits 2 tl-diff old/a.csv new/a.csv --picture one.png
    says "give a tileset"
}

test_a_renamed_layer_is_not_the_new_one_that_has_its_name() {
    sheet art ground
    tiled_map maps/base.tmx "$FIELD"
    tiled_map maps/theirs.tmx "4,1,1,1 1,2,1,1 1,1,1,3"
    local empty='<layer id="3" name="Ground"><data encoding="csv">0,0,0,0,0,0,0,0,0,0,0,0</data></layer>'
    sed "s|\"Ground\"|\"Floor\"|; s|</layer>|&$empty|" maps/base.tmx > maps/ours.tmx
    quietly tl-merge maps/{base,ours,theirs}.tmx -o maps/merged.tmx
    exits 1 tl-diff maps/{ours,merged}.tmx
    has stdout 'layer "Floor": 1 cell at 0,0'
}

test_names_stay_text() {
    sheet art ground
    tiled_map maps/a.tmx "$FIELD"
    # shellcheck disable=SC2016 # Markdown's backticks
    tiled_map maps/b.tmx "$FIELD" '<object id="2" name="&lt;/script&gt;`@me`&#10;# [x](y)&#155;" x="0" y="0"/>'
    exits 1 tl-diff maps/a.tmx maps/b.tmx --format markdown --page page.html
    has stdout '<code>&#60;/script&#62;&#96;&#64;me&#96;&#92;n# &#91;x&#93;(y)?</code>'
    lacks page.html '</script>`'
    exits 1 tl-diff maps/a.tmx maps/b.tmx
    equal "$(grep -c . stdout)" 2
}

test_a_flood_of_changes_keeps_markdown_short_and_the_count_exact() {
    awk 'BEGIN { for (y = 0; y < 500; y++) for (x = 0; x < 500; x++) {
        printf "1%s", x < 499 ? "," : "\n" > "a.csv"
        printf "%d%s", 1 + (x % 4 + y % 4 == 0), x < 499 ? "," : "\n" > "dots.csv"
        printf "%d%s", 2 + x % 2, x < 499 ? "," : "\n" > "all.csv" } }'
    exits 1 tl-diff a.csv dots.csv --format markdown
    [ "$(wc -c < stdout)" -le 60000 ]
    has stdout "15625 cells changed"
    has stdout " more"
    exits 1 tl-diff a.csv all.csv
    has stdout "250000 cells at 0,0 (500x500): too many to list"
}

test_paintings_merge_pixel_by_pixel() {
    picture flat base.png 6x4 0000ff
    for name in ours theirs both; do cp base.png $name.png; done
    for name in ours both; do picture fill $name.png 0,0,2,2 ff0000; done
    for name in theirs both; do picture fill $name.png 2,1,3,1 00ff00; done
    quietly tl-merge base.png ours.png theirs.png -o out.png
    picture same out.png both.png
    exits 1 tl-diff base.png theirs.png --picture changes.png
    has stdout "3 pixels at 2,1 (3x1): #0000ff -> #00ff00"
    picture fill theirs.png 1,1,1,1 00ff00
    exits 1 tl-merge base.png ours.png theirs.png -o out.png
    says "conflict at 1,1"
    picture same out.png both.png
    exits 2 tl-merge base.png ours.png "$ROOT/README.md" -o refused.png --name art.aseprite
    says "Aseprite"
}

test_edit_files_merge_without_a_tileset_and_keep_their_erasers() {
    small_tileset
    printf '3,3,3\n3,3,3\n' > map.csv
    tl-convert map.csv --edit-file -o base.tmx
    local eraser water
    eraser=$(awk -F'"' '/<tileset/ { gid = $2 } /<tile id/ { id = $2 } /"eraser"/ { print gid + id }' base.tmx)
    water=$(awk -F'"' '/<tileset/ { gid = $2; wanted = /water/ } wanted && /<tile id/ { print gid + $2; exit }' base.tmx)
    awk -v gid="$eraser" '/^0,0,0/ && !done++ { sub(/^0/, gid) } 1' base.tmx > ours.tmx
    awk -v gid="$water" '/^0,0,0/ && !done++ { sub(/,0,/, "," gid ",") } 1' base.tmx > theirs.tmx
    exits 1 tl-diff base.tmx ours.tmx
    has stdout "nothing -> eraser"
    rm tileset.ini
    quietly tl-merge base.tmx ours.tmx theirs.tmx -o ours.tmx
    equal "$(tl-convert map.csv --overlay ours.tmx --to csv | head -n 1)" 0,1,3
    has ours.tmx Backdrop
}

test_git_diffs_and_merges_and_tiled_opens_the_results() {
    needs git tiled
    export HOME=$PWD GIT_CONFIG_NOSYSTEM=1
    git init -q -b main .
    git config user.name Test
    git config user.email test@example.invalid
    sed -n 's/^\(git config [dm].*\)/\1/p' "$ROOT"/man/tl-{diff,merge}.1 | sh
    echo '*.tmx diff=tileloom merge=tileloom' > .gitattributes
    sheet art ground
    tiled_map maps/a.tmx "$FIELD"
    git add . && git commit -qm base && git branch base

    sed -i.old 's/x="8"/x="24"/' maps/a.tmx
    quietly git diff
    has stdout 'object 1 fence "gate": moved from 1,1 to 3,1'

    git checkout -qb theirs
    sheet art more
    tiled_map maps/a.tmx "1,1,1,6 1,2,1,1 1,1,1,3" '<object id="2" name="door" x="0" y="16"/>
        <object id="3" name="key" x="8" y="16"><properties>
        <property name="opens" type="object" value="2"/></properties></object>' \
        '<tileset firstgid="5" source="../art/more.tsx"/>'
    git add art maps/a.tmx && git commit -qm theirs
    git checkout -q main
    tiled_map maps/a.tmx "4,1,1,1 1,2,1,1 1,1,1,3" '<object id="2" name="chest" x="0" y="0"/>'
    git commit -qam ours
    exits 0 git merge --no-edit theirs
    has maps/a.tmx "4,1,1,6,"
    has maps/a.tmx 'source="../art/more.tsx"'
    has maps/a.tmx 'id="2" name="chest"'
    has maps/a.tmx 'id="4" name="door"'
    has maps/a.tmx 'name="opens" type="object" value="4"'
    has maps/a.tmx 'nextobjectid="5"'
    tiled --export-map tmx maps/a.tmx maps/clean.tmx
    quietly tl-diff maps/a.tmx maps/clean.tmx
    quietly git diff base
    has stdout 'layer "Ground": 1 cell at 0,0: ground 0 -> ground 3 (wall)'
    has stdout 'collision: 1 cell at 0,0: open -> solid'

    git checkout -qb rival base
    tiled_map maps/a.tmx "2,1,1,1 1,2,1,1 3,1,1,3"
    git commit -qam rival
    git checkout -q main
    exits 1 git merge rival
    says 'maps/a.tmx: error: conflict at 0,0: layer "Ground"'
    equal "$(git status --porcelain maps/a.tmx)" "UU maps/a.tmx"
    has maps/a.tmx "4,1,1,6,"
    has maps/a.tmx "3,1,1,3"
    exits 0 git diff --cached
    tiled --export-map tmx maps/a.tmx maps/conflict.tmx
    has maps/conflict.tmx '"conflict"'
    has maps/conflict.tmx 'theirs has ground 1'
    exits 1 tl-validate maps/a.tmx
    says merge-conflict
}

test_merging_a_real_map_with_itself_changes_no_line() {
    needs_corpus
    local map=$TILELOOM_CORPUS/games/tmw/maps/001-1.tmx
    quietly tl-merge "$map" "$map" "$map" -o out.tmx --name "$map"
    diff "$map" out.tmx
}

test_the_pull_request_job_is_sound() {
    command -v actionlint > /dev/null || skip "actionlint is not installed"
    actionlint "$ROOT/samples/ci/github-diff-workflow.yml"
}

test_the_pull_request_job_summarises_and_draws() {
    needs git jq
    git init -q .
    sheet art ground
    tiled_map "maps/a (1).tmx" "$FIELD"
    git add . && git -c user.name=Test -c user.email=test@example.invalid commit -qm base
    tiled_map "maps/a (1).tmx" "2,1,1,1 1,2,1,1 1,1,1,3"
    git -c user.name=Test -c user.email=test@example.invalid commit -qam change
    mkdir .temp
    awk '/- name:/ { inside = 0 } inside; /name: Compare/ { step = 1 } step && /run: \|/ { inside = 1; step = 0 }' \
        "$ROOT/samples/ci/github-diff-workflow.yml" > .temp/step
    RUNNER_TEMP=$PWD/.temp GITHUB_STEP_SUMMARY=.temp/summary GITHUB_OUTPUT=.temp/output bash -e .temp/step
    has .temp/summary "ground 0"
    has .temp/output changed=true
    picture size .temp/review/changes.png
}
