# shellcheck shell=bash
# The classes of a Tiled project, and the files that a map names.

game() {
    mkdir -p maps art
    picture noise art/t.png 16x8 808080 1
    cat > game.tiled-project << 'END'
{"folders": ["."], "propertyTypes": [
 {"type": "class", "name": "Sound", "useAs": ["property"], "members": [
  {"name": "clip", "type": "file", "value": "art/hum.ogg"}, {"name": "gain", "type": "float", "value": 0.5},
  {"name": "source", "type": "object", "value": 0}]},
 {"type": "class", "name": "Gate", "useAs": ["object", "tile", "layer", "map"], "members": [
  {"name": "toll", "type": "int", "value": 7},
  {"name": "creak", "type": "class", "propertyType": "Sound", "value": {"gain": 0.25}}]},
 {"type": "class", "name": "Moss", "useAs": ["tile"], "members": [{"name": "soft", "type": "bool", "value": true}]}]}
END
    cat > maps/m.tmx << 'END'
<map version="1.10" orientation="orthogonal" width="2" height="1" tilewidth="8" tileheight="8">
 <tileset firstgid="1" name="t" tilewidth="8" tileheight="8"><image source="../art/t.png"/><tile id="1" type="Moss"/></tileset>
 <layer id="1" name="L" width="2" height="1"><data encoding="csv">1,2</data></layer>
 <objectgroup id="2" name="O">
  <object id="1" name="plain" type="Gate" x="0" y="0"/>
  <object id="2" name="own" type="Gate" gid="2" x="0" y="8"><properties>
   <property name="toll" type="int" value="9"/>
   <property name="creak" type="class" propertytype="Sound"><properties>
    <property name="clip" type="file" value="old.ogg"/><property name="source" type="object" value="1"/>
   </properties></property></properties></object>
 </objectgroup>
</map>
END
}

test_defaults_count_but_are_never_written_back() {
    game
    tl-convert maps/m.tmx --info > info
    grep plain info | grep -q 'toll.*7'
    grep plain info | grep -q 'gain.*0.25'
    grep '"own"' info | grep -q 'toll.*9'
    lacks info soft # an object has its own class, and not its tile's as well
    tl-convert maps/m.tmx -o m.json --depfile m.d
    has m.json soft
    has m.d ' game.tiled-project'
    tl-convert m.json -o m.tlm
    for kind in tmx tmj; do
        tl-convert m.tlm -o "back.$kind"
        equal "$(grep -c 'toll\|gain\|soft\|hum' "back.$kind")" 1
    done
    (cd maps && tl-convert m.tmx --info) | grep plain | grep -q 'toll.*7'
}

test_members_in_json_have_the_types_that_the_project_states() {
    game
    tl-convert maps/m.tmx -o maps/m.tmj
    tl-convert maps/m.tmj -o m.tmj
    has m.tmj '"maps/old.ogg"'
    tl-convert m.tmj -o art/m.tmx
    has art/m.tmx '<property name="clip" type="file" value="../maps/old.ogg"/>'
    has art/m.tmx '<property name="source" type="object" value="1"/>'
}

test_of_two_projects_the_one_counts_that_lists_the_map() {
    game
    sed 's/"value": 7/"value": 8/' game.tiled-project > demo.tiled-project
    exits 1 tl-convert maps/m.tmx --info
    says "have different classes"
    sed -i 's/\["\."\]/["art"]/' demo.tiled-project
    tl-convert maps/m.tmx --info | grep plain | grep -q 'toll.*7'
}

test_a_bad_project_stops_only_maps_that_have_classes() {
    game
    sed -i 's/"propertyType": "Sound"/"propertyType": "Gate"/; s/"layer", "map"/"property"/' game.tiled-project
    exits 1 tl-convert maps/m.tmx --info
    says 'the class "Gate" holds itself'
    quietly tl-merge maps/m.tmx maps/m.tmx maps/m.tmx -o maps/out.tmx
    sed '/<objectgroup/,/<\/objectgroup/d; s/ type="Moss"//' maps/m.tmx > maps/bare.tmx
    quietly tl-convert maps/bare.tmx --info
}

test_the_object_types_of_an_old_project_count() {
    game
    echo '<objecttypes><objecttype name="Gate"><property name="toll" type="int" default="3"/></objecttype></objecttypes>' > types.xml
    echo '[{"name": "Gate", "properties": [{"name": "toll", "type": "int", "value": 3}]}]' > types.json
    for kind in xml json; do
        echo "{\"objectTypesFile\": \"types.$kind\"}" > game.tiled-project
        tl-convert maps/m.tmx --info -o info --depfile m.d
        grep plain info | grep -q 'toll.*3'
        has m.d "types.$kind"
    done
}

test_a_class_does_not_make_an_objects_size_in_cells_its_own_property() {
    game
    sed -i 's/name="plain"/& width="16" height="8"/' maps/m.tmx
    tl-convert maps/m.tmx -o out.tmx
    has out.tmx 'name="plain"'
    lacks out.tmx 'name="width"'
}
