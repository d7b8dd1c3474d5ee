# shellcheck shell=bash
# Reading LDtk projects, and writing their levels for Tiled.

DEFS='"defs": {"tilesets": [{"uid": 1, "identifier": "Rock", "tileGridSize": 8, "padding": 0, "spacing": 0,
    "__cWid": 3, "pxWid": 20, "pxHei": 16}], "entities": [{"identifier": "Zone", "resizableX": true}],
    "layers": [{"uid": 2, "intGridValues": [{"value": 300, "identifier": "lava", "color": "#ff0000"},
    {"value": 1, "identifier": "wall", "color": "#0000ff"}]}]}'

# layer NAME TYPE CELL MEMBERS: a layer of a level of 32x16 pixels.
layer() {
    printf '{"__identifier": "%s", "__type": "%s", "__gridSize": %d, "__cWid": %d, "__cHei": %d,
        "layerDefUid": 2, "__tilesetDefUid": 1, "__tilesetRelPath": "rock.png", %s}' \
        "$1" "$2" "$3" $((32 / $3)) $((16 / $3)) "$4"
}

# level NAME LAYERS [MEMBERS]
level() {
    printf '{"identifier": "%s", "iid": "id-%s", %s "pxWid": 32, "pxHei": 16, "__bgColor": "#203040",
        "layerInstances": [%s]}' "$1" "$1" "${3:+$3,}" "$2"
}

# project LAYERS [MEMBERS]: writes p.ldtk, of one level.
project() {
    picture noise rock.png 20x16 a08060 1
    picture fill rock.png 0,0,3,8 00000000
    echo "{$DEFS, \"levels\": [$(level Cave "$@")]}" > p.ldtk
}

cells() {
    tl-convert "$@" --to csv | paste -sd ' ' -
}

# p.ldtk looks the same as TMX and as TMJ, to us and to Tiled.
looks_the_same() {
    needs tmxrasterizer
    tl-render p.ldtk -o level.png
    quietly tl-convert p.ldtk -o out/level.tmx
    quietly tl-convert p.ldtk -o json/level.tmj
    tl-render json/level.tmj -o ours.png
    picture same level.png ours.png
    tmxrasterizer --no-smoothing out/level.tmx theirs.png 2> /dev/null
    picture same level.png theirs.png 2
}

FIELDS='"fieldInstances": [{"__identifier": "Name", "__type": "String", "__value": "Bob"},
    {"__identifier": "int", "__type": "Int", "__value": 3}, {"__identifier": "float", "__type": "Float", "__value": 2},
    {"__identifier": "bool", "__type": "Bool", "__value": true}, {"__identifier": "unset", "__type": "Int", "__value": null},
    {"__identifier": "text", "__type": "Multilines", "__value": "a\nb"},
    {"__identifier": "color", "__type": "Color", "__value": "#ff8000"},
    {"__identifier": "file", "__type": "FilePath", "__value": "say/hi.txt"},
    {"__identifier": "enum", "__type": "LocalEnum.Item", "__value": "Key"},
    {"__identifier": "path", "__type": "Array<Point>", "__value": [{"cx": 1, "cy": 0}]},
    {"__identifier": "tile", "__type": "Tile", "__value": {"tilesetUid": 1, "x": 8, "y": 0, "w": 8, "h": 8}},
    {"__identifier": "ref", "__type": "EntityRef", "__value": {"entityIid": "e2"}}]'

test_mixed_grids_meet_on_the_finer_one() {
    project "$(layer Fine IntGrid 8 '"intGridCsv": [1,0,0,0,0,0,0,1]'), $(layer Coarse IntGrid 16 '"intGridCsv": [0,1]')"
    equal "$(cells p.ldtk --layer 1)" '0,0,1,1 0,0,1,1'
    equal "$(cells p.ldtk --layer 2)" '1,0,0,0 0,0,0,1'
    tl-render p.ldtk -o level.png
    picture flat expected.png 32x16 203040
    picture fill expected.png 16,0,16,16 0000ff
    picture fill expected.png 0,0,8,8 0000ff
    picture same level.png expected.png
}

