"""The hillside, which is seen from the side: its earth, what grows on it, and its painting."""

import math

from . import blocks, ground, nature, palette
from .palette import inks, ramp
from .picture import TILE, Color, Picture, chance, fade, rgb, side_by_side, sketch

SKY = ramp("8fd0ee a9def2 c9ecf4")
HILLS = ramp("7fc0b4 8ccabc 9ad2c2")
CAVE = ramp("221c30 2b2338 362b42 42344c")
EARTH = ramp("3a2429 6a4332 85563a 9a6843 b4845a")
CLOUD = ramp("c4e0f2 e4f2fb ffffff")
LEAF = inks(palette.OAK)
BLOOM = LEAF | {"r": rgb("e8506a"), "y": rgb("fad66e"), "w": rgb("fff6e8"), "b": rgb("7a8cf0")}
FUNGUS = inks(ramp("1f5a6a 2f9aa4 6fe0d4 d4fff0")) | {"s": rgb("c8c0d4")}

COLORS = {
    ".": "a9def2",  # sky
    "^": "8ccabc",  # far hills
    "#": "85563a",  # dirt
    ":": "2b2338",  # cave
    "H": "d2a468",  # ladder
    "=": "b07d4c",  # planks
    "-": "c08d5c",  # planks before the sky
    "*": "fad66e",  # lantern
    "o": "ffe000",  # coin before the sky
    "0": "e0a000",  # coin in the cave
    "S": "00ffff",  # start
}

SKETCH = """
........................................
........................................
............................o...........
........................................
........................................
.............o...........########.......
....................--...#######........
...........######..........###..........
............####........................
.......--............................o..
......^^^...............................
..S.^^^^^^^.........^^^^.........^^#####
#######^^^^^^^...^^^^^^^^^^...^^^^^#####
#########^^^^^^^^^^^^^^^^^^^^^^#########
###########H###==^^==###^^^^^###########
###########H###^^^^^^###################
####:*::###H####^^^^#######:::*::#######
###::::::::H:############:::::::::::####
##:0:::::::H::::######:::::::::::::::###
##:::::::::H::::::*:::::::::::::::0::###
###::::::::H:::::::::::::####:::::::####
#####:::##########:::::########:::######
########################################
########################################
"""


def earth(shape: int) -> Picture:
    """Turf lies where the sky is above, and the soil darkens toward every other edge."""
    def inside(x: int, y: int) -> bool:
        return blocks.owns(shape, x, y)

    def solid(x: int, y: int) -> bool:
        open_sides = [min(d for d in range(1, 5) if d == 4 or not inside(x + d * dx, y + d * dy))
                      for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1))]
        return inside(x, y) and min(open_sides[:2]) + min(open_sides[2:]) > 3

    tile = ground.texture(EARTH, 2, [(4, 8, "33. 311"), (11, 12, "3 1")], 0.08)
    for x, y in tile.points():
        depth = next((d for d in range(8) if not inside(x, y - d - 1)), 8)
        turf = int("4554345544565434"[x])
        rim = blocks.inset(inside, x, y, 3)
        if not solid(x, y):
            tile.put(x, y, (0, 0, 0, 0))
        elif not all(solid(x + dx, y + dy) for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1))):
            tile.put(x, y, palette.OAK[1] if depth < turf else EARTH[0])
        elif depth < turf:
            tile.put(x, y, palette.GRASS[4 if depth == 1 else 0 if depth == turf - 1 else 2])
        elif depth == turf or rim < 2 or (rim < 3 and (x + y) % 2):
            tile.put(x, y, EARTH[1])
    return tile


def standing(rows: str, colors: dict[str, Color], left: int) -> Picture:
    picture = Picture(TILE, TILE)
    picture.stamp(left, TILE - len(rows.split()), rows, colors)
    return picture


def vine(length: int, lean: int) -> Picture:
    picture = Picture(TILE, TILE)
    for y in range(length):
        x = 7 + round(lean * 1.4 * math.sin(2 * math.pi * y / TILE))
        picture.stamp(x, y, "32" if y < length - 2 or length == TILE else "4", LEAF)
        if y % 8 == 1:
            picture.stamp(x - 4, y, ".544 5432 .2..", LEAF)
        if y % 8 == 5:
            picture.stamp(x + 2, y, "445. 2343 ..2.", LEAF)
    return picture


