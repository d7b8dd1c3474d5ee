"""Seeded tilesets, paintings and maps for the benchmark."""
import json
import struct
import subprocess
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
COLORS = [(40, 80, 170), (215, 195, 130), (80, 160, 70), (40, 110, 60), (130, 125, 120),
          (235, 240, 245)]


def write_png(path: Path, pixels: Array) -> None:
    def chunk(kind: bytes, data: bytes) -> bytes:
        body = kind + data
        return struct.pack(">I", len(data)) + body + struct.pack(">I", zlib.crc32(body))

    height, width, _ = pixels.shape
    rows = pixels.astype(np.uint8).reshape(height, -1)
    filtered = np.insert(np.diff(rows, axis=0, prepend=rows[:1] * 0), 0, 2, axis=1)
    path.write_bytes(b"\x89PNG\r\n\x1a\n"
                     + chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0))
                     + chunk(b"IDAT", zlib.compress(filtered.tobytes())) + chunk(b"IEND", b""))


def texture(seed: int, side: int, color: tuple[int, int, int], alpha: int = 255) -> Array:
    shade = np.random.default_rng(seed).integers(-3, 4, (side, side, 1)) * 5
    rgb = np.clip(np.array(color) + shade, 0, 255)
    return np.dstack([rgb, np.full((side, side), alpha)])


def tileset(folder: Path, side: int, terrains: int = 6, alpha: int = 255,
            variants: bool = False) -> str:
    """Ground codes 1 to `terrains`, a bush on layer 2 and a blocking rock on layer 3."""
    folder.mkdir(exist_ok=True)
    lines = ["[TileMap]", f"TileWidth = {side}", f"TileHeight = {side}"]
    for code in range(1, terrains + 1):
        color = COLORS[(code - 1) % len(COLORS)]
        write_png(folder / f"{code}.png", texture(code, side, color, alpha))
        lines += [f"[Tile t{code}]", f"Code = {code}", f"Image = {code}.png"]
        lines += ["Walk = none"] * (code == 1)
        if variants:
            write_png(folder / f"{code}b.png", texture(code + 500, side, color, alpha))
            lines.append(f"Variant = {code}b.png 20%")
    y, x = np.ogrid[:side, :side]
    disc = (x - side / 2) ** 2 + (y - side / 2) ** 2 < side * side / 7
    for layer, name in ((2, "bush"), (3, "rock")):
        write_png(folder / f"{name}.png", texture(layer, side, COLORS[layer + 1]) * disc[..., None])
        lines += [f"[Tile {name}]", f"Layer = {layer}", "Code = 1", f"Image = {name}.png"]
    lines += ["Walk = none", "[AutoTerrain]"]
    lines += ["RGB %02x%02x%02x = " % color + f"t{i + 1}" for i, color in enumerate(COLORS)]
    (folder / "tileset.ini").write_text("\n".join(lines) + "\nTolerance = 255\n")
    return str(folder / "tileset.ini")


def smooth_noise(seed: int, width: int, height: int, grain: float) -> Array:
    """Values from 0 to 1 that change over about `grain` cells."""
    knots = np.random.default_rng(seed).random((int(height / grain) + 2, int(width / grain) + 2))
    y, x = np.arange(height) / grain, np.arange(width) / grain
    rows = knots[y.astype(int)] * (1 - y % 1)[:, None] + knots[y.astype(int) + 1] * (y % 1)[:, None]
    noise: Array = rows[:, x.astype(int)] * (1 - x % 1) + rows[:, x.astype(int) + 1] * (x % 1)
    return noise


def landscape(width: int, height: int, grain: float = 60, sea: float = 0.45) -> Array:
    """Six terrains that rise from a sea which covers the share `sea`."""
    rise = sum(smooth_noise(octave, width, height, max(grain / 3**octave, 1)) / 3**octave
               for octave in range(3))
    levels = np.quantile(rise, np.linspace(sea, 1, 6)[:5])
    ground: Array = np.digitize(rise, levels) + 1
    return ground


def white_noise(width: int, height: int, terrains: int = 6) -> Array:
    return np.random.default_rng(7).integers(1, terrains + 1, (height, width))


def corridor(side: int) -> Array:
    """One path that winds over the whole map."""
    ground = np.full((side, side), 3)
    ground[1::2] = 1
    ground[1::4, -1] = ground[3::4, 0] = 3
    return ground


def write_map(path: str, ground: Array, scatter: float = 0.0, objects: int = 0) -> str:
    """A .tlm with a start, `objects` named items and, with `scatter`, two more layers."""
    rng = np.random.default_rng(11)
    layers = [ground]
    if scatter:
        layers += [(rng.random(ground.shape) < scatter) & (ground == code) for code in (4, 5)]
    land = np.argwhere(ground == 3)
    spots = [land[0]] + list(land[rng.integers(0, len(land), objects)])
    text = json.dumps({
        "width": ground.shape[1], "height": ground.shape[0],
        "layers": [{"rows": layer.astype(int).tolist()} for layer in layers],
        "objects": [{"kind": "item" if i else "start", "name": f"item {i}" if i else "",
                     "x": int(x), "y": int(y)} for i, (y, x) in enumerate(spots)]})
    subprocess.run(["tl-convert", "--from", "json", "-o", path], input=text.encode(), check=True)
    return path


def write_painting(path: str, ground: Array) -> str:
    write_png(Path(path), np.array([(*color, 255) for color in COLORS], np.uint8)[ground - 1])
    return path