test_fields_of_every_type() {
    needs jq
    project "$(layer Things Entities 8 "\"entityInstances\": [{\"__identifier\": \"Start\", \"iid\": \"e1\", \"px\": [8, 0], $FIELDS}]")"
    equal "$(tl-convert p.ldtk --to json | jq -c '.objects[0] | [.kind, .name, .x, .y, .properties]')" \
        '["start","Bob",1,0,{"bool":true,"color":"#ff8000","enum":"Key","file":"say/hi.txt","float":2,"int":3,"path":[{"cx":1,"cy":0}],"ref":{"entityIid":"e2"},"text":"a\nb","tile":{"h":8,"tilesetUid":1,"w":8,"x":8,"y":0}}]'
    quietly tl-convert p.ldtk -o out/level.tmx
    local line
    for line in '"color" type="color" value="#ff8000"' '"enum" propertytype="Item" value="Key"' \
        '"file" type="file" value="../say/hi.txt"' '"float" type="float" value="2"' '"iid" value="e1"' \
        '"iid" value="id-Cave"' '<item type="class" propertytype="Point">' '"ref" type="class" propertytype="EntityRef"'; do
        has out/level.tmx "$line"
    done
}

test_entities_keep_their_place_and_size_from_a_levels_own_file() {
    needs jq
    mkdir p
    level Cave "$(layer Things Entities 8 '"__pxTotalOffsetX": 1, "entityInstances": [
        {"__identifier": "Hero", "px": [12, 16], "__pivot": [0.5, 1], "width": 6, "height": 14},
        {"__identifier": "Zone", "px": [32, 0], "__pivot": [1, 0], "width": 24, "height": 8,
         "fieldInstances": [{"__identifier": "f", "__type": "FilePath", "__value": "a.txt"}]}]')" > p/Cave.ldtkl
    echo "{$DEFS, \"levels\": [{\"identifier\": \"Cave\", \"layerInstances\": null, \"externalRelPath\": \"p/Cave.ldtkl\"}]}" > p.ldtk
    local input boxes='[.layers[].objects[]? | [.type, .x, .y, .width, .height]]'
    for input in p.ldtk p/Cave.ldtkl; do
        quietly tl-convert "$input" -o level.tmj
        equal "$(jq -c "$boxes" level.tmj)" '[["Hero",10,2,6,14],["Zone",9,0,24,8]]'
        has level.tmj '"value":"a.txt"'
    done
    rm p.ldtk
    quietly tl-convert p/Cave.ldtkl -o level.tmj
    equal "$(jq -c "$boxes" level.tmj)" '[["Hero",10,2,6,14],["Zone",9,0,24,8]]'
}

