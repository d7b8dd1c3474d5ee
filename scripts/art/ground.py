"""Ground textures. Marks stay clear of the border or wrap around it, so all tile seamlessly."""

from . import palette
from .palette import Ramp
from .picture import TILE, Picture, chance

Mark = tuple[int, int, str]


def texture(colors: Ramp, base: int, marks: list[Mark], grain: float = 0) -> Picture:
    """One colour of the ramp, flecked with the two beside it, under stamped marks."""
    tile = Picture(TILE, TILE, colors[base])
    for x, y in tile.points():
        roll = chance(x, y, len(marks), colors[base][0])
        if roll < grain:
            tile.put(x, y, colors[base + (1 if roll < grain / 2 else -1)])
    for x, y, rows in marks:
        tile.stamp(x, y, rows, palette.inks(colors))
    return tile


def sea() -> dict[str, Picture]:
    deep, water = palette.DEEP, palette.WATER
    return {
        "deep": texture(deep, 1, [(1, 3, "0...0 .000."), (9, 11, ".22. 2..2")]),
        "water": texture(water, 1, [(1, 2, ".222. 2...2"), (8, 10, "0...0 .000."), (11, 5, "22")]),
    }


def lowland() -> dict[str, Picture]:
    sand, grass, woods = palette.SAND, palette.GRASS, palette.WOODS
    tuft, tall = "1.1 .1.", "..4.. 3.3.4 13131 .111."
    ear = ".3 33 32 21 .1 .0"
    ears = [(0, 0), (4, 2), (8, 0), (12, 3), (2, 7), (6, 9), (10, 7), (14, 10)]
    return {
        "sand": texture(sand, 2, [(2, 4, ".33. 1..1")], 0.07),
        "variants/sand-ripples": texture(sand, 2, [(2, 3, ".333.. 1...11"), (7, 10, ".33. 1..11")]),
        "variants/sand-pebbles": texture(sand, 2, [(4, 9, "33. 110 .0."), (10, 5, "3 0")], 0.05),
        "grass": texture(grass, 2, [(2, 3, tuft), (10, 10, tuft), (11, 3, "3 3"), (4, 12, "3")]),
        "variants/grass-short": texture(grass, 2, [(6, 6, "3.3 .3."), (12, 13, "1")], 0.03),
        "variants/grass-tall": texture(grass, 2, [(2, 8, tall), (9, 3, tall)]),
        "woods": texture(woods, 2, [(1, 2, tuft), (9, 6, "3.3 131"), (4, 11, tuft)], 0.1),
        "road": texture(palette.DIRT, 2, [(3, 3, "33 11"), (10, 11, "3 0")], 0.12),
        "wheat": texture(palette.WHEAT, 2, [(x, y, ear) for x, y in ears], 0.15),
    }


def face(colors: Ramp) -> Picture:
    """Upright slabs, lit from the left, each broken at another height."""
    tile = Picture(TILE, TILE)
    for x, y in tile.points():
        slab = (x > 4) + (x > 10)
        below_break = (y - (3, 13, 8)[slab]) % TILE
        shade = int("3222132222132211"[x]) - (chance(x, y // 3) < 0.12)
        shade = 1 if below_break == 0 else shade + (below_break == 1 and shade > 1)
        tile.put(x, y, colors[shade])
    return tile


def highland() -> dict[str, Picture]:
    rock, snow = palette.ROCK, palette.SNOW
    slabs = [(1, 3, ".55. 3..3 .33."), (9, 10, "55... 3355. ..333")]
    return {
        "rock": texture(rock, 4, slabs, 0.06),
        "crag": texture(palette.CRAG, 4, slabs, 0.08),
        "cliff": face(rock),
        "crag-cliff": face(palette.CRAG),
        "variants/rock-bare": texture(rock, 4, [(7, 5, "55 33")], 0.05),
        "variants/rock-crack": texture(rock, 4, [(4, 5, "32..... .5223.. ..5.223 ...2.55 ...3")]),
        "snow": texture(snow, 3, [(2, 4, ".444. 2...2"), (9, 11, "44.. 2222")]),
        "variants/snow-drift": texture(snow, 3, [(3, 6, "..4444... 44222244. 22.11.222")]),
    }


def pictures() -> dict[str, Picture]:
    return sea() | lowland() | highland()
