"""The dungeon's one sheet: walls, floors, pools and furniture, in full light."""

import math

from . import blocks, palette
from .palette import WOOD, Ramp, inks, ramp
from .picture import TILE, Color, Picture, chance, fade, rgb, side_by_side

WALL = ramp("15131f 2b2838 4a4558 6a6274 8d8490 b5a9a6")
FLOOR = ramp("4e4858 6f6772 857b80 928787 a59891")
MOSS = ramp("3d5a44 4f7a4c 63914f 82ab5c")
LAVA = ramp("a52c1e d9501e f58a28 ffd35a")
POOL = ramp("1f5678 27709a 3a8fb4 8fd6e6")
CLOTH = ramp("5a1a2a 8c2434 a8303c e0b048")
FIRE = {"r": LAVA[1], "o": LAVA[2], "y": LAVA[3], "w": rgb("fff6d0")}
METAL = {"i": WALL[1], "I": WALL[4], "g": palette.WHEAT[1], "G": palette.WHEAT[3]}
FACE = 11  # how many of a wall's pixels show its south face
MOMENTS = 4


def brick(x: int, y: int) -> Color:
    """`y` counts down from the top of the face."""
    along = (x + y // 4 * 4) % TILE
    if y % 4 == 3 or along % 8 == 7:
        return WALL[1]
    return WALL[3 + (y % 4 == 0 and y > 0) - (y == 0) - (chance(along // 8, y // 4) < 0.25)]


def wall(shape: int) -> Picture:
    def on_top(x: int, y: int) -> bool:
        return blocks.owns(shape, x, y) and blocks.owns(shape, x, y + FACE)

    tile = Picture(TILE, TILE)
    for x, y in tile.points():
        if on_top(x, y):
            depth = blocks.inset(on_top, x, y, 6)
            level = not (on_top(x, y - depth - 1) and on_top(x, y + depth + 1))
            joint = depth < 4 and (x if level else y) % 8 == 3
            shade = 2 if joint else (5, 4, 4, 3, 1, 0, 0)[depth]
            outer = not (on_top(x - 1, y) and on_top(x + 1, y) and on_top(x, y - 1))
            tile.put(x, y, WALL[1 if outer else shade])
        elif y == TILE - 1:
            tile.put(x, y, fade(WALL[0], 150))
        else:
            end = not (blocks.owns(shape, x - 1, y) and blocks.owns(shape, x + 1, y))
            tile.put(x, y, WALL[1] if end else brick(x, y - (TILE - FACE)))
    return tile


def flagstones(slabs: list[tuple[int, int, int, int]], marks: str = "") -> Picture:
    tile = Picture(TILE, TILE, FLOOR[1])
    for left, top, width, height in slabs:
        shade = 2 + (chance(left, top, len(slabs)) < 0.5)
        tile.box(left, top, width - 1, height - 1, FLOOR[shade])
        tile.box(left + 1, top, width - 3, 1, FLOOR[shade + 1])
    for x, y in tile.points():
        if chance(x, y, len(slabs), len(marks)) < 0.04:
            tile.put(x, y, FLOOR[1])
    tile.stamp(3, 3, marks, inks(FLOOR))
    return tile


def moss() -> Picture:
    tile = Picture(TILE, TILE)
    for x, y in tile.points():
        tile.put(x, y, MOSS[int(0.7 + chance(x // 2, y // 2) * 1.6 + chance(x, y, 1) * 1.1)])
    return tile


def pool(shape: int, colors: Ramp, moment: int) -> Picture:
    """A basin with a kerb, whose north wall shows above what it holds."""

    def inside(x: int, y: int) -> bool:
        return blocks.owns(shape, x, y)

    tile = Picture(TILE, TILE)
    turn = 2 * math.pi / TILE
    phase = 2 * math.pi * moment / MOMENTS
    for x, y in tile.points():
        swell = math.sin(2 * y * turn + 1.4 * math.sin(x * turn + phase))
        swell = round(swell + 0.6 * math.sin((x + y) * turn - phase), 3)
        color = colors[(swell > -1.1) + (swell > 0.8) + (swell > 1.5)]
        below = next((up for up in range(6) if blocks.inset(inside, x, y - up, 3) < 3), 6)
        if below == 0:
            color = (FLOOR[1], WALL[5], WALL[3])[blocks.inset(inside, x, y, 3)]
        elif below < 6:
            color = brick(x, below) if below < 4 else colors[0]
        tile.put(x, y, color)
    return tile


def carpet(shape: int) -> Picture:
    tile = Picture(TILE, TILE)
    for x, y in tile.points():
        depth = blocks.inset(lambda u, v: blocks.owns(shape, u, v), x, y, 7)
        diamond = abs(x % 8 - 3.5) + abs(y % 8 - 3.5)
        if depth > 1:
            tile.put(x, y, CLOTH[(0, 3, 1, 3, 0, 1 if diamond == 3 else 2)[depth - 2]])
    return tile


def flame(picture: Picture, x: int, y: int, moment: int) -> None:
    looks = ["..r.. ..o.. .oyr. royor oywyo .oyo.", ".r... .or.. .oyo. ryyor oywyo .oyo.",
             "..... ..r.. .roo. royyr oywyo .owo.", "...r. ..ro. .oyo. royyr oywyo .oyo."]
    picture.stamp(x, y, looks[moment % MOMENTS], FIRE)


def torch(moment: int) -> Picture:
    picture = Picture(TILE, TILE)
    picture.oval(8.5, 7, 6.5 + moment % 2, 6.5 + moment % 2, fade(LAVA[2], 50))
    picture.stamp(6, 8, "iIIIi .i3i. ..2.. .i2i. ..1..", inks(WOOD) | METAL)
    flame(picture, 6, 2, moment)
    return picture


def pillar() -> Picture:
    picture = Picture(TILE, 2 * TILE)
    picture.oval(9, 28.5, 7, 3, palette.SHADOW)
    cap = "555555555555 544444444443 544444444443 555555555543 433333333322 .2222222221."
    picture.stamp(2, 3, cap, inks(WALL))
    picture.stamp(4, 9, "33232221 " + "45443432 " * 16, inks(WALL))
    picture.stamp(2, 25, ".5454434323. 555555555443 444444443332 333333332222", inks(WALL))
    picture.outline(WALL[0])
    return picture


def thing(rows: str, colors: dict[str, Color], shadow: bool = True) -> Picture:
    """Stands in the middle of its cell, with an outline."""
    width, height = len(rows.split()[0]), len(rows.split())
    picture = Picture(TILE, TILE)
    if shadow:
        picture.oval(8.5, 14, width / 2 + 1.5, 2, palette.SHADOW)
    picture.stamp((TILE - width) // 2, 14 - height, rows, colors)
    picture.outline(WALL[0] if shadow else FLOOR[0])
    return picture


def stairs() -> Picture:
    picture = Picture(TILE, TILE, WALL[1])
    for step in range(5):
        picture.box(1, 1 + 3 * step, 14, 2, WALL[step + 1])
        picture.box(1, 3 + 3 * step, 14, 1, WALL[max(step - 1, 0)])
    return picture


def bridge() -> Picture:
    picture = Picture(TILE, TILE)
    picture.box(0, 12, TILE, 4, palette.SHADOW)
    for x in range(0, TILE, 4):
        picture.stamp(x, 1, "0000 4441 " + "4331 " * 8 + "2221 1110 0000", inks(WOOD))
    return picture


def furniture() -> list[Picture]:
    wood = inks(WOOD) | METAL
    bone = {"b": palette.PLASTER[2], "B": palette.PLASTER[0], "k": WALL[1]}
    chest = """.G44444444g. G4333333332g G3333333332g G2222GG2221g gggggGiggggg G1111gg1111g
               G3333333322g G2222222221g gggggggggggg"""
    barrel = """..444443.. .42222223. 4421111233 4344444322 IIIIIIIiii 4342332321 4342332321
                4342332321 IIIIIIIiii .32322221. ..222211.."""
    crate = """444444444443 433333333332 444444444443 411111111112 434222222432 423422224322
               422342243222 422234432222 422243342222 433333333332 222222222221"""
    banner = """GggggggggG .12222221. .12233221. .12322321. .12322321. .12233221. .12222221.
                .122..221. .12....21."""
    return [
        thing(chest, wood),
        thing(barrel, wood),
        thing(crate, wood),
        thing(".bbbB..... bbbbbB.... bkbkbB.... bbbbB...bb .b.b...bB. ......bB.. .....bB...", bone,
              shadow=False),
        thing(".......54 554....32 4432..... .32..54.. .....32..", inks(WALL), shadow=False),
        thing("...rrro... ..rrorrr.. ....b...ro .or.b..rrr rrrrB...b. .b......B.", bone | FIRE,
              shadow=False),
        thing(banner, inks(CLOTH) | METAL, shadow=False),
        thing("..GG.... .GggG.G. .GGgGGgG GgGGggGG .gggGgg.", METAL, shadow=False),
        stairs(),
        bridge(),
    ]


def pictures() -> dict[str, Picture]:
    four = [(0, 0, 8, 8), (8, 0, 8, 8), (0, 8, 8, 8), (8, 8, 8, 8)]
    floors = [
        flagstones(four),
        flagstones([(0, 0, 16, 16)]),
        flagstones([(0, 0, 16, 8), (0, 8, 8, 8), (8, 8, 8, 8)]),
        flagstones([(0, 0, 16, 16)], "0........ .00...... .4.0..... ...400... ....0.00. ...0..4.0"),
        moss(),
    ]
    sheet = Picture(16 * TILE, 10 * TILE)
    sheet.paste(0, 0, blocks.block(blocks.BLOB47, wall))
    sheet.paste(12 * TILE, 0, blocks.block(blocks.NINE, carpet))
    sheet.paste(15 * TILE, 0, pillar())
    for column, colors in ((0, POOL), (8, LAVA)):
        basins = [blocks.block(blocks.A2, lambda shape: pool(shape, colors, moment))
                  for moment in range(MOMENTS)]
        sheet.paste(column * TILE, 4 * TILE, side_by_side(basins))
    sheet.paste(0, 7 * TILE, side_by_side(floors))
    sheet.paste(0, 8 * TILE, side_by_side(furniture()))
    sheet.paste(0, 9 * TILE, side_by_side([torch(moment) for moment in range(MOMENTS)]))
    return {"sheet": sheet}
