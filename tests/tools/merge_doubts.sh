# shellcheck shell=bash
# Changes that touch different things, and still do not go together; and some that do.

# map FILE PARTS...
map() {
    printf '<map version="1.10" orientation="orthogonal" width="4" height="4" tilewidth="8" tileheight="8">\n%s\n</map>\n' \
        "${*:2}" > "$1"
}

# layer ID CELLS...: the rest is empty.
layer() {
    local cells=("${@:2}") IFS=,
    while ((${#cells[@]} < 16)); do cells+=(0); done
    echo "<layer id=\"$1\" name=\"l$1\"><data encoding=\"csv\">${cells[*]}</data></layer>"
}

# things ATTRIBUTES...
things() {
    echo '<objectgroup id="9" name="things">'
    printf '<object %s/>\n' "$@"
    echo '</objectgroup>'
}

# props IDS...: a collection, and a sheet right after it.
props() {
    echo "<tileset firstgid='1' name='props' tilewidth='8' tileheight='8' tilecount='$#' columns='0'>"
    for id; do echo "<tile id='$id'><image source='p$id.png' width='8' height='8'/></tile>"; done
    echo "</tileset><tileset firstgid='$((${*: -1} + 2))' source='sheet.tsx'/>"
}

# merges STATUS: in both directions.
merges() {
    exits "$1" tl-merge base.tmx theirs.tmx ours.tmx -o back.tmx
    exits "$1" tl-merge base.tmx ours.tmx theirs.tmx -o out.tmx
}

test_a_removed_tile_stays_for_the_side_that_places_it() {
    map base.tmx "$(props 0 1 2)" "$(layer 1 1 4)"
    map ours.tmx "$(props 0 1)" "$(layer 1 1 3)"
    for use in "$(layer 1 1 4 3)" "$(layer 1 1 4)$(things 'id="1" gid="3" x="8" y="8"')"; do
        map theirs.tmx "$(props 0 1 2)" "$use"
        merges 1
        says 'tile "props 2": one side has removed it'
        for result in out.tmx back.tmx; do
            has $result p2.png
            has $result "firstgid='4'"
        done
    done
    map theirs.tmx "$(props 0 1 2)" "$(layer 1 1 4 2)"
    merges 0
    lacks out.tmx p2.png
    sed -i "s/tile id='2'/& type='barrel'/" theirs.tmx
    merges 1
    says "ours has removed it, and theirs has changed it"
}

test_a_name_that_each_side_gives_to_another_object_is_a_conflict() {
    map base.tmx "$(things 'id="1" name="gap" x="8"')"
    map ours.tmx "$(things 'id="1" name="gap" x="8"' 'id="2" name="exit"')"
    map theirs.tmx "$(things 'id="1" name="exit" x="8"')"
    merges 1
    says '"exit": each side has given this name'
    equal "$(cat out.tmx back.tmx | grep -c 'name="exit"')" 2
}

test_a_name_that_many_share_tells_no_object() {
    echo '<template><object name="bat" type="foe"/></template>' > bat.tx
    local old=('id="1" name="coin"' 'id="2" name="coin" x="8"')
    map base.tmx "$(things "${old[@]}")"
    for sort in 'template="bat.tx"' 'name="coin"'; do
        map ours.tmx "$(things "${old[@]}" "id='3' $sort x='0' y='16'")"
        map theirs.tmx "$(things "${old[@]}" "id='3' $sort x='24' y='24'")"
        merges 0
        equal "$(grep -c '<object ' out.tmx)" 4
    done
}

test_what_is_painted_on_a_map_that_the_other_shifts_is_a_conflict() {
    map base.tmx "$(props 0)" "$(layer 1 2 3 4 5 6 7 8 9)" "$(layer 2)"
    for shifted in "$(layer 1 0 0 0 0 2 3 4 5 6 7 8 9)" "$(layer 1 5 2 3 4 9 6 7 8)"; do
        map ours.tmx "$(props 0)" "$shifted" "$(layer 2)"
        map theirs.tmx "$(props 0)" "$(layer 1 2 3 4 5 6 7 8 9)" "$(layer 2 0 1)"
        merges 1
        says "has shifted the map"
        sed 's/"l2"/"decor"/' base.tmx > theirs.tmx
        merges 0
    done
}
