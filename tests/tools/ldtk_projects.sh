# shellcheck shell=bash
# shellcheck disable=SC2016 # jq's variables
# LDtk's rules, and writing, merging and checking its projects.

# rule UID TILES PATTERN [MEMBERS]: a rule of 3x3 cells.
rule() {
    echo "{\"uid\": $1, \"active\": true, \"size\": 3, \"tileRectsIds\": $2, \"pattern\": [$3],
        \"chance\": 1, \"breakOnMatch\": true, \"outOfBoundsValue\": null ${4:+, $4}}"
}

WALL=0,0,0,0,1,0,0,0,0

# game [RULES]: writes game.ldtk, with the levels A and B of 4x2 empty cells. By the usual rules a
# wall is tile 0, or tile 1 if none is above it.
game() {
    needs jq
    picture noise rock.png 32x32 a08060 1
    jq --tab -n --argjson rules "[${1:-$(rule 5 '[[1]]' 0,-1,0,0,1,0,0,0,0), $(rule 6 '[[0]]' $WALL)}]" \
        --argjson separate "${SEPARATE:-false}" '{jsonVersion: "1.5.3", iid: "game", nextUid: 10,
        worldLayout: "Free", externalLevels: $separate, defs: {entities: [], levelFields: [],
        tilesets: [{uid: 1, identifier: "Rock", relPath: "rock.png", tileGridSize: 8, __cWid: 4, pxWid: 32, pxHei: 32}],
        layers: [{uid: 7, identifier: "Things", type: "Entities", gridSize: 8},
        {uid: 3, identifier: "Decor", type: "Tiles", gridSize: 8, tilesetDefUid: 1},
        {uid: 2, identifier: "Walls", type: "IntGrid", gridSize: 8, tilesetDefUid: 1,
        intGridValues: [{value: 1, groupUid: 0}, {value: 2, groupUid: 1}],
        autoRuleGroups: [{uid: 4, active: true, rules: $rules}]}]}, levels: []}' > game.ldtk
    paint A 0,0,0,0 0,0,0,0
    paint B 0,0,0,0 0,0,0,0
}

# paint LEVEL ROW...
paint() {
    printf '%s\n' "${@:2}" > grid.csv
    quietly tl-automap game.ldtk --level "$1" --grid grid.csv --in-place
    rm grid.csv
}

# edit FILTER [FILE]
edit() {
    jq --tab "$1" "${2:-game.ldtk}" > edited
    mv edited "${2:-game.ldtk}"
}

# tiles [LEVEL]: x,y,tile,flips of each auto-layer tile of that level, counted from 0.
tiles() {
    jq -r "[.levels[${1:-0}].layerInstances[2].autoLayerTiles[] | .px + [.t, .f] | @csv] | join(\" \")" game.ldtk
}

cells() {
    tl-convert game.ldtk --level "$1" --to csv | paste -sd ' ' -
}

# merge STATUS OURS THEIRS: runs each command on a copy of game.ldtk, and merges them into it.
merge() {
    cp game.ldtk base.ldtk
    eval "$3"
    mv game.ldtk theirs.ldtk
    cp base.ldtk game.ldtk
    eval "$2"
    exits "$1" tl-merge base.ldtk game.ldtk theirs.ldtk -o game.ldtk
}

test_rules_run_in_order_and_the_last_is_drawn_first() {
    game
    paint A 1,0,0,0 1,1,0,0
    equal "$(tiles)" '0,0,0,0 0,8,0,0 8,8,1,0'
    equal "$(jq -c '.levels[0].layerInstances[2].autoLayerTiles[2] | [.src, .d]' game.ldtk)" '[[8,0],[5,5]]'
    edit '.defs.layers[2].autoRuleGroups[0].rules[0] += {outOfBoundsValue: 0, breakOnMatch: false}'
    exits 1 tl-automap game.ldtk --check
    says 'A: layer "Walls" is not what the rules give'
    quietly tl-automap game.ldtk --in-place
    equal "$(tiles)" '0,0,0,0 0,8,0,0 8,8,0,0 0,0,1,0 8,8,1,0'
    quietly tl-automap game.ldtk --check
}

