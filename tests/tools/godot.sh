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
    equal "$(grep '^0:0/.*bit.* = 1' corner.tres)" '0:0/0/terrains_peering_bit/bottom_left_corner = 1'
}
