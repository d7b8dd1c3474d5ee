"""The sketch of the dungeon, one pixel to a cell, and the light that its fires give."""

import math

from .picture import Picture, sketch

COLORS = {
    "#": "1f1f2f",  # wall
    ".": "8f8f8f",  # floor
    ",": "7f6f5f",  # littered floor
    ":": "4f8f4f",  # moss
    "~": "2f7fbf",  # water
    "^": "ff5f1f",  # lava
    "=": "af7f4f",  # bridge
    "c": "af2f3f",  # carpet
    "!": "ffbf3f",  # torch
    "b": "7f1f5f",  # banner
    "I": "dfdfdf",  # pillar
    "o": "5f3f2f",  # stores
    "g": "bf9f1f",  # gold
    "S": "00ffff",  # the start
    "K": "ffff00",  # the chest with the key
    "C": "ff00ff",  # the chest with the crown
    "M": "ff0000",  # a monster
    ">": "ffffff",  # the stairs down
}

SKETCH = """
########################################
########################################
##!###!#######b#!#b##b#!#b#######!##!###
#oo...oo#####.....gCgg.....####^^^..^^^#
#o,,..,o#####.I....cc....I.####^^^.>^^^#
#,,,,,,,##!##......cc......#!##^^^..^^^#
#o,,M,,,......I....cc....I.....^^....^^#
#oo,,,,o#####......cc......###.......^^#
####.########.I....cc....I.###...M..^^^#
####.########......cc......###^^...^^^^#
####,##############cc#########^^^..^^^^#
####.###########!##cc##!#########..#####
##!#.#!########....cc....########,.#####
#::......######.I..cc..I.########..#####
#:::.....##!###....cc....###!##!#..#!###
#::~~~~~.......,...cc...,.......,,..,,,#
#::~~~~~..#####.I..cc..I.#####,,,,,,M,,#
#K.=====..#####....cc....#####,,I,,,I,,#
#::~~~~~.:#########..#########,,,,,,,,o#
#::~~~~~::#######!#..#!#######oo,,,,ooo#
#:::~~~:::######........################
##:::::::#######o..S...o################
################oo....oo################
########################################
"""

# The smaller one that the guide starts from.
FIRST_SKETCH = """
########################
########################
###......#####..~~~..###
##........###...~~~...##
##..S...........~~~...##
##..............===...##
##........###...~~~...##
###......####...~~~.K.##
#####..#######..~~~...##
####....#######.~~~..###
####....################
########################
"""

GLOOM = (104, 108, 160)
GLOW = (255, 226, 178)
# For each source of light: its strength, and how many cells it reaches.
FIRES = {"!": (2.6, 7.0), "^": (0.7, 4.5), "~": (0.15, 3.5), "C": (1.5, 5.0)}


def light() -> Picture:
    rows = SKETCH.split()
    picture = Picture(len(rows[0]), len(rows))
    fires = [(x, y) for x, y in picture.points() if rows[y][x] in FIRES]
    for x, y in picture.points():
        total = 0.0
        for fire_x, fire_y in fires:
            strength, reach = FIRES[rows[fire_y][fire_x]]
            behind = rows[fire_y][fire_x] == "!" and y < fire_y  # a torch hangs on a wall
            away = math.hypot(x - fire_x, (y - fire_y) * (2 if behind else 1))
            total += strength * max(1 - away / reach, 0) ** 2
        red, green, blue = (round(lit + (dark - lit) * math.exp(-total))
                            for dark, lit in zip(GLOOM, GLOW))
        picture.put(x, y, (red, green, blue, 255))
    return picture


def pictures() -> dict[str, Picture]:
    return {"painting": sketch(SKETCH, COLORS), "light": light(),
            "sketch": sketch(FIRST_SKETCH, COLORS)}