test_several_worlds() {
    local wall lava
    wall=$(layer Walls IntGrid 16 '"intGridCsv": [1,0]')
    lava=$(layer Walls IntGrid 16 '"intGridCsv": [0,300]')
    echo "{$DEFS, \"levels\": [], \"worlds\": [
        {\"identifier\": \"Up\", \"worldLayout\": \"LinearHorizontal\", \"levels\": [$(level A "$wall"), $(level B "$lava")]},
        {\"identifier\": \"Down\", \"levels\": [$(level A "$lava" '"worldX": 32, "worldY": -50')]}]}" > p.ldtk
    exits 2 tl-convert p.ldtk --to csv
    says 'Down/A'
    equal "$(cells p.ldtk --level Up/A)" 1,0
    tl-render p.ldtk -o all.png
    picture flat expected.png 64x32 203040
    picture fill expected.png 0,16,32,16 00000000
    picture fill expected.png 0,0,16,16 0000ff
    picture fill expected.png 48,0,16,32 ff0000
    picture same all.png expected.png
}

test_stacked_and_free_tiles_keep_their_order() {
    needs jq
    project "$(layer Things Entities 8 '"entityInstances": [{"__identifier": "Hero", "px": [8, 0]}]'),
        $(layer Moved Tiles 8 '"__pxTotalOffsetX": 3, "__pxTotalOffsetY": -2, "__opacity": 0.5,
            "gridTiles": [{"px": [24, 0], "src": [8, 0]}, {"px": [20, 8], "src": [0, 8]}]'),
        $(layer Walls IntGrid 8 '"intGridCsv": [1,1,300,0,0,0,0,0], "autoLayerTiles": [
            {"px": [0, 0], "src": [8, 8]}, {"px": [0, 0], "src": [0, 0], "f": 1}, {"px": [5, 3], "src": [8, 0], "f": 2},
            {"px": [8, 8], "src": [0, 0]}, {"px": [16, 0], "src": [16, 8]}, {"px": [16, 0], "src": [0, 8], "a": 0.5}]')"
    looks_the_same
    equal "$(jq -c '[.layers[] | [.name, .type[:4], .visible]]' json/level.tmj)" \
        '[["Background colour","imag",true],["Walls","tile",false],["Walls 2","tile",true],["Walls 3","tile",true],["Walls 4","obje",true],["Walls 5","tile",true],["Walls 6","tile",true],["Moved","tile",true],["Moved 2","obje",true],["Things","obje",false]]'
    equal "$(tl-convert out/level.tmx --to json | jq -c '[.layers[0].palette[].code] | sort')" '[1,300]'
}

test_colours_and_the_background_become_pictures() {
    picture noise sky.png 40x40 80a0ff 2
    project "$(layer Walls IntGrid 16 '"intGridCsv": [300,0], "__opacity": 0.5')" '"bgRelPath": "sky.png",
        "__bgPos": {"topLeftPx": [4, 0], "scale": [2, 2], "cropRect": [5, 6, 12, 8]}'
    looks_the_same
    has out/level.tmx 'type="lava"'
    has out/level.tmx '"code" type="int" value="300"'
    exits 2 tl-convert p.ldtk --to tmx
    says 'pictures cannot be saved beside a pipe'
}

test_a_level_that_ends_within_a_cell() {
    project "$(layer Walls IntGrid 16 '"intGridCsv": [300,1]')"
    sed -i.old 's/"pxWid": 32/"pxWid": 24/' p.ldtk
    looks_the_same
    sed -i.old 's/"pxWid": 24/"pxWid": 23/' p.ldtk
    exits 1 tl-convert p.ldtk -o odd.tmx
    says 'the level is 23x16 pixels'
    [ ! -e odd.tiles ] || fail 'a refused level left its pictures'
    exits 0 tl-convert p.ldtk --lossy -o odd.tmx
}

test_corpus_level_on_an_aseprite_sheet() {
    needs_corpus
    needs tmxrasterizer
    local project=$TILELOOM_CORPUS/games/ldtk/WorldMap_Free_layout.ldtk
    tl-render "$project" --level Entrance -o level.png
    quietly tl-convert "$project" --level Entrance -o level.tmx
    lacks level.tmx .aseprite
    tmxrasterizer --no-smoothing level.tmx theirs.png 2> /dev/null
    picture same level.png theirs.png 2
}

# define LIST MEMBERS: adds to the first of p.ldtk's tilesets or layers.
define() {
    sed -i.old "s/\"$1\": \[{\"uid\"/\"$1\": [{$2, \"uid\"/" p.ldtk
}

test_an_auto_layer_without_tiles_shows_nothing() {
    project "$(layer Walls IntGrid 16 '"intGridCsv": [1,300]')"
    define layers '"tilesetDefUid": 1'
    looks_the_same
    picture flat expected.png 32x16 203040
    picture same level.png expected.png
    equal "$(cells p.ldtk)" 1,300
}

test_tiles_without_a_picture_are_left_out() {
    local tiles change
    picture flat expected.png 32x16 203040
    picture fill expected.png 0,0,16,16 0000ff
    tiles=$(layer Notes Tiles 8 '"gridTiles": [{"px": [16, 0], "src": [-1, -1], "t": 4}]')
    for change in '1, "__tilesetRelPath": null' 'null, "__tilesetRelPath": null'; do
        project "${tiles/1, \"__tilesetRelPath\": \"rock.png\"/$change}, $(layer Walls IntGrid 16 '"intGridCsv": [1,0]')"
        exits 0 tl-render p.ldtk -o level.png
        says 'layer "Notes": the tileset'
        picture same level.png expected.png
        exits 0 tl-convert p.ldtk --lossy -o level.tmx
        tl-render level.tmx -o level.png
        picture same level.png expected.png
        sed 's/"t": 4/"t": 5/' p.ldtk > other.ldtk
        exits 1 tl-diff p.ldtk other.ldtk
    done
}

test_parallax_is_kept_and_its_scaling_drawn() {
    needs jq
    project "$(layer Far Tiles 8 '"gridTiles": [{"px": [0, 0], "src": [8, 0]}, {"px": [24, 8], "src": [8, 0]}]')"
    picture flat rock.png 20x16 ff0000
    tl-render p.ldtk -o plain.png
    define layers '"parallaxFactorX": 0.5, "parallaxFactorY": 0.5, "parallaxScaling": true'
    looks_the_same
    picture flat expected.png 32x16 203040
    picture fill expected.png 8,4,4,4 ff0000
    picture fill expected.png 20,8,4,4 ff0000
    picture same level.png expected.png
    exits 1 tl-convert p.ldtk -o level.tscn
    says 'has a parallax'
    sed -i.old 's/0.5, "parallaxScaling": true/0.7, "parallaxScaling": false/' p.ldtk
    looks_the_same
    picture same level.png plain.png
    equal "$(jq -c '[.parallaxoriginx, .parallaxoriginy, (.layers[1] | .parallaxx, .parallaxy)]' json/level.tmj)" '[16,8,0.5,0.3]'
}

# The sheet has three columns in LDtk, and two whole ones in Tiled.
test_tags_and_custom_data_stay_with_their_tiles() {
    needs jq
    project "$(layer Things Entities 8 '"entityInstances": [{"__identifier": "Bat", "px": [8, 0], "__tags": ["foe"]}]'),
        $(layer Floor Tiles 8 '"gridTiles": [{"px": [0, 0], "src": [8, 8]}]')"
    define tilesets '"tags": ["cave"], "customData": [{"tileId": 4, "data": "hurts"}, {"tileId": 0, "data": "x"}]'
    local tags='"enumTags": [{"enumValueId": "Hot", "tileIds": [4, 3]}, {"enumValueId": "Wet", "tileIds": [4]}]'
    sed -i.old "s/\"identifier\": \"Rock\"/&, $tags/" p.ldtk
    quietly tl-convert p.ldtk -o level.tlm
    local input word
    for input in p.ldtk level.tlm; do
        quietly tl-convert "$input" -o level.tmj
        equal "$(jq -c '[.tilesets[0].tiles[] | [.id, (.properties[].value | arrays[].value, strings)]]' level.tmj)" \
            '[[0,"x"],[2,"Hot"],[3,"hurts","Hot","Wet"]]'
        has level.tmj '"foe"'
        has level.tmj '"cave"'
    done
    quietly tl-convert p.ldtk -o level.tscn
    has level.tscn '/name = "enumTags"'
    has level.tscn '1:1/0/custom_data_1 = ["Hot", "Wet"]'
    for word in foe cave hurts Wet; do
        sed "s/$word/other/" p.ldtk > other.ldtk
        exits 1 tl-diff p.ldtk other.ldtk
    done
}

test_a_negative_offset_keeps_the_last_column_and_row() {
    needs jq
    project "$(layer Walls IntGrid 16 '"__pxTotalOffsetX": -8, "__pxTotalOffsetY": -4, "intGridCsv": [0,0,1,0,0,300]')"
    sed -i.old 's/"__cWid": 2, "__cHei": 1/"__cWid": 3, "__cHei": 2/' p.ldtk
    picture flat expected.png 32x16 203040
    picture fill expected.png 24,0,8,12 0000ff
    picture fill expected.png 24,12,8,4 ff0000
    local file
    for file in level.tlm level.json level.tmx; do
        quietly tl-convert p.ldtk -o "$file"
        equal "$(tl-convert "$file" --to json | jq -c '[.width, .height, ([.layers[0].palette[].code] | sort)]')" '[3,2,[1,300]]'
    done
    equal "$(cells p.ldtk)" '0,0,1 0,0,300'
    for file in p.ldtk level.tlm level.json; do
        tl-render "$file" -o level.png
        picture same level.png expected.png
    done
}

test_a_large_flipped_tile_ends_where_its_cell_does() {
    local list
    picture flat expected.png 32x16 203040
    picture fill expected.png 4,8,8,8 ff0000
    picture fill expected.png 20,4,8,8 ff0000
    for list in gridTiles autoLayerTiles; do
        project "$(layer Trees Tiles 4 "\"$list\": [{\"px\": [8, 8], \"src\": [8, 0], \"f\": 1}, {\"px\": [20, 8], \"src\": [8, 0], \"f\": 2}]")"
        picture flat rock.png 20x16 ff0000
        looks_the_same
        picture same level.png expected.png
    done
}

test_an_old_project_is_named_as_that() {
    project "$(layer Walls IntGrid 16 '"intGrid": [{"coordId": 0, "v": 0}]')"
    exits 1 tl-render p.ldtk -o level.png
    says 'too old to read; open the project in a current LDtk'
    project "$(layer Floor Tiles 8 '"gridTiles": [{"coordId": 0, "tileId": 1}]')"
    sed -i.old '1s/^{/{"jsonVersion": "0.3.2", /' p.ldtk
    exits 1 tl-render p.ldtk -o level.png
    says 'too old to read'
}

test_tiles_on_the_grid_are_cells_in_godot_even_if_stacked() {
    project "$(layer Floor Tiles 8 '"gridTiles": [{"px": [0, 0], "src": [0, 0]}, {"px": [8, 0], "src": [0, 0]},
        {"px": [8, 0], "src": [8, 0], "f": 1}, {"px": [24, 8], "src": [8, 8]}, {"px": [13, 3], "src": [0, 8]}]')"
    quietly tl-convert p.ldtk -o level.tscn
    equal "$(grep -Eo '^\[node name="(Tiles|Sprite)[0-9]+' level.tscn | cut -c13- | xargs)" 'Tiles1 Tiles2 Sprite5'
    equal "$(sed -n 's/^tile_map_data = PackedByteArray("\(.....*\)")/\1/p' level.tscn | tail -n 1 | base64 -d | od -An -j2 -tu2 | xargs)" '1 0 0 1 0 4096'
}

test_a_project_is_packed_with_its_values_and_places() {
    needs jq
    local tiles='"gridTiles": [{"px": [0, 0], "src": [8, 0], "f": 1}, {"px": [11, 5], "src": [0, 8], "f": 0}]'
    project ''
    echo "{$DEFS, \"worldLayout\": \"Free\", \"levels\": [
        $(level Cave "$(layer Art Tiles 8 "\"__pxTotalOffsetX\": 3, $tiles")" '"worldX": 0, "worldY": 0'),
        $(level Pit "$(layer Walls IntGrid 8 '"intGridCsv": [0,300,0,0,0,0,0,1]')" '"worldX": 40, "worldY": 8')]}" > p.ldtk
    quietly tl-pack p.ldtk --out-dir out
    tl-render p.ldtk -o before.png
    tl-render out/p.world -o after.png
    picture same before.png after.png
    equal "$(cells out/Pit.tmj --layer 2)" '0,300,0,0 0,0,0,1'
    lacks out/Cave.tmj tileoffset
}
