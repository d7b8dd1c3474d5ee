# shellcheck shell=bash
# What is written for Godot.

# Has Godot 3 paint every neighbourhood around a cell with brush.tres, and lists in the file picks
# where in the picture it finds that cell's tile.
godot3_picks() {
    echo 'config_version=4' > project.godot
    cat > check.gd << 'END'
extends SceneTree
const AROUND = [[0, -1], [1, -1], [1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1]]
func _init():
	var tiles = load("res://brush.tres")
	var step = tiles.autotile_get_size(0) + Vector2.ONE * tiles.autotile_get_spacing(0)
	var map = TileMap.new()
	map.tile_set = tiles
	for mask in 256:
		map.clear()
		map.set_cell(0, 0, 0)
		for i in 8:
			map.set_cell(AROUND[i][0], AROUND[i][1], 0 if mask & (1 << i) else 1)
		map.update_bitmask_area(Vector2.ZERO)
		var corner = tiles.tile_get_region(0).position + map.get_cell_autotile_coord(0, 0) * step
		print("pick ", mask, " ", corner.x, ",", corner.y)
	map.free()
	quit()
END
    HOME=$PWD timeout 60 godot3-server --path . -s check.gd | grep '^pick ' > picks
    equal "$(grep -c . picks)" 256
}

# Prints a map of 256 3x3 blocks side by side: water (1) in the middle and at the mask's bits.
neighbourhoods() {
    local bits bit mask row
    for bits in '7 0 1' '6 8 2' '5 4 3'; do
        row=
        for ((mask = 256; mask < 512; mask++)); do
            for bit in $bits; do row+=$((mask >> bit & 1 ? 1 : 2)),; done
        done
        echo "$row"
    done
}

test_godot3_picks_the_tile_that_we_draw_in_all_256_neighbourhoods() {
    needs godot3-server
    small_tileset
    # Diagonals depend on neighbours that the 47 tiles do not tell apart.
    awk '1; NR == 1 { print "Diagonals = no" }' tileset.ini > plain.ini
    mv plain.ini tileset.ini
    quietly tl-bake -t tileset.ini --pair water,sand --layout blob47 --extrude 2 --meta godot3 \
        -o brush.png
    godot3_picks
    equal "$(cut -d' ' -f3 picks | sort -u | grep -c .)" 47
    neighbourhoods | tl-render --from csv -o drawn.png
    local mask corner
    while read -r _ mask corner; do
        [ -e "$corner.png" ] || picture crop brush.png "$corner,8,8" "$corner.png"
        picture crop drawn.png $((mask * 24 + 8)),8,8,8 "$mask.png"
        picture same "$corner.png" "$mask.png" || fail "Godot picks another tile for $mask"
    done < picks
}

test_godot3_picks_corner_tiles_by_their_full_corners() {
    needs godot3-server
    small_tileset
    quietly tl-bake -t tileset.ini --pair water,sand --layout corner16 --meta godot3 -o brush.png
    godot3_picks
    equal "$(cut -d' ' -f3 picks | sort -u | grep -c .)" 16
    equal "$(grep -E '^pick (0|7|255) ' picks | xargs)" 'pick 0 0,24 pick 7 0,16 pick 255 16,8'
}

test_godot4_brushes_give_every_tile_its_terrains() {
    not_on_windows "Windows does not allow quotes in a name"
    small_tileset
    quietly tl-bake -t tileset.ini --pair water,sand --layout blob47 --extrude 1 --meta godot4 \
        -o 'a "b".png'
    mv 'a "b".tres' blob.tres
    has blob.tres 'path="a \"b\".png"'
    has blob.tres 'separation = Vector2i(2, 2)'
    has blob.tres 'terrain_set_0/terrain_1/name = "sand"'
    equal "$(grep -c peering_bit blob.tres)" $((48 * 8))
    equal "$(grep '^0:0/.*bit.* = 0' blob.tres)" '0:0/0/terrains_peering_bit/bottom_side = 0'
    quietly tl-bake -t tileset.ini --pair water,sand --layout corner16 --meta godot4 -o corner.png
    has corner.tres 'terrain_set_0/mode = 1'
    equal "$(grep '/terrain = 0' corner.tres)" '0:3/0/terrain = 0'
    has corner.tres '0:3/1/terrain = 1'
    equal "$(grep '^0:0/.*bit.* = 1' corner.tres)" '0:0/0/terrains_peering_bit/bottom_left_corner = 1'
}