test_flips_stamps_groups_and_beats() {
    game "$(rule 5 '[[1]]' 0,0,0,-1000001,2000,0,0,0,0 '"flipX": true')"
    paint A 0,2,2,0 0,1,0,0
    equal "$(tiles)" '8,0,1,0 16,0,1,1'
    game "$(rule 5 '[[1,5]]' $WALL '"tileMode": "Stamp", "pivotY": 1, "xModulo": 2, "xOffset": 1, "tileXOffset": 3')"
    paint A 0,0,0,0 1,1,1,0
    equal "$(tiles)" '11,0,1,0 11,8,5,0'
    edit '.defs.layers[2].autoRuleGroups[0].isOptional = true'
    paint A 0,0,0,0 1,1,1,0
    equal "[$(tiles)]" '[]'
}

test_a_value_from_outside_counts_only_near_a_real_one() {
    game "$(rule 5 '[[1]]' 0,0,0,0,-1,0,0,1,0 '"outOfBoundsValue": 1')"
    equal "[$(tiles)]" '[]'
    paint A 2,2,2,2,2,2,2,2,2,2,2,1,2,2,2,2,2,2,2,2,2,2,2
    equal "$(jq -c '[.levels[0].layerInstances[2].autoLayerTiles[].d[1]]' game.ldtk)" '[9,10,12,13,14,15,16,17,18,19,20]'
}

test_chance_and_noise_are_those_of_ldtk() {
    game "$(rule 5 '[[1],[2],[3]]' $WALL '"perlinActive": true, "perlinSeed": 77, "perlinScale": 0.3')"
    edit '.defs.layers[2].autoRuleGroups[0].rules[0] += {chance: 0.6, perlinOctaves: 2}'
    paint A 1,1,1,1,1,1 1,1,1,1,1,1 1,1,1,1,1,1
    quietly tl-automap game.ldtk --seed 1234 --in-place
    equal "$(tiles)" '0,0,2,0 8,0,1,0 32,0,1,0 8,8,3,0 16,8,1,0 0,16,1,0 8,16,1,0 40,16,2,0'
    quietly tl-automap game.ldtk --check
}

test_the_samples_get_their_tiles_back() {
    needs_corpus
    needs jq
    cp -R "$TILELOOM_CORPUS/games/ldtk" samples
    chmod -R u+w samples
    for project in samples/*.ldtk; do
        jq '(.. | .autoLayerTiles? // empty) |= []' "$project" > samples/erased
        quietly tl-automap samples/erased --from ldtk --to ldtk -o other/ruled
        equal "$(jq -c . other/ruled | cksum)" "$(jq -c . "$project" | cksum)"
    done
}

test_what_is_not_run_is_refused_by_name() {
    game
    cp game.ldtk sound.ldtk
    for change in 'spin: true/"spin"' 'checker: "Diagonal"/Diagonal' 'size: 11/from 1 to 9' 'size: 5/5x5 cells'; do
        cp sound.ldtk game.ldtk
        edit ".defs.layers[2].autoRuleGroups[0].rules[0] += {${change%/*}}"
        cp game.ldtk before
        exits 1 tl-automap game.ldtk --in-place
        says "${change#*/}"
        cmp game.ldtk before
    done
    echo 1,9 > grid.csv
    exits 1 tl-automap sound.ldtk --level A --grid grid.csv --in-place
    says 'layer "Walls" has no value 9'
    exits 2 tl-automap sound.ldtk --level 'my cave' --grid grid.csv --in-place
    says 'use letters, digits and _'
}

test_every_tool_that_changes_an_intgrid_runs_the_rules() {
    game
    printf '0,0,0,0\n0,1,0,0\n' > edits.csv
    quietly tl-convert game.ldtk --level A --overlay edits.csv -o a.json
    quietly tl-convert game.ldtk --level A --overlay edits.csv -o game.ldtk
    equal "$(tiles)" 8,8,1,0
    tl-render a.json -o converted.png
    tl-render game.ldtk --level A -o written.png
    picture same converted.png written.png
    picture flat painting.png 4x2 000
    printf '[AutoTerrain 1]\nR0 = 1\n' > rules.ini
    quietly tl-terrain painting.png -r rules.ini --onto game.ldtk --level B -o b.json
    quietly tl-terrain painting.png -r rules.ini --onto game.ldtk --level B -o game.ldtk
    equal "$(tiles 1 | wc -w)" 8
    tl-render b.json -o converted.png
    tl-render game.ldtk --level B -o written.png
    picture same converted.png written.png
    printf '[AutoTerrain 1]\nR0 = 1 + @item\n' > rules.ini
    exits 1 tl-terrain painting.png -r rules.ini --onto game.ldtk --level B -o game.ldtk
    says 'not objects'
}

