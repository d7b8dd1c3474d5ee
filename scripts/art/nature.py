"""Plants and stones, lit from the top left."""

import math

from . import palette
from .palette import Ramp
from .picture import TILE, Picture, chance, rgb


def foliage(picture: Picture, x: float, y: float, radius: float, colors: Ramp, seed: int) -> None:
    """A ball of leaf clumps, the lower ones drawn first so that each casts a shade on the next."""
    size = max(radius * 0.4, 2.6)
    count = int(radius * 1.9)
    clumps = []
    for i in range(count):
        angle = i * 2.4 + seed
        away = (radius - size) * math.sqrt((i + 0.5) / count) * 1.08
        clumps.append((y + math.sin(angle) * away * 0.9, x + math.cos(angle) * away))
    picture.oval(x, y, radius - 2, radius - 2, colors[1])
    for cy, cx in sorted(clumps, reverse=True):
        for px, py in picture.points():
            dx, dy = (px + 0.5 - cx) / size, (py + 0.5 - cy) / size
            if math.hypot(dx, dy) > 0.85 + chance(px, py, seed) * 0.3:
                continue
            light = 3.2 - ((px - x) * 0.8 + (py - y) * 1.4) / radius - dx * 0.4 - dy * 1.0
            light += (chance(px // 2, py, seed, 1) - 0.5) * 0.8
            picture.put(px, py, colors[min(max(int(light), 1), 5)])


def tree(colors: Ramp, seed: int, x: int, foot: int, radius: int) -> Picture:
    picture = Picture(2 * TILE, 2 * TILE)
    picture.oval(x + 2, foot - 2, radius - 1, 4, palette.SHADOW)
    trunk = ".2110. .2210. .3210. .3210. .3210. 322110 2.21.0"
    picture.stamp(x - 3, foot - 8, trunk, palette.inks(palette.WOOD))
    foliage(picture, x, foot - 5 - radius * 0.95, radius, colors, seed)
    picture.outline(colors[0])
    return picture


def ivy() -> Picture:
    picture = Picture(TILE, TILE)
    for x, length in ((3, 2), (7, 3), (11, 1)):
        for leaf in range(length):
            picture.stamp(x - leaf % 2, 3 * leaf + 7, "44. 343 .21", palette.inks(palette.OAK))
    return picture


def pine(top: int, foot: int, snowy: bool = False, lean: int = 0) -> Picture:
    """One that stands `lean` pixels off the middle is as much narrower, and lighter."""
    picture = Picture(TILE, 2 * TILE)
    picture.oval(9 + lean, foot - 1, 6.5 - abs(lean), 2.6, palette.SHADOW)
    picture.stamp(7 + lean, foot - 5, "10 10 21 21", palette.inks(palette.WOOD))
    tiers = (foot - top - 7) // 5 + 1
    for tier in reversed(range(tiers)):
        widest = 3.4 + (3.6 - abs(lean)) * tier / (tiers - 1)
        for row in range(8):
            half = widest * (row + 1.6) / 8.6
            for x in range(TILE):
                side = (x + 0.5 - 8 - lean) / half
                if abs(side) > 1 or (row == 7 and (x + tier) % 3 == 0):
                    continue
                light = 2.7 + 0.3 * abs(lean) - side * 1.3 + (chance(x, row, tier) - 0.5) * 0.9
                light -= 1.6 if tier and row < 5 else 0
                color = palette.PINE[min(max(int(light), 1), 4)]
                if snowy and row < 7 and light > 1.9:
                    color = palette.SNOW[3 if side < 0.1 else 1]
                picture.put(x, top + tier * 5 + row - 1 - tier // 2, color)
    picture.outline(palette.PINE[0])
    return picture


def palm() -> Picture:
    picture = Picture(2 * TILE, 2 * TILE)
    picture.oval(14, 28, 8, 2.5, palette.SHADOW)
    for y in range(11, 29):
        x = 9 + round((28 - y) ** 2 / 50)
        picture.stamp(x, y, "432" if y % 3 else "321", palette.inks(palette.WOOD))
    for across, rise in ((-8, 7), (7, 7.5), (-12, 3), (12, 3), (-8, -1.5), (8, -1.5)):
        for step in range(21):
            along = step / 20
            x = round(16 + across * along)
            y = round(10 - rise * along * 1.9 + 7 * along * along)
            leaf = "5 4 3 2" if x % 2 and 0.25 < along < 0.9 else "4 3"
            picture.stamp(x, y, leaf, palette.inks(palette.OAK))
    picture.stamp(14, 11, "21.21 11.11", palette.inks(palette.WOOD))
    picture.outline(palette.OAK[0])
    return picture


def bush(berries: bool) -> Picture:
    picture = Picture(TILE, TILE)
    picture.oval(9, 12.5, 6.5, 2.6, palette.SHADOW)
    foliage(picture, 8, 8.5, 5.6, palette.OAK, 3 + berries)
    picture.outline(palette.OAK[0])
    if berries:
        picture.stamp(5, 6, "...r.. r..... .....r ..r...", {"r": rgb("f2584e")})
    return picture


def stone(x: int, y: int, rows: str) -> Picture:
    picture = Picture(TILE, TILE)
    width, height = len(rows.split()[0]), len(rows.split())
    picture.oval(x + width / 2 + 1, y + height, width / 2 + 1.5, 2.2, palette.SHADOW)
    picture.stamp(x, y, rows, palette.inks(palette.ROCK))
    picture.outline(palette.ROCK[0])
    return picture


def flowers(petal: str, seed: int) -> Picture:
    picture = Picture(TILE, TILE)
    colors = {"p": rgb(petal), "h": palette.WHEAT[2], "g": palette.GRASS[0]}
    for i, (x, y) in enumerate(((0, 1), (8, 3), (3, 9))):
        x, y = x + int(chance(seed, i) * 5), y + int(chance(i, seed, 1) * 4)
        picture.stamp(x, y, ".p. php gpg .g.", colors)
    return picture


def lilies() -> Picture:
    picture = Picture(TILE, TILE)
    colors = palette.inks(palette.OAK) | {"p": palette.BLOSSOM[3], "P": palette.BLOSSOM[5]}
    picture.stamp(3, 4, ".4444. 445443 44.433 .3.22.", colors)
    picture.stamp(8, 10, ".444. 4443. .322.", colors)
    picture.stamp(5, 2, ".P. pPp .p.", colors)
    return picture


def pictures() -> dict[str, Picture]:
    boulder = """...5554.... .55555443.. .555444432. 55444443322 54443333221 43433332221
                 33332322211 .222221111."""
    return {
        "objects/tree": tree(palette.OAK, 1, 16, 29, 13),
        "objects/tree-young": tree(palette.OAK, 2, 14, 26, 10),
        "objects/tree-maple": tree(palette.MAPLE, 4, 17, 29, 12),
        "objects/tree-blossom": tree(palette.BLOSSOM, 5, 16, 28, 11),
        "objects/pine": pine(2, 29),
        "objects/pine-young": pine(6, 25),
        "objects/pine-left": pine(7, 29, lean=-2),
        "objects/pine-right": pine(9, 27, lean=2),
        "objects/pine-snowy": pine(5, 27, snowy=True),
        "objects/palm": palm(),
        "objects/bush": bush(False),
        "objects/bush-berries": bush(True),
        "objects/boulder": stone(2, 4, boulder),
        "objects/boulder-small": stone(5, 6, ".554.. 554432 443321 .2211."),
        "objects/ivy": ivy(),
        "objects/lilies": lilies(),
        "objects/flowers": flowers("ffffff", 1),
        "objects/flowers-pink": flowers("f7a0be", 2),
        "objects/flowers-yellow": flowers("fae67a", 3),
    }
