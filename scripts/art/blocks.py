"""Autotile blocks: one tile for each shape of a layout of tileloom-layouts(5)."""

from typing import Callable

from .picture import TILE, Picture

BLOB47 = """16 20 84 80 213  92 116  87 28 125 124 112
            17 21 85 81  29 127 253 113 31 119   - 245
             1  5 69 65  23 223 247 209 95 255 221 241
             0  4 68 64 117  71 197  93  7 199 215 193"""
SIDES16 = "16 20 84 80\n17 21 85 81\n1 5 69 65\n0 4 68 64"
NINE = "28 124 112\n31 255 241\n7 199 193"
A2 = "0 85\n28 112\n7 193"

BITS = {"N": 1, "NE": 2, "E": 4, "SE": 8, "S": 16, "SW": 32, "W": 64, "NW": 128}


def joins(shape: int, direction: str) -> bool:
    return bool(shape & BITS[direction])


def owns(shape: int, x: int, y: int) -> bool:
    """Whether a pixel, of this cell or of one beside it, is in a cell of the same terrain."""
    direction = "N" * (y < 0) + "S" * (y >= TILE) + "W" * (x < 0) + "E" * (x >= TILE)
    return not direction or joins(shape, direction)


def inset(inside: Callable[[int, int], bool], x: int, y: int, most: int) -> int:
    """How many pixels lie between this one and the outside, up to `most`."""
    for ring in range(1, most + 1):
        if not all(inside(x + dx, y + dy) for dx in (-ring, 0, ring) for dy in (-ring, 0, ring)):
            return ring - 1
    return most


def block(layout: str, draw: Callable[[int], Picture]) -> Picture:
    rows = [row.split() for row in layout.splitlines()]
    picture = Picture(TILE * len(rows[0]), TILE * len(rows))
    for y, row in enumerate(rows):
        for x, shape in enumerate(row):
            if shape != "-":
                picture.paste(x * TILE, y * TILE, draw(int(shape)))
    return picture