test_what_did_not_change_keeps_its_bytes() {
    game
    edit .
    { printf '\357\273\277'; sed 's/$/\r/; s/"Rock"/"R\\u006fck"/' game.ldtk; } > odd.ldtk
    quietly tl-convert odd.ldtk -o copy.ldtk
    cmp odd.ldtk copy.ldtk
    printf '0,0,0,0\n0,0,2,0\n' > grid.csv
    quietly tl-automap odd.ldtk --level B --grid grid.csv -o copy.ldtk
    equal "$(cmp -l odd.ldtk copy.ldtk | wc -l)" 1
    exits 2 tl-convert grid.csv -o grid.ldtk
    says 'only what was read from LDtk'
}

test_a_level_takes_the_size_of_the_grid() {
    game
    edit '.levels[0].layerInstances[1].gridTiles = [{px: [8, 8], src: [0, 0], f: 0, t: 0, d: [5], a: 1}]
        | .levels[0].worldX = 0 | .levels[1].worldX = 40'
    paint A 1,0,0,0,0 0,0,0,0,0 0,0,0,0,1
    equal "$(jq -c '.levels[0] | [.pxWid, .pxHei, .layerInstances[0].__cWid, .layerInstances[1].gridTiles[0].d]' game.ldtk)" '[40,24,5,[6]]'
    equal "$(jq -c '[.levels[].__neighbours[].dir]' game.ldtk)" '["e","w"]'
    equal "$(tiles)" '0,0,0,0 32,16,1,0'
    echo 1 > grid.csv
    exits 0 tl-automap game.ldtk --level A --grid grid.csv -o a.tmx
    says 'layer "Decor" loses 1 tile'
    has a.tmx 'width="1" height="1"'
}

test_separate_level_files_are_written() {
    SEPARATE=true game
    cp game/B.ldtkl before
    paint A 1,1 0,0
    cmp game/B.ldtkl before
    equal "$(jq -c '.levels[0] | [.pxWid, .layerInstances, .externalRelPath]' game.ldtk)" '[16,null,"game/A.ldtkl"]'
    equal "$(jq '.layerInstances[2].autoLayerTiles | length' game/A.ldtkl)" 2
    quietly tl-convert game.ldtk -o far/game.ldtk
    cmp game.ldtk far/game.ldtk
    diff -r game far/game
    echo 1 > grid.csv
    quietly tl-automap game.ldtk --level B --grid grid.csv -o copy.ldtk
    cmp game/B.ldtkl before
    equal "$(tl-convert copy.ldtk --level B --to csv)" 1
    cp -R game original
    quietly tl-automap copy.ldtk --level A --grid grid.csv --in-place
    exits 2 tl-automap game/A.ldtkl --grid grid.csv --in-place
    says 'also stands in its project'
    diff -r game original
    cp game/A.ldtkl alone.ldtkl
    printf '0,0\n1,1\n' > edits.csv
    exits 1 tl-convert alone.ldtkl --overlay edits.csv -o alone.ldtkl
    says 'the rules of this level are in its project'
}

test_a_project_in_another_folder_can_be_drawn() {
    game
    quietly tl-convert game.ldtk -o far/game.ldtk
    cmp game.ldtk far/game.ldtk
    cmp rock.png far/rock.png
    sed 's|"rock.png"|"./rock.png"|' game.ldtk > second.ldtk
    quietly tl-automap game.ldtk second.ldtk --out-dir both
    cmp second.ldtk both/second.ldtk
    cmp rock.png both/rock.png
    paint A 1,1,0,0 0,1,0,0
    tl-render game.ldtk -o here.png
    picture flat far/rock.png 32x32 000
    cp far/rock.png other.png
    quietly tl-convert game.ldtk -o far/game.ldtk
    cmp far/rock.png other.png
    equal "$(jq -c '[.. | .relPath?, .__tilesetRelPath? | strings] | unique' far/game.ldtk)" '["../rock.png"]'
    quietly tl-convert far/game.ldtk -o a/b/game.ldtk
    tl-render a/b/game.ldtk -o there.png
    picture same here.png there.png
}

