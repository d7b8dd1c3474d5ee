"""A grassy hill, and the stairs that lead up it."""

from . import blocks, palette
from .picture import TILE, Picture, chance

FACE = 9  # rows of earth that show on the south side


def hill(shape: int) -> Picture:
    def body(x: int, y: int) -> bool:
        """All of the hill, with its outer corners rounded."""
        return all(blocks.owns(shape, x + dx, y + dy)
                   for dx, dy in ((0, 0), (0, 1), (-1, 0), (1, 0), (0, -1))) and not any(
            not blocks.owns(shape, x + dx, y) and not blocks.owns(shape, x, y + dy)
            for dx in (-3, 3) for dy in (-3, 3))

    def top(x: int, y: int) -> bool:
        return body(x, y) and body(x, y + FACE)

    picture = Picture(TILE, TILE)
    for x, y in picture.points():
        if top(x, y):
            rim = blocks.inset(top, x, y, 2)
            tuft = chance(x // 2, y, 31) < 0.07
            picture.put(x, y, palette.GRASS[(0, 4, 2 if tuft else 3)[rim]])
        elif body(x, y):
            edge = not (body(x - 1, y) and body(x + 1, y) and body(x, y + 1))
            shaded = top(x, y - 1) or chance(x, y // 3, 32) < 0.25
            picture.put(x, y, palette.WOOD[1] if edge else palette.DIRT[0 if shaded else 1])
        elif body(x - 1, y - 1):
            picture.put(x, y, palette.SHADOW)
    return picture


def stairs() -> Picture:
    picture = Picture(TILE, TILE)
    step = "145555555541 134444444431 121111111121 "
    picture.stamp(2, 4, step * 4, palette.inks(palette.ROCK))
    return picture


def pictures() -> dict[str, Picture]:
    return {"hill": blocks.block(blocks.BLOB47, hill), "objects/stairs": stairs()}
