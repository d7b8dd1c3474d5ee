# shellcheck shell=bash
# What tl-merge must follow, and where it must not guess; and what tl-diff must not call equal.

# map FILE PARTS...: a Tiled map as wide as $WIDTH, or 4, and one cell high.
map() {
    mkdir -p "$(dirname "$1")"
    printf '<map version="1.10" orientation="orthogonal" width="%s" height="1" tilewidth="8" tileheight="8">\n%s\n</map>\n' \
        "${WIDTH:-4}" "${*:2}" > "$1"
}

# layer ID NAME CELLS
layer() {
    echo "<layer id=\"$1\" name=\"$2\"><data encoding=\"csv\">$3</data></layer>"
}

things() {
    echo "<objectgroup id=\"9\" name=\"things\">$*</objectgroup>"
}

# thing ID NAME X [PROPERTIES]
thing() {
    echo "<object id=\"$1\" name=\"$2\" type=\"item\" x=\"$3\" y=\"0\"><properties>${4:-}</properties></object>"
}

# tileset FILE PICTURE: three columns and three rows.
tileset() {
    mkdir -p "$(dirname "$1")"
    echo "<tileset name=\"$(basename "$1" .tsx)\" tilewidth=\"8\" tileheight=\"8\" tilecount=\"9\" columns=\"3\">
        <image source=\"$2\" width=\"24\" height=\"24\"/></tileset>" > "$1"
}

# uses FILE [FIRSTGID]
uses() {
    echo "<tileset firstgid=\"${2:-1}\" source=\"$1\"/>"
}

# merges STATUS [EXTENSION]
merges() {
    exits "$1" tl-merge {base,ours,theirs}."${2:-tmx}" -o "out.${2:-tmx}"
}

HP='<property name="hp" type="int" value="77"/>'

test_layers_go_by_their_ids_whatever_they_are_called() {
    map base.tmx "$(uses a.tsx)" "$(layer 1 bg1 1,0,0,0)" "$(layer 3 bg3 0,2,0,0)"
    map ours.tmx "$(uses a.tsx)" "$(layer 1 bg1 1,0,0,7)" "$(layer 3 bg3 0,2,0,0)"
    map theirs.tmx "$(uses a.tsx)" "$(layer 3 bg1 0,2,3,0)" "$(layer 1 bg3 1,1,0,0)"
    map wanted.tmx "$(uses a.tsx)" "$(layer 3 bg1 0,2,3,0)" "$(layer 1 bg3 1,1,0,7)"
    merges 0
    quietly tl-diff wanted.tmx out.tmx
}

test_layers_without_ids_that_swap_names_leave_a_doubt() {
    map base.tmx "$(uses a.tsx)" "$(layer 0 a 1,0,0,0)" "$(layer 0 b 0,2,0,0)"
    map ours.tmx "$(uses a.tsx)" "$(layer 0 a 1,0,0,7)" "$(layer 0 b 0,2,0,0)"
    map theirs.tmx "$(uses a.tsx)" "$(layer 0 b 1,0,0,0)" "$(layer 0 a 0,2,0,0)"
    merges 1
    says "which layer"
}

test_an_id_that_stands_twice_or_has_passed_to_another_object_does_not_decide() {
    map base.tmx "$(things "$(thing 5 a 0)" "$(thing 5 b 8)")"
    map ours.tmx "$(things "$(thing 5 b 16)")"
    map theirs.tmx "$(things "$(thing 5 a 0)" "$(thing 5 b 8 "$HP")")"
    map wanted.tmx "$(things "$(thing 5 b 16 "$HP")")"
    merges 0
    quietly tl-diff wanted.tmx out.tmx
    map base.tmx "$(things "$(thing 2 door 0)")"
    map ours.tmx "$(things "$(thing 2 chest 16)" "$(thing 3 door 0)")"
    map theirs.tmx "$(things "$(thing 2 door 0 "$HP")")"
    merges 1
    lacks out.tmx 77
}

test_two_new_objects_of_one_name_conflict_unless_they_are_equal() {
    map base.tmx "$(things)"
    map ours.tmx "$(things "$(thing 1 door 0)")"
    map theirs.tmx "$(things "$(thing 1 door 0 "$HP")")"
    merges 1
    says "both sides have added one"
    cp ours.tmx theirs.tmx
    merges 0
    equal "$(grep -c door out.tmx)" 1
}

