"""Retouched frames, for the terrains whose edge is more than their texture: surf and cliffs.

Where two frames overlap, Tileloom keeps the more opaque pixel. So alpha falls a little with
each step outward, and one frame's rim never shows on another's body.
"""

import math
from typing import Callable, Optional

from . import ground, palette
from .picture import TILE, Color, Picture, chance, fade

FRAMES = "N E S W NE NW SE SW NEI NWI SEI SWI NED NWD SED SWD".split()
# A plateau and its cliff reach equally far, so the cliff's foot repeats the rim one cell lower.
LEDGE = 7

# How far a pixel is from the terrain's own cells.
Distance = Callable[[int, int], float]
Brush = Callable[[Distance, int, int], Optional[Color]]


def distance_in(frame: str, reach: float) -> Distance:
    def distance(x: int, y: int) -> float:
        sides = {"N": y + 0.5, "E": TILE - x - 0.5, "S": TILE - y - 0.5, "W": x + 0.5}
        if len(frame) == 1:
            return sides[frame]
        a, b = sides[frame[0]], sides[frame[1]]
        if frame.endswith("D"):
            return a + b - TILE
        if frame.endswith("I"):
            bend = TILE - reach - 3
            return reach + bend - math.hypot(max(reach + bend - a, 0), max(reach + bend - b, 0))
        return math.pow(max(a, 0) ** 1.3 + max(b, 0) ** 1.3, 1 / 1.3)

    def wavering(x: int, y: int) -> float:
        turn = 2 * math.pi / TILE
        waves = math.sin((x + 0.5) * turn) + math.sin((y + 0.5) * turn * 2) * 0.7
        return round(distance(x, y) + waves * 0.45, 3)

    return wavering


def strip(body: Picture, reach: float, brush: Brush) -> Picture:
    frames = Picture(TILE * len(FRAMES), TILE)
    for index, frame in enumerate(FRAMES):
        distance = distance_in(frame, reach)
        for x, y in body.points():
            color = brush(distance, x, y)
            if color or distance(x, y) < reach:
                frames.put(index * TILE + x, y, color or body.get(x, y))
    return frames


def surf(distance: Distance, x: int, y: int) -> Optional[Color]:
    bands = [
        (3, None),
        (4, fade(palette.SAND[1], 254)),
        (5, fade(palette.SAND[0], 253)),
        (6.4, fade(palette.SURF[2], 250)),
        (7.6, fade(palette.SURF[1], 190)),
        (10, fade(palette.SURF[0], 150)),
        (12, fade(palette.SURF[0], 70)),
    ]
    return next((color for limit, color in bands if distance(x, y) < limit), None)


def turf(distance: Distance, x: int, y: int) -> Optional[Color]:
    def covered(down: int) -> bool:
        return distance(x, y + down) + chance(x // 2, (y + down) % TILE // 2) * 1.6 < 5.6

    if not covered(0):
        return fade(palette.SHADOW, 50) if covered(-1) else None
    if not covered(1):
        return fade(palette.GRASS[0], 253)
    return fade(palette.GRASS[1], 254) if distance(x, y) > 3.8 else None


def ledge(colors: palette.Ramp, lit: bool) -> Brush:
    """A dark line, which casts a shadow; within it, a plateau has a bright rim."""

    def brush(distance: Distance, x: int, y: int) -> Optional[Color]:
        if distance(x, y) >= LEDGE:
            shaded = distance(x - 1, y - (1 if lit else 3)) < LEDGE
            return palette.SHADOW if shaded else None
        if distance(x, y) >= LEDGE - 1:
            return fade(colors[0], 250)
        if distance(x, y) >= LEDGE - 2.4:
            return fade(colors[-1 if lit else 1], 254)
        return None

    return brush


def pictures() -> dict[str, Picture]:
    textures = ground.pictures()
    return {
        "edges/sand": strip(textures["sand"], 3, surf),
        "edges/grass": strip(textures["grass"], 4, turf),
        "edges/rock": strip(textures["rock"], LEDGE, ledge(palette.ROCK, True)),
        "edges/cliff": strip(textures["cliff"], LEDGE, ledge(palette.ROCK, False)),
        "edges/crag": strip(textures["crag"], LEDGE, ledge(palette.CRAG, True)),
        "edges/crag-cliff": strip(textures["crag-cliff"], LEDGE, ledge(palette.CRAG, False)),
    }