# cells SCENE NODE: prints a layer's cells as "x y source column row alternative".
cells() {
    grep -A2 "^\[node name=\"$2\"" "$1" | sed -n 's/^tile_map_data = PackedByteArray("\(.*\)")/\1/p' |
        base64 -d | od -An -v -j2 -tu2 | xargs -r -n6
}

# Turns a scene of 8 px tiles into a JSON map that carries its pictures, for tl-render to draw.
# scene_as_json SCENE WIDTH HEIGHT
scene_as_json() {
    local node
    {
        sed -n -e 's/^\[ext_resource .* path="\(.*\)" id=.*/texture \1/p' \
            -e 's/^margins = Vector2i(\([0-9]*\).*/margin \1/p' "$1"
        grep -Eo '(Layer|Transitions)[0-9]+' "$1" | while read -r node; do
            echo layer
            cells "$1" "$node"
        done
    } | jq -Rn --argjson width "$2" --argjson height "$3" '
        reduce (inputs | split(" ") | map(tonumber? // .)) as $w (
            {$width, $height, tile_width: 8, tile_height: 8, margin: 0};
            if $w[0] == "texture" then .paths += [$w[1]]
            elif $w[0] == "margin" then .margin = $w[1]
            elif $w[0] == "layer" then .layers += [{rows: [range($height) | [range($width) | 0]]}]
            else (8 + 2 * .margin) as $step
                | .pictures += [{layer: (.layers | length), code: (.pictures | length + 1),
                    path: .paths[$w[2]], x: (.margin + $w[3] * $step), y: (.margin + $w[4] * $step)}]
                | .layers[-1].rows[$w[1]][$w[0]] = (.pictures | length)
            end)
        | del(.paths, .margin)'
}

scene_map() {
    small_tileset
    picture noise mossy.png 6x6 608060 6
    picture noise tuft.png 8x8 80c040 7
    awk '1; /grass.png/ { print "Variant = tuft.png 50%\nWalk = bottom, left" }
        /rock.png/ { print "Variant = mossy.png 50%" }' tileset.ini > varied.ini
    mv varied.ini tileset.ini
    cat > map.json << 'END'
{"width": 5, "height": 3, "blocked": [[4, 1]], "layers": [
  {"rows": [[1,2,3,3,3], [1,1,0,3,3], [3,1,2,2,3]]},
  {"name": "things\"]", "rows": [[1,1,0,2,0], [1,1,0,3,0], [0,0,1,1,1]]}],
 "objects": [{"kind": "a\"]\n[node", "x": 1, "y": 2, "name": "\\", "properties": {"n": 1.5}}]}
END
}

test_scenes_show_what_tl_render_draws() {
    needs jq
    scene_map
    quietly tl-render map.json -o expected.png
    quietly tl-bake -t tileset.ini --pack --extrude 1 -o baked
    local options count=0
    for options in '' --flatten '--use-tileset baked' '--use-tileset baked --flatten'; do
        count=$((count + 1))
        read -ra options <<< "$options -o $count/a.tscn"
        quietly tl-convert map.json "${options[@]}"
        scene_as_json $count/a.tscn 5 3 > $count/a.json
        quietly tl-render $count/a.json -o drawn.png
        picture same expected.png drawn.png
    done
    has 1/a.tscn 'name="Transitions2"'
    lacks 2/a.tscn Transitions
    equal "$(echo 3/*)" '3/a-marks.png 3/a.json 3/a.tscn'
}

test_scenes_have_collision_and_objects() {
    scene_map
    quietly tl-convert map.json -o a.tscn
    local square='physics_layer_0/polygon_0/points = PackedVector2Array(-4, -4, 4, -4, 4, 4, -4, 4)'
    sed -n '/id="atlas_1"/,/^$/p' a.tscn > water
    equal "$(grep physics water | xargs)" "6:3/0/$square"
    sed -n '/id="atlas_3"/,/^$/p' a.tscn > grass
    has grass '7:3/0/physics_layer_0/polygon_0/one_way = true'
    has grass '7:3/0/physics_layer_0/polygon_1/points = PackedVector2Array(3.5, -4, 4, -4, 4, 4, 3.5, 4)'
    equal "$(cells a.tscn Blocked)" '4 1 4 0 0 0'
    sed -n '/id="atlas_5"/,/^$/p' a.tscn > marks
    has marks "0:0/0/$square"
    has a.tscn 'metadata/name = "things\"]"'
    equal "$(grep -A4 Marker2D a.tscn)" '[node name="a_1_2" type="Marker2D" parent="Objects"]
position = Vector2(12, 20)
metadata/kind = "a\"]\n[node"
metadata/name = "\\"
metadata/properties = {"n": 1.5}'
    printf '[Tile void]\nCode = 0\nWalk = none\n' >> tileset.ini
    quietly tl-convert map.json -o a.tscn
    equal "$(cells a.tscn Blocked)" '4 1 4 0 0 0'
    equal "$(grep '^polygon ' a.tscn)" 'polygon = PackedVector2Array(16, 8, 24, 8, 24, 16, 16, 16)'
}

test_a_scene_that_cannot_be_made_writes_nothing() {
    small_tileset
    echo 1,9 > map.csv
    exits 1 tl-convert map.csv -o a.tscn
    says 'code 9'
    equal "$(echo a.*)" 'a.*'
    echo 1,2 > map.csv
    exits 2 tl-convert map.csv --to godot
    says 'give -o'
}

test_what_godot_cannot_show_is_refused_by_name() {
    needs jq
    picture noise sheet.png 8x8 806040 1
    picture noise wide.png 16392x8 806040 1
    echo '{"type": "map", "width": 1, "height": 1, "tilewidth": 8, "tileheight": 8,
        "tilesets": [{"firstgid": 1, "name": "a", "image": "sheet.png", "tilewidth": 8, "tileheight": 8}],
        "layers": [{"type": "tilelayer", "name": "L", "visible": true, "opacity": 1, "data": [1]}]}' > map.tmj
    quietly tl-convert map.tmj -o good.tscn
    refused() {
        jq "$1" map.tmj > bad.tmj
        exits 1 tl-convert bad.tmj -o bad.tscn
        says "$2"
    }
    refused '.orientation = "isometric"' 'the map is isometric'
    refused '.layers[0].parallaxx = 2' 'layer "L" has a parallax'
    refused '.layers[0].mode = "multiply"' 'blend mode multiply'
    refused '.tilesets[0].image = "wide.png"' "16392x8 pixels is past Godot's limit of 16384"
    equal "$(echo bad.*)" bad.tmj
}

