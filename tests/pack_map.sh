# shellcheck shell=bash
# For the tests of exports: tileset.ini with every kind of tile, and a random map.tlm of 12x10 cells.

# pack_map LEAST_GROUND_CODE
pack_map() {
    picture noise sea.png 16x8 2050c0 1
    picture noise sand.png 8x8 e0d090 2
    picture noise blob.png 192x32 3070e0 3
    picture noise a2.png 16x24 a08040 4
    picture noise lava.png 96x32 e04010 5
    picture noise fence.png 32x32 604020 6
    picture noise tree.png 32x24 105010 7
    picture fill a2.png 0,8,16,2 transparent
    picture fill lava.png 0,0,96,3 transparent
    picture fill fence.png 2,0,3,32 transparent
    picture fill tree.png 0,3,5,12 transparent
    cat > tileset.ini << 'END'
[TileMap]
TileWidth = 8
TileHeight = 8
[Tile sand]
Code = 2
Image = sand.png
[Tile water]
Code = 3
Autotile = blob.png @0,0 blob47 against sand
Animation = 2 60000
Walk = none
[Tile path]
Code = 4
Autotile = a2.png @0,0 a2
[Tile lava]
Code = 5
Autotile = lava.png @0,0 corner16
Animation = 3 40000
[Tile fence]
Layer = 2
Code = 1
Autotile = fence.png @0,0 sides16
[Tile tree]
Layer = 2
Code = 300
Image = tree.png @0,0 2x3
Base = 1
Solid = X.
Animation = 2 60000
[Tile sea]
Code = 1
Height = 9
Image = sea.png @0,0
Animation = 2 60000
Property speed = 0.5
END
    awk -v least="$1" 'function roll(n) { state = (state * 75 + 74) % 65537; return state % n }
    BEGIN {
        printf "{\"version\": 2, \"width\": 12, \"height\": 10, \"layers\": ["
        for (layer = 0; layer < 2; layer++) {
            printf "%s{\"rows\": [", layer ? "," : ""
            for (cell = 0; cell < 120; cell++) {
                if (!layer) code = cell && roll(3) ? code : least + roll(6 - least)
                else if (code == 300) code = 301
                else code = cell % 12 < 4 ? roll(2) : cell % 12 == 8 ? 300 : 0
                printf "%s%d%s", cell % 12 ? "," : cell ? ",[" : "[", code, cell % 12 == 11 ? "]" : ""
            }
            printf "]}"
        }
        print "]}"
    }' | tl-convert --from json -o map.tlm
}