def tree(colors: palette.Ramp, seed: int) -> Picture:
    picture = Picture(2 * TILE, 3 * TILE)
    trunk = ".3210. " * 20 + "332110 322110"
    picture.stamp(13, 3 * TILE - 22, trunk, inks(palette.WOOD))
    nature.foliage(picture, 16, 19, 14, colors, seed)
    picture.outline(colors[0])
    return picture


def cloud(seed: int) -> Picture:
    picture = Picture(5 * TILE, 3 * TILE)
    for shade, color in enumerate(CLOUD):
        for i, size in enumerate((6, 9, 12, 8, 5)):
            radius = size * (0.8 + 0.3 * chance(seed, i))
            picture.oval(18 + 11 * i - shade, 31 - radius * 0.7 - shade, radius * 1.3 - shade,
                         radius - shade, color)
    picture.box(0, 31, picture.width, TILE + 1, (0, 0, 0, 0))
    return picture


def lantern(reach: int) -> Picture:
    picture = Picture(5 * TILE, 5 * TILE)
    for ring, alpha in enumerate((14, 28, 46, 72)):
        picture.oval(40, 40, reach - 8 * ring, reach - 8 * ring, fade(rgb("ffc060"), alpha))
    picture.stamp(36, 32, "...00... ..0..0.. ..0000.. .011110. 00000000 .0ywwy0. .0ywwy0. "
                  ".0yyyy0. .0yyyy0. 00000000 .011110.", BLOOM | inks(palette.WOOD))
    return picture


def coin() -> Picture:
    picture = Picture(TILE, TILE)
    picture.stamp(4, 3, "..0000.. .0wyyy0. 0wyy1yy0 0wyy1yy0 0yyy1yy0 0yyy1yy0 0yyy1y10 .0yyy10. "
                  "..0000..", BLOOM | inks(ramp("8a5a1e d9a030")))
    return picture


def timber(rows: str) -> Picture:
    picture = Picture(TILE, TILE)
    picture.stamp(0, 0, rows, inks(palette.WOOD))
    return picture


def plants() -> dict[str, Picture]:
    flower = ".X. XyX .X. .3. 43. .34 .3."
    return {
        "tuft": standing("...4...... 4..4..4... .4.34.3..4 .3433.3.3. ..32323.2.", LEAF, 3),
        "tuft-short": standing(".4...4 .3.4.3 232332", LEAF, 7),
        "flower": standing(flower.replace("X", "r"), BLOOM, 4),
        "flower-white": standing(flower.replace("X", "w"), BLOOM, 9),
        "flower-blue": standing(flower.replace("X", "b"), BLOOM, 6),
        "mushroom": standing("..2232..... .223221.... 1221211.... 0000000.23. ...s...1221 "
                             "...s....s.. ..ss....s..", FUNGUS, 2),
        "vine": vine(TILE, 1),
        "vine-left": vine(TILE, -1),
        "vine-tip": vine(11, 1),
        "tree": tree(palette.OAK, 1),
        "tree-blossom": tree(palette.BLOSSOM, 2),
    }


def pictures() -> dict[str, Picture]:
    bricks = [(1, 2, ".2222. 222222 .0000."), (8, 10, ".3222. 222222 .0000.")]
    tiles = plants() | {
        "sky": Picture(TILE, TILE, SKY[1]),
        "hills": ground.texture(HILLS, 1, [(3, 4, "22"), (10, 11, "000")]),
        "cave": ground.texture(CAVE, 1, bricks, 0.05),
        "cave-bare": ground.texture(CAVE, 1, [(6, 7, "22 00")], 0.05),
        "dirt": blocks.block(blocks.BLOB47, earth),
        "dirt-stone": ground.texture(EARTH, 2, [(5, 5, ".443. 43331 33311 .111.")], 0.08),
        "ladder": timber(4 * "..031......031.. ..044444444431.. "
                             "..032222222231.. ..031......031.. "),
        "planks": timber("0000000000000000 4444444044444440 3333332033333320 2222221022222210 "
                         "0000000000000000 ...11......11..."),
        "coin": coin(),
        "lantern": side_by_side([lantern(reach) for reach in (38, 39, 37, 39)]),
        "cloud": cloud(1),
        "cloud-other": cloud(5),
    }
    return {f"tiles/{name}": tile for name, tile in tiles.items()} | {
        "painting": sketch(SKETCH, COLORS)}
