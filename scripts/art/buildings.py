"""What the islanders have built."""

from . import blocks, palette
from .palette import WOOD, Ramp
from .picture import TILE, Picture, chance, rgb

INKS = palette.inks(WOOD) | {
    "g": palette.WATER[3],
    "G": palette.DEEP[2],
    "y": palette.WHEAT[3],
    "r": palette.RED_ROOF[2],
    "R": palette.RED_ROOF[1],
    "w": palette.PLASTER[2],
    "W": palette.PLASTER[1],
    "s": palette.ROCK[4],
    "S": palette.ROCK[2],
}
DOOR = ".11111. 1323231 1323231 1323231 13232y1 1323231 1323231 1222221 sssssss"


def house(roof: Ramp) -> Picture:
    picture = Picture(3 * TILE, 3 * TILE)
    picture.box(9, 26, 38, 21, palette.SHADOW)
    picture.box(6, 28, 35, 16, palette.PLASTER[2])
    picture.box(6, 28, 35, 3, palette.PLASTER[0])
    for x in (6, 17, 29, 40):
        picture.box(x, 28, 1, 14, WOOD[2])
    picture.stamp(6, 42, "ssSsssS" * 5 + " " + "S" * 35, INKS)
    picture.stamp(20, 35, DOOR, INKS)
    for x in (8, 31):
        picture.stamp(x + 1, 33, "111111 1gg1G1 1gG1G1 111111 1GG1G1 333333", INKS)
    for row in range(19):
        inset = (18 - row) // 4
        for x in range(3 + inset, 44 - inset):
            shingle = x + row // 3 * 2
            shade = 3 if chance(shingle // 4, row // 3) < 0.2 else 2
            if row % 3 == 2 or (shingle % 4 == 0 and row % 3):
                shade = 1
            if row == 0 or x == 3 + inset:
                shade = 3
            if row == 18 or x == 43 - inset:
                shade = 0
            picture.put(x, 10 + row, roof[shade])
    picture.stamp(31, 6, "sssss s000S sssSS .ssS. .sSS. .ssS. .SSS. .000.", INKS)
    picture.outline(WOOD[0])
    return picture


def lighthouse() -> Picture:
    picture = Picture(TILE, 3 * TILE)
    picture.oval(9, 44, 7, 3, palette.SHADOW)
    for y in range(16, 45):
        half = 4 + (y - 16) // 11
        light, dark = ("r", "R") if (y - 16) // 6 % 2 else ("w", "W")
        picture.stamp(8 - half, y, light * (half + 1) + dark * (half - 1), INKS)
    lamp = """.....rR..... ....rrRR.... ...rrrrRR... ..rrrrrRRR.. ...1yyyy1... ...1ywwy1...
              ...1ywwy1... ...1yyyy1... ssssssssSSSS .SSSSSSSSSS."""
    picture.stamp(2, 6, lamp, INKS)
    picture.stamp(7, 24, "00 00 00", INKS)
    picture.stamp(6, 39, ".11. 1221 1221 1221 1221 1221", INKS)
    picture.outline(WOOD[0])
    return picture


def boat() -> Picture:
    picture = Picture(2 * TILE, 2 * TILE)
    picture.oval(16, 27, 15, 3, rgb("a9e9e4", 110))
    for row in range(16):
        cloth = "r" if row in (9, 10) else "w"
        picture.stamp(16, 4 + row, cloth * (1 + row * 2 // 3) + "W", INKS)
        picture.stamp(14 - row // 2, 5 + row, "W" * (row // 2) if row < 15 else "", INKS)
    picture.box(15, 2, 1, 20, WOOD[2])
    picture.stamp(16, 1, "rrrr rr", INKS)
    for row, shade in enumerate("43232"):
        picture.stamp(4 + row, 22 + row, shade * (25 - row * 2), INKS)
    picture.outline(WOOD[0])
    return picture


def pier() -> Picture:
    picture = Picture(TILE, TILE)
    picture.box(2, 0, 14, TILE, palette.SHADOW)
    for y in range(0, TILE, 4):
        picture.stamp(1, y, "0444444444440 0323333333230 0333333333330 0111111111110", INKS)
    for x in (0, 12):
        picture.stamp(x, 10, "000 040 020 010 000", INKS)
    return picture


def bridge() -> Picture:
    """Planks for walking east and west, between two rails."""
    picture = Picture(TILE, TILE)
    picture.box(0, 14, TILE, 2, palette.SHADOW)
    for x in range(0, TILE, 4):
        picture.stamp(x, 3, "4331 " * 4 + "4321 " + "4331 " * 5, INKS)
    for y in (1, 11):
        picture.stamp(0, y, " ".join(ink * TILE for ink in "0420"), INKS)
        picture.stamp(6, y - 1, "0000 0440 0330 0220 0110", INKS)
    return picture


def fence(shape: int) -> Picture:
    """A post, with two rails to each side that joins."""
    picture = Picture(TILE, TILE)
    picture.oval(9, 13.5, 3.5, 1.6, palette.SHADOW)
    for side, left in (("W", 0), ("E", 8)):
        if blocks.joins(shape, side):
            picture.box(left, 13, 8, 1, palette.SHADOW)
            for top in (4, 8):
                picture.stamp(left, top, "44444444 33233333 00000000", INKS)
    if blocks.joins(shape, "N"):
        picture.stamp(6, 0, "0430 " * 3, INKS)
    picture.stamp(5, 1, ".0000. 044430 044330 " + "033220 " * 8 + "022110 .0000.", INKS)
    if blocks.joins(shape, "S"):
        picture.stamp(6, 7, "0430 " * 9, INKS)
    return picture


def pictures() -> dict[str, Picture]:
    return {
        "objects/house": house(palette.RED_ROOF),
        "objects/house-blue": house(palette.BLUE_ROOF),
        "objects/lighthouse": lighthouse(),
        "objects/boat": boat(),
        "objects/pier": pier(),
        "objects/bridge": bridge(),
        "objects/fence": blocks.block(blocks.SIDES16, fence),
    }
