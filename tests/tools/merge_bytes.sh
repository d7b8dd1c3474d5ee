# shellcheck shell=bash
# In a merge, what neither side changed keeps its bytes.

# merges_as_text BASE OURS-SCRIPT THEIRS-SCRIPT: the result is the base with both sed scripts applied.
merges_as_text() {
    local kind=${1##*.}
    sed "$2" "$1" > "ours.$kind"
    sed "$3" "$1" > "theirs.$kind"
    sed "$2" "theirs.$kind" > "expected.$kind"
    if cmp -s "$1" "ours.$kind" || cmp -s "$1" "theirs.$kind"; then fail "a script changes nothing"; fi
    quietly tl-merge "$1" "ours.$kind" "theirs.$kind" -o "out.$kind"
    diff "expected.$kind" "out.$kind"
    quietly tl-merge "$1" "theirs.$kind" "ours.$kind" -o "out.$kind"
    diff "expected.$kind" "out.$kind"
    quietly tl-merge "$1" "$1" "$1" -o "out.$kind"
    cmp "$1" "out.$kind"
}

handmade_tmx() {
    cat > base.tmx << 'END'
<?xml version='1.0'?>
<!-- the harbour -->
<map width="3" height="2" tileheight="8" tilewidth="8" version="1.10" orientation="orthogonal" nextobjectid="3" nextlayerid="3">
	<tileset name='t' firstgid="1" tilewidth="8" tileheight="8" tilecount="4" columns="2"><image source="t.png" width="16" height="16" /></tileset>
	<properties>
		<property name="wind" value="&#78;orth"/>
		<!-- in knots -->
		<property name="force" type="float" value="4.50"/>
	</properties>
	<layer id="1" name="Sea" width="3" height="2" opacity="1">
		<data encoding="csv">1, 1, 1,
			2, 2, 2</data>
	</layer>
	<objectgroup id="2" name="Boats">
		<object id="1" name="ferry" x="8.0" y="0.0" />
		<object id="2" name="tug" x="16.0" y="8.0" />
	</objectgroup>
</map>
END
}

test_xml_keeps_comments_order_escapes_and_line_ends() {
    handmade_tmx
    for _ in lf crlf; do
        merges_as_text base.tmx 's/1, 1, 1,/3, 1, 1,/' 's/2, 2, 2/2, 2, 4/'
        merges_as_text base.tmx 's/"ferry" x="8.0"/"ferry" x="9.0"/' 's/4.50/6.50/; s/opacity="1"/opacity="0.5"/'
        merges_as_text base.tmx '/"ferry"/d' 's/name="tug"/& type="boat"/'
        merges_as_text base.tmx 's/"Sea"/"Bay"/' '/"tug"/{p;s/id="2" name="tug"/id="3" name="yawl"/}; s/nextobjectid="3"/nextobjectid="4"/'
        merges_as_text base.tmx 's/"Sea"/"Bay"/' '/"ferry"/{h;d}; /"tug"/G'
        sed -i 's/$/\r/' base.tmx
    done
}

test_new_line_ends_of_one_side_are_kept() {
    handmade_tmx
    merges_as_text base.tmx 's/"Sea"/"Bay"/' 's/$/\r/'
}

test_a_conflict_leaves_the_other_lines_alone() {
    handmade_tmx
    sed 's/1, 1, 1,/3, 1, 1,/' base.tmx > ours.tmx
    sed 's/1, 1, 1,/4, 1, 1,/' base.tmx > theirs.tmx
    exits 1 tl-merge base.tmx ours.tmx theirs.tmx -o out.tmx
    equal "$(diff ours.tmx out.tmx | grep -c '^<')" 1 # the next ids
    has out.tmx conflict
}

test_json_keeps_its_layout_and_escapes() {
    cat > base.tmj << 'END'
{"type": "map", "version": "1.10", "orientation": "orthogonal", "width": 2, "height": 2,
  "tilewidth": 8, "tileheight": 8, "nextlayerid": 3, "nextobjectid": 3, "infinite": false,
  "tilesets": [{"firstgid": 1, "name": "caf\u00e9", "image": "art\/t.png", "tilewidth": 8, "tileheight": 8}],
  "layers": [
    {"id": 1, "type": "tilelayer", "name": "Sea", "width": 2, "height": 2, "data": [1,1,  2,2]},
    {"id": 2, "type": "objectgroup", "name": "Boats", "objects": [
      {"id": 1, "name": "ferry", "x": 8.0, "y": 0, "opacity": 1},
      {"id": 2, "name": "tug", "x": 0, "y": 8, "opacity": 0.5}
    ]}
  ]}
END
    merges_as_text base.tmj 's/\[1,1,/[3,1,/' 's/2,2\]/2,4]/'
    merges_as_text base.tmj 's/"tug"/"a\\\/b"/' 's/"opacity": 0.5/"opacity": 1/'
    merges_as_text base.tmj '/"ferry"/d' 's/"Sea"/"Bay"/'
}

test_json_from_before_tiled_1_2_stays_so() {
    cat > base.json << 'END'
{"version":1, "orientation":"orthogonal", "width":2, "height":1, "tilewidth":8, "tileheight":8,
 "properties":{"depth":3, "wind":"north"}, "propertytypes":{"depth":"int", "wind":"string"},
 "tilesets":[{"firstgid":1, "name":"t", "image":"t.png", "tilewidth":8, "tileheight":8,
   "tileproperties":{"1":{"wet":"yes"}}, "tiles":{"1":{"type":"reef"}}}],
 "layers":[{"type":"tilelayer", "name":"Sea", "width":2, "height":1, "data":[1, 2]}]}
END
    merges_as_text base.json 's/"depth":3/"depth":4/' 's/north/south/; s/"yes"/"no"/'
    merges_as_text base.json 's/reef/rock/' 's/"north"/&, "zone":"bay"/; s/"wind":"string"/&, "zone":"string"/'
    tl-convert base.json -o base.json
    has base.json '"tileproperties"'
    lacks base.json '"value"'
}

test_a_table_keeps_its_separators_and_empty_cells() {
    printf '\357\273\277-1;2;-1\r\n3;-1;4\r\n5;6;7' > base.csv
    merges_as_text base.csv 's/;2;/;9;/' 's/5;6/5;-1/'
    merges_as_text base.csv 's/;2;/;9;/' 's/\r\?$/;-1&/'
    printf '1,,2\n3,4,5\n' > base.csv
    merges_as_text base.csv 's/^1/6/' 's/,4,/,,/'
    printf '1,2\n3,4\n' > base.csv
    merges_as_text base.csv 's/^1/6/' 's/4/-1/'
}

test_a_result_in_another_folder_has_its_paths_moved() {
    handmade_tmx
    quietly tl-merge base.tmx base.tmx base.tmx -o far/out.tmx
    sed 's|"t.png"|"../t.png"|' base.tmx | diff - far/out.tmx
}

test_a_spelling_that_would_read_as_another_map_is_given_up() {
    printf '1,-1\n2,3\n' > base.csv
    printf '1,-1\n2,4\n' > ours.csv
    printf '0,0\n2,3\n' > theirs.csv # its 0 beside our -1 would be no table
    quietly tl-merge base.csv ours.csv theirs.csv -o out.csv
    equal "$(tl-convert out.csv --to csv)" $'0,0\n2,4'
}

test_comments_of_both_sides_are_merged() {
    handmade_tmx
    merges_as_text base.tmx 's/"Sea"/"Bay"/' '/"tug"/{h;s/<.*/<!-- slow -->/;G}'
    merges_as_text base.tmx '/"ferry"/{h;s/<.*/<!-- daily -->/;G}' '/"tug"/{p;s/<.*/<!-- more to come -->/}'
    merges_as_text base.tmx 's/"Sea"/"Bay"/' 's/in knots/in miles/; s/the harbour/&!/'
    merges_as_text base.tmx 's/4.50/6.50/' '/in knots/d'
}

test_a_comment_in_a_removed_layer_is_named() {
    handmade_tmx
    sed '/<objectgroup/,/<.objectgroup/d' base.tmx > ours.tmx
    sed 's/<object id="2"/<!-- slow -->&/' base.tmx > theirs.tmx
    exits 0 tl-merge base.tmx ours.tmx theirs.tmx -o out.tmx
    says "<!-- slow --> has no place"
}
