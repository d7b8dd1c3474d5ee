"""The sea's moments, side by side: waves that rise and fall, and surf that runs up the sand."""

import math

from . import blocks, edges, ground, palette
from .palette import Ramp
from .picture import TILE, Picture, chance, fade, side_by_side

MOMENTS = 6
# At each moment, how far from the sand's cells the foam starts, and where the next wave is.
FOAM = (5.0, 5.6, 4.4, 3.0, 3.2, 4.1)
BREAKERS = (10.4, 9.2, 7.4, 13.0, 12.2, 11.4)

RIPPLE = ["..22..", ".2222. 2....2", ".2222. 20..02 .0000.", "...... 2.22.2 .0000.",
          "...... ...... ..00..", ""]
CREST = ["......... ...222...", "...33.... .222222..", "..3333... 232.2232. ..000....",
         "...3.33.. .23..3.23 2..000.2.", "......... ..2.2..3. .2.00.2..", ""]


def waves(colors: Ramp, marks: list[tuple[int, int, list[str], int]]) -> list[Picture]:
    """Each mark is a place, its look at every moment, and how many moments it is ahead."""
    return [
        ground.texture(colors, 1, [(x, y, looks[(moment + ahead) % MOMENTS])
                                   for x, y, looks, ahead in marks])
        for moment in range(MOMENTS)
    ]


def shore_frames(shape: int) -> list[str]:
    """The frames of edges.py that the sand around a cell of water would draw in it."""
    sides = [side for side in "NESW" if not blocks.joins(shape, side)]
    frames = list(sides)
    for corner in ("NE", "NW", "SE", "SW"):
        if corner[0] in sides and corner[1] in sides:
            frames.append(corner + ("D" if len(sides) == 2 else "I"))
        elif corner[0] not in sides and corner[1] not in sides and not blocks.joins(shape, corner):
            frames.append(corner)
    return frames


def shore(shape: int, water: Picture, sand: Picture, moment: int) -> Picture:
    distances = [edges.distance_in(frame, 3) for frame in shore_frames(shape)]
    foam, breaker = FOAM[moment], BREAKERS[moment]
    tile = Picture(TILE, TILE)
    for x, y in tile.points():
        away = min((distance(x, y) for distance in distances), default=TILE)
        tile.put(x, y, water.get(x, y))
        if away < 12:
            tile.tinge(x, y, palette.SURF[0], 150 if away < 10 else 70)
        if breaker - 1 <= away < breaker and (x // 2 + y // 2) % 4 < 14 - breaker:
            tile.tinge(x, y, palette.SURF[1], int(30 * (14 - breaker)))
        if away < foam + 2.6:
            tile.tinge(x, y, palette.SURF[1], 190)
        if away < foam + 1.4:
            tile.put(x, y, palette.SURF[2])
        if away < foam:
            tile.put(x, y, palette.SAND[0 if away >= 3.6 else 1])
        if away < 2.6:
            tile.put(x, y, sand.get(x, y))
    return tile


def foam(moment: int) -> Picture:
    """Rings that spread from a rock in the middle of three cells by three."""
    picture = Picture(3 * TILE, 3 * TILE)
    spread = 10 + 1.6 * moment
    for x, y in picture.points():
        away = math.hypot(x - 23.5, (y - 26.5) * 1.35)
        if 7 < away < 9.4 + math.sin(moment + x) * 0.8 and y > 23:
            picture.put(x, y, palette.SURF[2])
        elif spread <= away < spread + 1.4 and chance(x // 2, y // 2) > moment / 9:
            picture.put(x, y, fade(palette.SURF[1], 240 - 28 * moment))
    return picture


def pictures() -> dict[str, Picture]:
    deep, water = palette.DEEP, palette.WATER
    sand = ground.pictures()["sand"]
    ripples = waves(water, [(1, 2, RIPPLE, 1), (9, 10, RIPPLE, 4)])
    calm = waves(water, [(5, 9, RIPPLE, 3)])
    surf = [
        blocks.block(blocks.BLOB47, lambda shape: shore(shape, calm[moment], sand, moment))
        for moment in range(MOMENTS)
    ]
    moments = {
        "sea/deep": waves(deep, [(1, 3, RIPPLE, 2), (9, 11, RIPPLE, 5)]),
        "variants/deep-calm": waves(deep, [(6, 7, RIPPLE, 0)]),
        "variants/deep-wave": waves(deep, [(3, 6, CREST, 2)]),
        "sea/water": ripples,
        "variants/water-calm": calm,
        "variants/water-glint": waves(water, [(4, 6, CREST, 3)]),
        "sea/surf": surf,
        "sea/foam": [foam(moment) for moment in range(MOMENTS)],
    }
    return {name: side_by_side(frames) for name, frames in moments.items()}