test_paths_in_fields_and_level_files_are_moved() {
    mkdir home
    cd home || exit
    SEPARATE=true game
    touch ../tune.ogg
    local path='{id: "V_String", params: ["../tune.ogg"]}'
    edit ".defs.entities = [{uid: 9, identifier: \"Radio\", fieldDefs: [{uid: 8, identifier: \"tune\",
        __type: \"FilePath\", defaultOverride: $path}]}] | .defs.externalEnums = [{externalRelPath: \"../tune.ogg\"}]
        | .toc = [{identifier: \"Radio\", instancesData: [{fields: {tune: \"../tune.ogg\"}}]}]"
    edit ".fieldInstances = [{__identifier: \"tunes\", __type: \"Array<FilePath>\",
        __value: [\"../tune.ogg\"], realEditorValues: [$path]}]" game/B.ldtkl
    echo 1 > grid.csv
    quietly tl-automap game.ldtk --level A --grid grid.csv -o far/game.ldtk
    equal "$(jq -sc '[.. | strings | select(endswith(".ogg"))] | [length, unique]' far/game.ldtk far/game/*)" '[5,["../../tune.ogg"]]'
}

test_a_new_level_has_the_defaults_of_its_fields() {
    game
    edit '.defs.levelFields = [{uid: 20, __type: "Int", min: 2}, {uid: 21, __type: "String"},
        {uid: 22, __type: "Float", max: 1.5, defaultOverride: {params: [4]}}, {uid: 23, __type: "Int", canBeNull: true},
        {uid: 24, __type: "Tile", tilesetUid: 1, defaultOverride: {params: ["8,0,8,16"]}}]
        | .defs.levelFields[] |= (.identifier = "f\(.uid)")'
    paint C 1
    equal "$(jq -c '[.levels[2].fieldInstances[].__value]' game.ldtk)" '[2,"",1.5,null,{"tilesetUid":1,"x":8,"y":0,"w":8,"h":16}]'
}

test_a_new_level_fits_the_grid_of_its_world() {
    game
    edit '. + {worldLayout: "GridVania", worldGridWidth: 32, worldGridHeight: 20} | .levels[0].worldX = 0 | .levels[1].worldX = 32'
    paint C 1,0,0,0,2
    equal "$(jq -c '.levels[2] | [.worldX, .worldY, .pxWid, .pxHei]' game.ldtk)" '[96,0,64,20]'
    equal "$(cells C)" '1,0,0,0,2,0,0,0 0,0,0,0,0,0,0,0 0,0,0,0,0,0,0,0'
    cp game.ldtk before
    paint C 1,0,0,0,2
    cmp game.ldtk before
}

start_git() {
    needs git
    git init -q -b ours .
    git config user.name Test
    git config user.email test@example.org
    git config merge.tileloom.driver 'tl-merge %O %A %B -o %A --name %P'
    printf '*.ldtk merge=tileloom\n*.ldtkl merge=tileloom\n' > .gitattributes
    printf 'stdout\nstderr\n' > .gitignore
    git add . && git commit -qm base
}

branches_merge_under_git() {
    game
    start_git
    git checkout -qb theirs
    paint A 0,0,0,0 0,1,0,0
    paint B 2,0,0,0 0,0,0,0
    paint Theirs 1,2
    git add . && git commit -qm theirs
    git checkout -q ours
    paint A 0,1,0,0 0,0,0,0
    paint Ours 2,1
    git add . && git commit -qm ours
    exits 0 git merge theirs -m merged
    equal "$(cells A) $(cells B) $(cells Ours) $(cells Theirs)" '0,1,0,0 0,1,0,0 2,0,0,0 0,0,0,0 2,1 1,2'
    quietly tl-automap game.ldtk --check
    exits 0 tl-validate game.ldtk
    equal "$(jq '.nextUid > ([.levels[].uid] | max)' game.ldtk)" true
    none git status --porcelain
}

test_branches_merge_under_git() {
    branches_merge_under_git
    equal "$(tiles)" '8,0,0,0 8,8,0,0'
    equal "$(jq -c '.levels[3] | [.uid, .layerInstances[].levelId]' game.ldtk)" '[13,13,13,13]'
}

test_branches_merge_with_separate_level_files() {
    SEPARATE=true branches_merge_under_git
}

# git_merge STATUS OURS THEIRS: runs each command on a branch, has the level files follow as LDtk
# would, and merges.
git_merge() {
    start_git
    git branch theirs
    for side in "theirs $3" "ours $2"; do
        git checkout -q "${side%% *}"
        eval "${side#* }"
        quietly tl-automap game.ldtk --in-place
        git add . && git commit -qm "${side%% *}"
    done
    exits "$1" git merge theirs -m merged
}

test_level_files_catch_up_with_merged_definitions() {
    SEPARATE=true game
    git_merge 1 'edit ".defs.layers[2].identifier = \"Rock\" | .defs.levelFields = [{uid: 8, identifier: \"dark\", __type: \"Bool\"}]
        | .levels[].fieldInstances = [{__identifier: \"dark\", __value: false, defUid: 8}]
        | .defs.layers += [.defs.layers[2] | .uid = 9 | .identifier = \"Moss\" | .type = \"AutoLayer\" | .autoSourceLayerDefUid = 2
        | .autoRuleGroups[0] |= (.uid = 9000 | .rules = [.rules[1] | .uid = 9001])]"' 'paint C 1,0'
    says 'run "tl-automap game.ldtk --in-place"'
    exits 1 tl-automap game.ldtk --check
    says "C does not follow the project's definitions"
    quietly tl-automap game.ldtk --in-place
    equal "$(jq -c '[.fieldInstances[].__value, (.layerInstances[2:][] | .__identifier, (.autoLayerTiles | length))]' game/C.ldtkl)" '[false,"Rock",1,"Moss",1]'
    equal "$(jq -c '[.levels[].fieldInstances[].__identifier]' game.ldtk)" '["dark","dark","dark"]'
    quietly tl-automap game.ldtk --check
}

# lone_thing LEVEL KIND: defines a kind of entity with the uid 9, and places one.
lone_thing() {
    edit ".defs.entities += [{identifier: \"$2\", uid: 9}]"
    edit ".layerInstances[0].entityInstances = [{__identifier: \"$2\", iid: \"$2\", defUid: 9, px: [0, 0]}]" "game/$1.ldtkl"
}

test_level_files_follow_a_renumbered_definition() {
    SEPARATE=true game
    git_merge 1 'lone_thing A Key' 'lone_thing B Door'
    says 'run "tl-automap game.ldtk --in-place"'
    quietly tl-automap game.ldtk --in-place
    equal "$(jq -sc 'map(.layerInstances[0].entityInstances[] | [.__identifier, .defUid])' game/[AB].ldtkl)" \
        "$(jq -c '.defs.entities | map([.identifier, .uid])' game.ldtk)"
}

test_new_rules_are_a_conflict_for_level_files() {
    SEPARATE=true game
    git_merge 1 'paint C 1,0' 'edit ".defs.layers[2].autoRuleGroups[0].rules[1].tileRectsIds = [[7]]"'
    quietly tl-automap game.ldtk --in-place
    equal "$(jq '.layerInstances[2].autoLayerTiles[].t' game/C.ldtkl)" 7
}

test_new_definitions_that_no_level_needs_merge_cleanly() {
    SEPARATE=true game
    git_merge 0 'paint C 1,0; paint A 1,0,0,0 0,0,0,0' 'paint A 0,0,0,1 0,0,0,0
        edit ".defs.entities += [{uid: 9, identifier: \"Key\"}] | .defs.layers[2].intGridValues += [{value: 3}]"'
    quietly tl-automap game.ldtk --check
}

test_a_level_file_is_merged_with_definitions_in_mind() {
    SEPARATE=true game
    git_merge 1 'edit "del(.defs.layers[2].intGridValues[1])"; paint A 1,0,0,0 0,0,0,0' 'paint A 0,0,0,2 0,0,0,0'
    says 'different definitions; once all files are merged, run "tl-automap game.ldtk --in-place"'
    exits 0 tl-automap game.ldtk --in-place
    says 'deleted the value 2'
    exits 1 tl-automap game.ldtk --check
}

test_a_hook_stops_what_git_merges_by_itself() {
    SEPARATE=true game
    git init -q -b ours .
    printf '#!/bin/sh\ntl-automap game.ldtk --check\n' > .git/hooks/pre-merge-commit
    chmod +x .git/hooks/pre-merge-commit
    git_merge 1 'edit ".defs.layers[2].autoRuleGroups[0].rules[1].tileRectsIds = [[7]]"' 'paint A 1,0,0,0 0,0,0,0'
    says 'is not what the rules give'
}

test_a_level_file_follows_a_new_uid() {
    SEPARATE=true game
    edit '.levels[1].uid = 9'
    quietly tl-automap game.ldtk --in-place
    equal "$(jq -c '[.uid, .layerInstances[].levelId]' game/B.ldtkl)" '[9,9,9,9]'
}

# thing LEVEL KIND IID: a filter that defines a kind of entity with the next uid, and places one.
thing() {
    echo ".defs.entities += [{identifier: \"$2\", uid: .nextUid}] | .levels[$1].layerInstances[0].entityInstances +=
        [{__identifier: \"$2\", iid: \"$3\", defUid: .nextUid, px: [0, 0]}] | .nextUid += 1"
}

test_clashing_uids_get_new_ones_everywhere() {
    game
    merge 0 'edit "$(thing 0 Key k)"' 'edit "$(thing 0 Door d)"'
    says 'both sides have used the uid 12, so "Door" of theirs is now 13'
    equal "$(jq -c '[.defs.entities[].uid, .levels[0].layerInstances[0].entityInstances[].defUid, .nextUid]' game.ldtk)" '[12,13,12,13,14]'
}

test_one_sides_rules_run_on_the_others_cells() {
    game
    merge 0 'paint B 1,0,0,0 0,0,0,0' 'edit ".defs.layers[2].autoRuleGroups[0].rules[1].tileRectsIds = [[7]]"'
    equal "$(tiles 1)" 0,0,7,0
}

test_hand_tiles_merge_by_cell_and_orders_are_followed() {
    game
    local add='.levels[0].layerInstances[1].gridTiles += '
    merge 0 "edit '$add [{px: [0, 0], src: [0, 0]}, {px: [0, 0], src: [8, 0]}]'" \
        "edit '$add [{px: [8, 0], src: [0, 8]}] | .levels |= reverse'"
    equal "$(jq -c '[.levels[1].layerInstances[1].gridTiles[].src]' game.ldtk)" '[[0,0],[8,0],[0,8]]'
    add=${add/0/1}
    merge 1 "edit '$add [{px: [8, 0], src: [8, 8]}]'" "edit '$add [{px: [8, 0], src: [16, 8]}]'"
    says 'the tiles at the pixel'
}

test_a_merge_follows_a_level_that_has_grown() {
    game
    paint A 1,0,0,0 0,0,2,0
    merge 0 'paint A 1,0,0,1 1,0,2,0; edit ".levels[0].layerInstances[1].gridTiles = [{px: [8, 0], src: [0, 0], t: 0, d: [1]}]"' \
        'paint A 2,2,2,2,2 0,1,0,0,0 0,0,0,2,0'
    equal "$(cells A)" '2,2,2,2,2 0,1,0,0,1 0,1,0,2,0'
    equal "$(jq -c '.levels[0].layerInstances[1].gridTiles[] | [.px, .d]' game.ldtk)" '[[16,8],[7]]'
    quietly tl-automap game.ldtk --check
    merge 1 'paint B 0,0,0,0,0 0,0,0,0,0' 'paint B 1,0,0,0 0,0,0,0'
    says 'one side has resized this'
}

test_a_merge_never_guesses() {
    game
    merge 1 'paint A 0,1,0,0 0,0,0,0' 'paint A 0,2,0,0 0,0,0,1'
    says '"A", "Walls", both sides have changed 1 cell, from 1,0'
    equal "$(cells A)" '0,1,0,0 0,0,0,1'
    merge 1 'paint B 1,0,0,0 0,0,0,0' 'paint B 0,0 0,0 0,0 0,0'
    says 'one side has resized this'
    merge 1 'edit "del(.levels[1])"' 'paint B 1,1,0,0 0,0,0,0'
    says 'ours has deleted this'
    edit '.defs.entities = [{identifier: "Key", uid: 9}]'
    merge 1 'edit ".defs.entities = []"' 'edit ".levels[0].layerInstances[0].entityInstances = [{iid: \"k\", defUid: 9}]"'
    says 'one side has deleted what has the uid 9'
    merge 1 'edit ".defs.entities = [{identifier: \"Gem\", uid: 20}]"' 'edit ".defs.entities = [{identifier: \"Gem\", uid: 21}]"'
    says 'the name "Gem"'
}

test_ids_and_names_that_stand_twice_are_found() {
    game
    exits 0 tl-validate game.ldtk
    cp game.ldtk sound.ldtk
    for fault in '.levels[1].uid = 5/the uid 5' '.levels[1].identifier = "A"/the level name "A"' \
        '.levels[].layerInstances[0].entityInstances = [{iid: "e", defUid: 9, px: [0, 0], __identifier: "Key"}]/the iid e'; do
        cp sound.ldtk game.ldtk
        edit "${fault%/*}"
        exits 1 tl-validate game.ldtk
        cat stdout stderr > all
        has all "${fault#*/} stands twice"
    done
}