test_a_changed_scene_is_never_overwritten() {
    small_tileset
    echo 1,2 > map.csv
    touch a.tscn
    quietly tl-convert map.csv -o a.tscn
    cp a.tscn first
    sed 's/$/\r/' first > a.tscn
    echo 2,3 > map.csv
    quietly tl-convert map.csv -o a.tscn
    exits 1 cmp first a.tscn
    local change
    for change in 's/texture_filter = 1/texture_filter = 2/' '/^;/d' '/^;/a [node name="Player" type="Node2D" parent="."]'; do
        sed "$change" first | tee changed > a.tscn
        exits 2 tl-convert map.csv --lossy -o a.tscn
        says 'a.tscn: error: this scene was changed'
        says 'inherits from it'
        cmp changed a.tscn
    done
}

# chests: game/maps/a.tmx has two, of which one shows a tile.
chests() {
    mkdir -p game/maps
    picture noise game/maps/s.png 8x8 806040 1
    cat > game/maps/a.tmx << 'END'
<map orientation="orthogonal" width="2" height="1" tilewidth="8" tileheight="8">
 <tileset firstgid="1" name="s" tilewidth="8" tileheight="8"><image source="s.png"/></tileset>
 <objectgroup name="O">
  <object id="1" type="Chest" x="1" y="2" width="4" height="4"><properties>
   <property name="glow" type="color" value="#33ff0000"/><property name="speed" type="float" value="3"/>
   <property name="sound" type="file" value="../sfx/a.wav"/><property name="gold" type="int" value="5"/>
   <property name="script" value="x"/><property name="a b" type="bool" value="true"/>
  </properties></object>
  <object id="2" type="chest" gid="1" x="8" y="8" width="8" height="8"/>
 </objectgroup>
</map>
END
}

test_properties_keep_their_types() {
    chests
    quietly tl-convert game/maps/a.tmx -o game/scenes/a.tscn
    has game/scenes/a.tscn '{"a b": true, "glow": Color(1, 0, 0, 0.2), "gold": 5, "script": "x", "sound": "../sfx/a.wav", "speed": 3.0}'
    touch game/project.godot
    quietly tl-convert game/maps/a.tmx -o game/scenes/a.tscn
    has game/scenes/a.tscn '"sound": "res://sfx/a.wav"'
    (cd game/scenes && tl-convert ../maps/a.tmx -o b.tscn)
    cmp game/scenes/a.tscn game/scenes/b.tscn
}

