"""RGBA pictures to draw on, and repeatable chance."""

import struct
import zlib
from pathlib import Path
from typing import Iterator, Mapping

TILE = 16

Color = tuple[int, int, int, int]


def rgb(text: str, alpha: int = 255) -> Color:
    red, green, blue = bytes.fromhex(text)
    return red, green, blue, alpha


def fade(color: Color, alpha: int) -> Color:
    return color[0], color[1], color[2], alpha


def chance(*keys: int) -> float:
    """A number from 0 up to 1 that depends on the keys alone."""
    state = 0
    for key in keys:
        state = (state + key + 0x9E3779B9) & 0xFFFFFFFF
        state = (state ^ state >> 16) * 0x85EBCA6B & 0xFFFFFFFF
        state = (state ^ state >> 13) * 0xC2B2AE35 & 0xFFFFFFFF
    return state / 2**32


class Picture:
    def __init__(self, width: int, height: int, color: Color = (0, 0, 0, 0)) -> None:
        self.width = width
        self.height = height
        self.pixels = [color] * (width * height)

    def points(self) -> Iterator[tuple[int, int]]:
        return ((x, y) for y in range(self.height) for x in range(self.width))

    def holds(self, x: int, y: int) -> bool:
        return 0 <= x < self.width and 0 <= y < self.height

    def get(self, x: int, y: int) -> Color:
        return self.pixels[y * self.width + x] if self.holds(x, y) else (0, 0, 0, 0)

    def put(self, x: int, y: int, color: Color) -> None:
        if self.holds(x, y):
            self.pixels[y * self.width + x] = color

    def tinge(self, x: int, y: int, color: Color, alpha: int) -> None:
        """Mixes a colour into an opaque pixel."""
        mixed = [(new * alpha + old * (255 - alpha)) // 255
                 for new, old in zip(color, self.get(x, y))]
        self.put(x, y, (mixed[0], mixed[1], mixed[2], 255))

    def paste(self, left: int, top: int, other: "Picture") -> None:
        for x, y in other.points():
            self.put(left + x, top + y, other.get(x, y))

    def box(self, left: int, top: int, width: int, height: int, color: Color) -> None:
        for y in range(top, top + height):
            for x in range(left, left + width):
                self.put(x, y, color)

    def oval(self, x: float, y: float, across: float, down: float, color: Color) -> None:
        for px, py in self.points():
            if ((px + 0.5 - x) / across) ** 2 + ((py + 0.5 - y) / down) ** 2 <= 1:
                self.put(px, py, color)

    def stamp(self, left: int, top: int, rows: str, inks: Mapping[str, Color]) -> None:
        """Draws rows of letters, separated by blanks. A dot leaves its pixel alone."""
        for y, row in enumerate(rows.split()):
            for x, letter in enumerate(row):
                if letter != ".":
                    self.put(left + x, top + y, inks[letter])

    def outline(self, color: Color) -> None:
        """Surrounds all that is opaque."""
        solid = {(x, y) for x, y in self.points() if self.get(x, y)[3] == 255}
        for x, y in solid:
            for beside in ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)):
                if beside not in solid:
                    self.put(*beside, color)

    def save(self, path: Path) -> None:
        def chunk(kind: bytes, body: bytes) -> bytes:
            checksum = zlib.crc32(kind + body)
            return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", checksum)

        rows = b"".join(
            b"\0" + b"".join(bytes(self.get(x, y)) for x in range(self.width))
            for y in range(self.height)
        )
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(
            b"\x89PNG\r\n\x1a\n"
            + chunk(b"IHDR", struct.pack(">IIBBBBB", self.width, self.height, 8, 6, 0, 0, 0))
            + chunk(b"IDAT", zlib.compress(rows, 9))
            + chunk(b"IEND", b"")
        )


def side_by_side(pictures: list[Picture]) -> Picture:
    width, height = pictures[0].width, pictures[0].height
    strip = Picture(width * len(pictures), height)
    for index, picture in enumerate(pictures):
        strip.paste(index * width, 0, picture)
    return strip


def sketch(rows: str, colors: Mapping[str, str]) -> Picture:
    """One pixel for each letter of the rows."""
    lines = rows.split()
    picture = Picture(len(lines[0]), len(lines))
    for x, y in picture.points():
        picture.put(x, y, rgb(colors[lines[y][x]]))
    return picture