test_a_new_id_is_told_and_a_number_that_may_name_it_conflicts() {
    map base.tmx "$(things)"
    map ours.tmx "$(things "$(thing 1 chest 0)")"
    map theirs.tmx "$(things "$(thing 1 gate 8)" "$(thing 2 lever 16 "$HP")")"
    merges 0
    says 'object 1 "gate" of theirs now has the id 3'
    local value
    for value in 'type="int" value="1"/>' 'value="8, 1"/>' \
        'type="class" propertytype="Act"><properties><property name="on" type="int" value="1"/></properties></property>'; do
        map theirs.tmx "$(things "$(thing 1 gate 8)" "$(thing 2 lever 16 "<property name=\"to\" $value")")"
        merges 1
        says 'the 1 in the property "to"'
    done
}

test_an_object_without_an_id_that_is_moved_and_edited_still_conflicts() {
    local start='{"width":3,"height":1,"layers":[{"rows":[[1,2,3]]}],"objects":['
    echo "$start"'{"kind":"spawn","x":0,"y":0,"properties":{"n":1}}]}' > base.json
    echo "$start"'{"kind":"spawn","x":2,"y":0,"properties":{"n":4}}]}' > ours.json
    echo "$start]}" > theirs.json
    merges 1 json
    cp base.json ours.json
    merges 0 json
    lacks out.json spawn
}

test_a_renamed_tileset_is_followed_but_not_another_with_a_picture_of_that_name() {
    tileset wood/wood.tsx sheet.png
    tileset snow/snow.tsx sheet.png
    map base.tmx "$(uses wood/wood.tsx)" "$(layer 1 a 1,2,0,0)"
    map ours.tmx "$(uses wood/wood.tsx)" "$(layer 1 a 1,2,3,0)"
    map theirs.tmx "$(uses wood/trees.tsx)" "$(layer 1 a 1,2,0,0)"
    merges 0
    lacks out.tmx wood.tsx
    has out.tmx 1,2,3,0
    map theirs.tmx "$(uses snow/snow.tsx)" "$(layer 1 a 1,2,0,0)"
    map wanted.tmx "$(uses snow/snow.tsx)" "$(uses wood/wood.tsx 10)" "$(layer 1 a 1,2,12,0)"
    merges 0
    quietly tl-diff wanted.tmx out.tmx
}

test_a_widened_sheet_is_followed_also_in_a_file_of_its_own() {
    tileset a.tsx a.png
    map base.tmx "$(uses a.tsx)" "$(layer 1 a 4,8,2,0)"
    map ours.tmx "$(uses a.tsx)" "$(layer 1 a 4,8,2,6)"
    map theirs.tmx "$(uses a.tsx)" "$(layer 1 a 6,12,2,0)"
    merges 0
    has out.tmx 6,12,2,8
}

test_tiles_that_are_moved_or_repainted_are_not_taken_for_a_widened_sheet() {
    tileset a.tsx a.png
    map base.tmx "$(uses a.tsx)" "$(layer 1 a 0,5,6,7)" "$(layer 2 b 0,0,0,0)"
    map theirs.tmx "$(uses a.tsx)" "$(layer 1 a 0,5,6,7)" "$(layer 2 b 0,0,0,8)"
    map ours.tmx "$(uses a.tsx)" "$(layer 1 a 5,6,7,0)" "$(layer 2 b 0,0,0,0)"
    merges 0
    has out.tmx 5,6,7,0
    has out.tmx 0,0,0,8
    map ours.tmx "$(uses a.tsx)" "$(layer 1 a 0,6,7,8)" "$(layer 2 b 0,0,0,0)"
    merges 1
    says "either repainted"
    has out.tmx 0,0,0,8
}

test_a_sheet_that_is_cut_anew_conflicts_with_new_tiles() {
    local sheet='<tileset firstgid="1" name="s" tilewidth="8" tileheight="8"><image source="s.png" width="32" height="32"/></tileset>'
    map base.tmx "$sheet" "$(layer 1 a 5,0,0,0)"
    map ours.tmx "$sheet" "$(layer 1 a 5,6,0,0)"
    local change
    for change in 's/width="8"/width="4"/' 's/width="32"/width="40"/'; do
        sed "/<tileset/$change" base.tmx > theirs.tmx
        merges 1
        says "cuts its sheet in another way"
    done
}

