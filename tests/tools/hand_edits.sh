# shellcheck shell=bash
# Edit files through changes of their layers and of the tileset, and --overlay on any map.

# change FILE JQ_PROGRAM. There, gid(SHEET; ID) is a tile, and $eraser the eraser.
change() {
    jq '. as $map | def gid($sheet; $id): $map.tilesets[] |
            select(.image // "" | endswith($sheet)) | .firstgid + $id;
        (gid("marks.png"; 1) // 0) as $eraser | '"$2" "$1" > changed
    mv changed "$1"
}

rows_with() {
    tl-convert base.json --overlay "$1" --to json | jq -c '[.layers[].rows[0]]'
}

three_layers() {
    needs jq
    small_tileset
    picture noise bird.png 8x8 f0f0f0 6
    printf '[Tile bird]\nLayer = 3\nCode = 1\nImage = bird.png\n' >> tileset.ini
    echo '{"width": 3, "height": 1, "layers":
        [{"rows": [[1,2,3]]}, {"rows": [[1,1,1]]}, {"rows": [[1,1,0]]}]}' > base.json
    tl-convert base.json --edit-file -o edits.tmj
}

test_erasers_and_paint_stay_when_layers_are_deleted_or_moved() {
    three_layers
    # shellcheck disable=SC2016 # jq's variable
    change edits.tmj '.layers[3].data = [$eraser, 0, gid("layer-3.png"; 1)]'
    local expected='[[1,2,3],[1,1,1],[0,1,1]]' unmarked='del(.layers[1:4][].properties)' how
    for how in 'del(.layers[2])' 'del(.layers[1, 2, 5]) | .layers[1].name = "Sky"' \
        '.layers |= reverse' "$unmarked | del(.layers[1]) | .layers[2].name = \"Sky\"" \
        "$unmarked | del(.layers[1, 5])" "$unmarked | del(.layers[1, 5]) | .layers[2].name = \"Sky\""; do
        cp edits.tmj tried.tmj
        change tried.tmj "$how"
        equal "$(rows_with tried.tmj)" "$expected"
    done
}

test_a_tile_goes_to_its_own_layer_wherever_it_is_painted() {
    three_layers
    change edits.tmj '.layers[3].data = [gid("/3.png"; 54), 0, 0]'
    equal "$(rows_with edits.tmj)" '[[3,2,3],[1,1,1],[1,1,0]]'
}

# Draws the edit file without its backdrop.
draw_edits() {
    tmxrasterizer --no-smoothing --hide-layer Backdrop edits.tmj "$1" 2> /dev/null
}

test_ids_keep_their_meaning_through_changes_of_the_tileset() {
    needs tmxrasterizer tiled
    three_layers
    picture noise bush.png 8x8 30c030 7
    picture noise mossy.png 8x8 608060 8
    printf '[Tile bush]\nLayer = 2\nCode = 9\nImage = bush.png\nVariant = grass.png 50%%\n' >> tileset.ini
    tl-convert base.json --edit-file -o edits.tmj
    change edits.tmj '.layers[2].data[0] = gid("layer-2.png"; 256) | .layers[1].data[1] = gid("/3.png"; 54) |
        .layers[5].objects = [{id: 1, type: "item", x: 1, y: 2, width: 0, height: 0, polygon: [{x: 0, y: 0}, {x: 3, y: 4}, {x: 0, y: 5}]}] |
        .layers[5].visible = false'
    tiled --export-map json edits.tmj edits.tmj 2> /dev/null
    draw_edits before.png
    local expected='[[1,3,3],[9,1,1],[1,1,0]]'
    equal "$(rows_with edits.tmj)" "$expected"

    sed -i.old 's/^Image = rock.png$/&\nVariant = mossy.png 50%/' tileset.ini
    printf '[Tile mud]\nCode = 4\nImage = mossy.png\n[Tile fog]\nLayer = 4\nCode = 1\nImage = bird.png\n' >> tileset.ini
    quietly tl-convert base.json --edit-file -o edits.tmj
    draw_edits after.png
    picture same before.png after.png
    equal "$(rows_with edits.tmj)" "$expected"
    equal "$(jq -c '[.tilesets[] | select(.name | endswith("layer-2")) | .tiles[] | select(.id > 255) |
        [.id, .properties[0].value]]' edits.tmj)" '[[256,9],[257,9],[258,1]]'
    equal "$(jq -c '.layers[5].objects[0].polygon[1]' edits.tmj)" '{"x":3,"y":4}'
    cp edits.tmj renewed
    quietly tl-convert base.json --edit-file -o edits.tmj
    cmp edits.tmj renewed

    change edits.tmj '.layers[1].data[0] = gid("/4.png"; 54) | .layers[-1].data[2] = gid("layer-4.png"; 1)'
    equal "$(rows_with edits.tmj)" '[[4,3,3],[9,1,1],[1,1,0],[0,0,1]]'
    mv tileset.ini.old tileset.ini
    sed -i.old '/^Variant/d' tileset.ini
    quietly tl-convert base.json --edit-file -o edits.tmj
    equal "$(rows_with edits.tmj)" '[[4,3,3],[9,1,1],[1,1,0],[0,0,1]]'
    draw_edits gone.png
    picture crop gone.png 0,0,8,8 shown.png
    picture same shown.png bush.png
}

