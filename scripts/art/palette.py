"""Ramps of colour, each from dark to light. Shadows lean to blue and lights to yellow."""

from .picture import Color, rgb

Ramp = list[Color]


def ramp(colors: str) -> Ramp:
    return [rgb(color) for color in colors.split()]


def inks(colors: Ramp) -> dict[str, Color]:
    """Lets a stamp name a ramp's colours by their digits."""
    return {str(digit): color for digit, color in enumerate(colors)}


DEEP = ramp("235a9a 2663a4 2d70b0 4a90c8")
WATER = ramp("2f8cc0 3598c8 48aad2 8fd6e6")
SURF = ramp("62cdd6 a9e9e4 f2fcf6")
SAND = ramp("c9a56c e0c286 eed79c f8e8b8")
GRASS = ramp("3f8541 62a846 76b94c 8fca58 b4dc6e")
WOODS = ramp("2f6e40 438a43 4f9846 62a846")
DIRT = ramp("8a623f b08450 c49a60 d6b076")
ROCK = ramp("3a3648 57505f 756c76 91878a a59c98 c2b9ac")
CRAG = ramp("3c3c54 5d6078 80849a 9fa2b0 b4b6c0 d4d6da")
SNOW = ramp("8496c0 b3c6e2 d9e6f4 eef5fb ffffff")
OAK = ramp("173a33 23593a 33793d 529c40 80bf4c b4dc6e")
MAPLE = ramp("4a2530 8a3a2e bd562f e0802f f2ab43 fad66e")
BLOSSOM = ramp("55304f 94507a c9709a e898b4 f7c0ce ffe8e8")
PINE = ramp("12302f 1a4a40 24644a 378255 5aa562")
WOOD = ramp("3a2429 5e3b2e 87573a b07d4c d2a468")
PLASTER = ramp("b8a08a e2d0b0 f8eed6")
RED_ROOF = ramp("6e2a32 a63d38 cc5a40 e8845a")
BLUE_ROOF = ramp("2a3560 3a5088 5070aa 7a9ccc")
WHEAT = ramp("9a7038 c8983c e4bc4c f6dc78")
SHADOW = rgb("14203c", 72)