test_the_paths_of_the_other_side_move_with_the_map() {
    tileset art/a.tsx a.png
    tileset art/b.tsx b.png
    map base.tmx "$(uses art/a.tsx)" "$(layer 1 a 1,0,0,0)"
    map ours.tmx "$(uses ../art/a.tsx)" "$(layer 1 a 1,0,0,0)"
    map theirs.tmx "$(uses art/a.tsx)" "$(uses art/b.tsx 10)" "$(layer 1 a 1,2,10,0)"
    quietly tl-merge {base,ours,theirs}.tmx -o out.tmx --name maps/a.tmx
    equal "$(grep -o 'source="[^"]*"' out.tmx | xargs)" "source=../art/a.tsx source=../art/b.tsx"
    rm art/b.tsx
    exits 1 tl-merge {base,ours,theirs}.tmx -o out.tmx --name maps/a.tmx
    says 'nothing tells where the other'
}

test_edits_move_with_their_surroundings_past_new_columns() {
    printf '2,3,1,1,1,4,5\n3,2,1,1,1,5,4\n' > base.csv
    printf '2,3,1,1,1,1,1,4,5\n3,2,1,1,1,1,1,5,4\n' > theirs.csv
    printf '7,3,1,1,1,4,5\n3,2,1,1,1,5,8\n' > ours.csv
    merges 0 csv
    equal "$(xargs < out.csv)" "7,3,1,1,1,1,1,4,5 3,2,1,1,1,1,1,5,8"
    printf '2,3,1,9,1,4,5\n3,2,1,1,1,5,4\n' > ours.csv
    merges 1 csv
    says "nothing tells where"
}

test_after_a_resize_all_that_has_a_place_is_taken() {
    printf '1,2,3,4,5\n5,4,3,2,1\n' > base.csv
    printf '1,2,3,4,9\n5,4,3,2,1\n' > ours.csv
    printf '6,1,2,3\n6,5,8,3\n' > theirs.csv
    merges 1 csv
    says "cut off"
    equal "$(xargs < out.csv)" "6,1,2,3,4,9 6,5,8,3,2,1"
    printf '1,2,3,4,5,7\n5,4,3,2,1,7\n' > ours.csv
    printf '6,1,2,3,4,5\n6,5,4,3,2,1\n' > theirs.csv
    merges 0 csv
    equal "$(xargs < out.csv)" "6,1,2,3,4,5,7 6,5,4,3,2,1,7"
}

test_order_settings_and_paths_in_collision_shapes_are_changes() {
    local a b c sound
    a=$(thing 1 a 0) b=$(thing 2 b 0) c=$(thing 3 c 0)
    sound='<tileset firstgid="1" name="t" tilewidth="8" tileheight="8"><tile id="0"><objectgroup>'
    sound+="$(thing 1 "" 0 '<property name="step" type="file" value="mud.ogg"/>')</objectgroup></tile></tileset>"
    map base.tmx "$sound" "$(things "$a$b$c")"
    map ours.tmx "$sound" "$(things "$b$a$c")"
    map theirs.tmx '<editorsettings><export target="x.lua" format="lua"/></editorsettings>' \
        "${sound/mud/ice}" "$(things "$a$b$c")"
    merges 0
    has out.tmx ice.ogg
    has out.tmx x.lua
    exits 1 tl-diff base.tmx ours.tmx
    has stdout order
    exits 1 tl-diff base.tmx theirs.tmx
    has stdout "collision shapes"
    map theirs.tmx "$sound" "$(things "$a$c$b")"
    merges 1
    says "reordered the objects"
}

test_a_changed_id_and_a_table_of_tileds_in_a_folder_are_listed() {
    map a.tmx "$(things "$(thing 1 a 0)")"
    map b.tmx "$(things "$(thing 6 a 0)")"
    exits 1 tl-diff a.tmx b.tmx
    has stdout "id 1 -> 6"
    mkdir old new
    echo 0,-1,2 > old/a.csv
    echo 0,-1,3 > new/a.csv
    exits 1 tl-diff old new
    has stdout "1 cell at 2,0"
}

test_as_gits_driver_it_tells_of_renames_and_goes_on_after_an_unreadable_map() {
    map a.tmx "$(things)"
    echo '<<<<<<< ours' > broken.tmx
    quietly tl-diff -- a.tmx a.tmx 0 100644 a.tmx 0 100644 b.tmx
    equal "$(cat stdout)" "b.tmx: renamed from a.tmx"
    exits 0 tl-diff -- a.tmx a.tmx 0 100644 broken.tmx 0 100644
    has stdout "a.tmx: a version cannot be read"
    says "a.tmx:1: warning"
}

test_all_that_a_game_reads_of_an_ldtk_project_counts() {
    echo '{"appBuildId": 1, "defs": {"enums": [{"identifier": "Loot"}]}, "levels": [{"identifier": "Cave",
        "iid": "x", "worldDepth": 0, "pxWid": 8, "pxHei": 8, "layerInstances": []}]}' > a.ldtk
    sed 's/Id": 1/Id": 2/' a.ldtk > b.ldtk
    quietly tl-diff a.ldtk b.ldtk
    sed 's/Cave/Lair/' a.ldtk > b.ldtk
    exits 1 tl-diff a.ldtk b.ldtk
    has stdout 'name "Cave" -> "Lair"'
    sed 's/Loot/Gear/' a.ldtk > b.ldtk
    exits 1 tl-diff a.ldtk b.ldtk
    has stdout 'defs.enums[0].identifier "Loot" -> "Gear"'
}