test_edits_of_any_kind_are_kept_whole() {
    needs tmxrasterizer
    three_layers
    change edits.tmj '.layers[5].objects = [{id: 1, type: "trigger", x: 1, y: 1, width: 15, height: 8}]'
    tl-convert base.json --overlay edits.tmj -o plain.tlm
    equal "$(tl-convert plain.tlm --to json | jq -c '.objects[0].properties')" '{"height":1,"width":2}'

    change edits.tmj '.tilesets += [{firstgid: 200000, name: "mine", image: "bird.png", tilewidth: 8,
            tileheight: 8, imagewidth: 8, imageheight: 8, columns: 1, tilecount: 1}] |
        .layers[3].data = [gid("layer-2.png"; 2) + 2147483648, 0, 200000] |
        .layers[5].objects[0] += {ellipse: true, visible: true}'
    tl-convert base.json --overlay edits.tmj -o whole.tlm
    quietly tl-convert whole.tlm -o whole.tmj
    equal "$(jq -c '[.layers[].objects // [] | .[] | .ellipse, .x, .width]' whole.tmj)" '[true,1,15]'
    tl-render whole.tlm -o ours.png
    tmxrasterizer --no-smoothing --hide-layer edits whole.tmj drawn.png 2> /dev/null
    picture same drawn.png ours.png 3
    picture crop ours.png 16,0,8,8 last.png
    picture same last.png bird.png
}

test_links_and_image_layers_of_edits_are_kept() {
    three_layers
    change edits.tmj '.layers[5].objects = [{id: 4, type: "key", x: 0, y: 0},
            {id: 5, type: "door", x: 8, y: 0, properties: [{name: "key", type: "object", value: 4}]}] |
        .layers += [{id: 9, type: "imagelayer", name: "sign", image: "bird.png", visible: true, opacity: 1}]'
    tl-convert base.json --overlay edits.tmj --overlay edits.tmj -o twice.tmj
    equal "$(jq -c '[.layers[].objects[]? | .id, .properties[]?.value], [.layers[].image // empty]' twice.tmj | xargs)" \
        '[4,5,4,9,10,9] [bird.png,bird.png]'
}

test_links_within_classes_and_from_the_map_follow_their_objects() {
    three_layers
    change edits.tmj '.layers[5].objects = [{id: 4, type: "key", x: 0, y: 0}, {id: 5, type: "door", x: 8, y: 0,
        properties: [{name: "lock", type: "class", propertytype: "Lock", value: {key: 4}}]}]'
    echo '{"propertyTypes": [{"name": "Lock", "type": "class", "useAs": ["property"],
        "members": [{"name": "key", "type": "object", "value": 0}]}]}' > game.tiled-project
    tl-convert base.json --overlay edits.tmj --overlay edits.tmj -o twice.tmj
    equal "$(jq -c '[.layers[].objects[]? | .id, .properties[]?.value.key]' twice.tmj)" '[4,5,4,9,10,9]'
    change edits.tmj '.properties += [{name: "goal", type: "object", value: 5}]'
    tl-convert base.json --overlay edits.tmj --overlay edits.tmj -o twice.tmj
    equal "$(jq '.properties[] | select(.name == "goal").value' twice.tmj)" 10
}

test_edits_with_wide_codes_lie_over_a_map_with_narrow_ones() {
    needs jq
    echo '{"width": 3, "height": 1, "layers": [{"rows": [[1,2,3]]}]}' > base.json
    echo '{"version": 2, "width": 3, "height": 1, "layers": [{"rows": [[0,700,0]]}, {"rows": [[5,0,65535]]}]}' > edits.json
    equal "$(rows_with edits.json)" '[[1,700,3],[5,0,65535]]'
}

test_edits_lie_over_a_map_with_its_own_art() {
    needs jq
    small_tileset
    echo '{"type": "map", "width": 2, "height": 1, "tilewidth": 8, "tileheight": 8,
        "tilesets": [{"firstgid": 1, "name": "a", "image": "tree.png", "tilewidth": 8, "tileheight": 8}],
        "layers": [{"type": "tilelayer", "name": "L", "visible": true, "opacity": 1, "data": [1, 2]}]}' > base.tmj
    jq '.tilesets[0] += {name: "b", image: "sand.png"} | .layers[0].data = [0, 1]' base.tmj > edits.tmj
    quietly tl-convert base.tmj --overlay edits.tmj -o both.tmj
    tl-render both.tmj -o both.png
    picture crop both.png 8,0,8,8 second.png
    picture same second.png sand.png
    tl-convert base.tmj --edit-file -o own.tmj
    change own.tmj '.layers[1].data[0] = gid("/2.png"; 54)'
    equal "$(tl-convert base.tmj --overlay own.tmj --to tmj | jq -c '.layers[0].data')" '[2,2]'
}