test_objects_become_instances_of_their_scenes() {
    chests
    printf '[Godot]\nScene chest = res://chest.tscn\nScene door = res://door.tscn\n' > tileloom.ini
    touch game/project.godot
    exits 0 tl-convert game/maps/a.tmx -o game/a.tscn
    says 'tileloom.ini:2: warning: the project has no res://chest.tscn'
    equal "$(grep PackedScene game/a.tscn)" '[ext_resource type="PackedScene" path="res://chest.tscn" id="scene_1"]'
    equal "$(grep -A6 Chest_1 game/a.tscn)" '[node name="Chest_1" parent="Objects" instance=ExtResource("scene_1")]
position = Vector2(3, 4)
"a b" = true
glow = Color(1, 0, 0, 0.2)
gold = 5
sound = "res://sfx/a.wav"
speed = 3.0'
    has game/a.tscn '[node name="chest_2" parent="Objects" instance='
    lacks game/a.tscn Sprite2D
    tl-validate game/maps/a.tmx > report 2>&1 || true
    lacks report tileloom.ini
    local line
    for line in 'Scene chest = chest.tscn' 'Scene = res://a.tscn' 'Sceen chest = res://a.tscn'; do
        printf '[Godot]\n%s\n' "$line" > tileloom.ini
        exits 1 tl-convert game/maps/a.tmx -o game/a.tscn
        says tileloom.ini:2
    done
}

# A cell of water between two of grass; below them, a row of grass.
test_the_navigation_mesh_keeps_clear_of_walls() {
    small_tileset
    printf '3,1,3\n3,3,3\n' | tl-convert --from csv -o a.tscn
    has a.tscn 'vertices = PackedVector2Array(2, 10, 2, 2, 6, 2, 6, 10, 18, 10, 18, 2, 22, 2, 22, 10, 2, 14, 2, 10, 6, 10, 18, 10, 22, 10, 22, 14)'
    has a.tscn '[PackedInt32Array(0, 1, 2, 3), PackedInt32Array(4, 5, 6, 7), PackedInt32Array(8, 9, 10, 11, 12, 13)]'
}

test_nodes_keep_their_names_when_others_come_and_go() {
    small_tileset
    picture noise oak.png 8x16 206020 6
    printf '[Tile oak]\nLayer = 2\nCode = 10\nImage = oak.png\nBase = 1\n' >> tileset.ini
    local coin='{"kind": "coin", "x": 1, "y": 0}' start='{"kind": "start", "x": 0, "y": 1}'
    local map='{"width": 2, "height": 2, "layers": [{"rows": [[3,3], [3,3]]}, {"rows": [[0,0], [0,%d]]}], "objects": [%s]}'
    # shellcheck disable=SC2059
    printf "$map" 10 "$start" > map.json
    quietly tl-convert map.json -o a.tscn
    grep '^\[node' a.tscn | grep -v Overhang > before
    has before 'name="Sorted2"'
    # shellcheck disable=SC2059
    printf "$map" 0 "$coin, $coin, $start" > map.json
    quietly tl-convert map.json -o a.tscn
    equal "$(grep '^\[node' a.tscn | grep -vFf before | cut -d'"' -f2 | xargs)" "coin_1_0 coin_1_0-2"
    equal "$(grep -cFf before a.tscn)" "$(wc -l < before)"
}

test_a_picture_outside_the_godot_project_is_refused() {
    chests
    mkdir -p game/godot
    touch game/godot/project.godot
    exits 1 tl-convert game/maps/a.tmx -o game/godot/a.tscn
    says "game/maps/s.png lies outside the Godot project"
    exits 0 tl-pack game/maps/a.tmx --to godot --out-dir game/godot/maps
}

test_a_tile_that_is_solid_by_its_id_collides() {
    cp -R "$ROOT/samples/ci/maps" .
    printf '[Validate]\nSolid = tile tiles:2\n' > tileloom.ini
    quietly tl-convert maps/village.tmx -o a.tscn
    equal "$(grep 'polygon_0/points' a.tscn | cut -d/ -f1)" 2:0
}
