"""Times the tools on generated inputs, in the working directory. See tileloom-bench(7).

Usage: bench.py [peers] [games] [automap] [packing] [features] [giant] [floors] [calls] [growth]
"""
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Callable

import inputs
from automap import automap
from features import features
from games import games
from packing import packing
from timing import (against_command, against_floor, against_peer, heading, megabytes, run, seconds)

MAGICK = subprocess.run([Path(__file__).parents[1] / "find-imagemagick"], capture_output=True,
                        text=True, check=False).stdout.strip()


def rasterize(name: str, map_path: str, tileset: str, scale: str = "1") -> None:
    run(f"tl-convert {map_path} -t {tileset} --flatten --encoding zlib --lossy -o peer.tmx")
    against_peer(name, f"tl-render {map_path} -t {tileset} --scale {scale} -o ours.png",
                 f"tmxrasterizer --scale {scale} peer.tmx peer.png", ("ours.png", "peer.png"))
    if scale == "1":
        run("picture same ours.png peer.png 1")


def bake_with_imagemagick(tiles: list[Path], masks: str) -> str:
    return "; ".join(f"{shlex.quote(MAGICK)} -size 512x32 tile:{tile} {masks} -alpha off "
                     f"-compose CopyOpacity -composite PNG32:magick-{tile.name}" for tile in tiles)


def paint(name: str, painting: str, rules: str) -> None:
    against_peer(name, f"tl-terrain {painting} {rules} --size 500x500 -o map.raw",
                 f"{shlex.quote(MAGICK)} {painting} -sample 500x500 -channel R -separate "
                 "-depth 8 gray:peer.raw")


def peers(tileset: str, world: str, giant: str) -> None:
    heading("Against a peer", "peer", "faster")
    corpus = os.environ.get("TILELOOM_CORPUS")
    if shutil.which("tmxrasterizer"):
        if corpus:
            real = f"{corpus}/lyphia/maps/lyphia.map", f"{corpus}/lyphia/layers"
            rasterize("World (Lyphia)", *real)
            rasterize("Thumbnail (Lyphia)", *real, "0.125")
        rasterize("World", world, tileset)
        busy = inputs.write_map("busy.tlm", inputs.landscape(256, 256, 12, 0.2))
        rasterize("Busy", busy, tileset)
        rasterize("Busy, white noise", inputs.write_map("noise.tlm", inputs.white_noise(256, 256)),
                  tileset)
        rasterize("Small", inputs.write_map("small.tlm", inputs.landscape(50, 50, 15)), tileset)
        rasterize("Thumbnail", world, tileset, "0.125")
    if MAGICK:
        many = inputs.tileset(Path("many"), 32, 24)
        run("tl-mask --size 32 -o masks.png")
        against_peer("Bake", f"tl-bake -t {many} --layout strip -o strips",
                     bake_with_imagemagick(sorted(Path("many").glob("[0-9]*.png")), "masks.png"))
        if corpus:
            paint("Paint (Lyphia)", f"{corpus}/lyphia/maps/lyphia-template.png",
                  f"-r {corpus}/lyphia/maps/lyphia.ini")
        paint("Paint", inputs.write_painting("painting.png", inputs.landscape(2000, 2000, 240)),
              f"-t {tileset}")
    against_peer("Cache", f"tl-cache {giant} -t {tileset} -o giant.tlc",
                 f"yardstick plain-cache {giant} {tileset}")


def giant_world(tileset: str, _world: str, giant: str) -> None:
    heading("2500x2500x3 cells", "other", "slower")
    small = inputs.write_map("hundred.tlm", inputs.landscape(100, 100, 30), 0.1)
    against_command("viewport, against 100x100",
                    f"tl-render {giant} -t {tileset} --region 1200,1200,25,19 -o view.png",
                    f"tl-render {small} -t {tileset} --region 40,40,25,19 -o view.png")
    maze = inputs.write_map("maze.tlm", inputs.corridor(2500), 1e-9)
    for name, command in (("overview", f"tl-render {giant} --fit 2000x2000 -o fit.png"),
                          ("validate", f"tl-validate {giant}"),
                          ("validate a corridor", f"tl-validate {maze}"),
                          ("whole picture", f"tl-render {giant} -o /dev/null"),
                          ("page", f"tl-render {giant} -o giant.html")):
        against_command(f"{name}, against sha256sum", f"{command} -t {tileset}",
                        f"sha256sum {giant}")
    print(f"  the page has {os.path.getsize('giant.html') / 1e6:.1f} MB")


def floors(tileset: str, world: str, giant: str) -> None:
    def render(name: str, map_path: str, tiles: str, options: str = "",
               level: str = "fast") -> None:
        against_floor(name, f"tl-render {map_path} -t {tiles} {options} -o out.png", map_path,
                      "out.png", level)

    heading("Against the floor", "floor", "slower")
    middle = inputs.write_map("middle.tlm", inputs.landscape(160, 120, 20), 0.1, 300)
    for side in (8, 16, 64):
        render(f"render, {side} px tiles", middle, inputs.tileset(Path(f"t{side}"), side))
    render("render, translucent ground", middle, inputs.tileset(Path("glass"), 32, alpha=200))
    render("render, variants", middle, inputs.tileset(Path("varied"), 32, variants=True))
    noise = inputs.write_map("noise.tlm", inputs.white_noise(160, 120))
    render("render, white noise", noise, tileset)
    render("render, small", middle, tileset, "--compress small", "small")
    for scale in ("0.3", "0.5", "1.5"):
        render(f"render, scale {scale}", middle, tileset, f"--scale {scale}")
    for overlay in ("grid", "codes", "collision", "heights", "objects", "labels"):
        render(f"render, {overlay}", middle, tileset, f"--show {overlay}")
    against_floor("render, piped", f"cat {middle} | tl-render -t {tileset} -o out.png", middle,
                  "out.png")
    against_floor("page", f"tl-render {world} -t {tileset} -o out.html", world, "out.html")
    against_floor("pyramid", f"tl-render {middle} -t {tileset} --tiles zxy", middle, "zxy/*/*/*")
    against_floor("bake", f"tl-bake -t {tileset} -o baked", "t32/*", "baked/*", "portable")
    against_floor("mask", "tl-mask --size 64 --style rough -o masks.png", tileset, "masks.png",
                  "portable")
    painting = inputs.write_painting("painting.png", inputs.landscape(2000, 2000, 240))
    against_floor("paint", f"tl-terrain {painting} -t {tileset} -o out.tlm", painting, "out.tlm")
    for label, source in (("500", world), ("2500", giant)):
        against_floor(f"cache, {label}", f"tl-cache {source} -t {tileset} -o out.tlc", source,
                      "out.tlc")
        size = f"--size {label}x{label}"
        for kind in "tlm json csv raw map txt tmx tmj h tscn".split():
            baked = "--use-tileset baked" * (kind in ("tmx", "tmj", "tscn"))
            against_floor(f"write .{kind}, {label}",
                          f"tl-convert {source} -t {tileset} --lossy {baked} -o out.{kind}",
                          source, f"out.{kind}")
            if kind not in ("h", "tscn"):
                against_floor(f"read .{kind}, {label}", f"tl-convert out.{kind} -o back.tlm "
                              + size * (kind == "raw"), f"out.{kind}", "back.tlm")


def calls(tileset: str, world: str, giant: str) -> None:
    for label, source in (("500x500x3", world), ("2500x2500x3", giant)):
        print(f"\nLibrary calls, {label}\n" + run(f"yardstick calls {source} {tileset}"), end="")


def growth(_tileset: str, _world: str, _giant: str) -> None:
    print("\nTen times the job: time and memory, as multiples")
    tileset = inputs.tileset(Path("t255"), 8, 255)
    jobs = ("tl-terrain painting.png -o out.tlm", "tl-cache in.tlm -o out.tlc",
            "tl-validate in.tlm", "tl-render in.tlm --show objects -o out.png",
            "tl-convert in.tlm -o out.json")
    print(" " * 16 + "".join(f"{job.split()[0]:>14}" for job in jobs))
    shapes: dict[str, Callable[[int], inputs.Array]] = {
        "landscape": lambda times: inputs.landscape(500, 200 * times),
        "white noise": lambda times: inputs.white_noise(500, 200 * times),
        "255 terrains": lambda times: inputs.white_noise(500, 200 * times, 255),
        "objects": lambda times: inputs.landscape(500, 500),
        "one row": lambda times: inputs.landscape(6000 * times, 1),
        "one column": lambda times: inputs.landscape(1, 6000 * times)}
    for name, shape in shapes.items():
        costs = []
        for times in (1, 10):
            ground = shape(times)
            inputs.write_map("in.tlm", ground, 0.1, 10000 * times * (name == "objects"))
            inputs.write_painting("painting.png", (ground - 1) % 6 + 1)
            costs.append([(seconds(f"{job} -t {tileset}"), megabytes(f"{job} -t {tileset}"))
                          for job in jobs])
        print(f"  {name:<14}" + "".join(f"{large[0] / small[0]:8.1f} {large[1] / small[1]:5.1f}"
                                        for small, large in zip(*costs)), flush=True)


def main() -> None:
    parts: dict[str, Callable[[str, str, str], None]] = {
        "peers": peers, "games": lambda *_: games(), "automap": lambda *_: automap(),
        "packing": lambda *_: packing(), "features": features, "giant": giant_world,
        "floors": floors, "calls": calls, "growth": growth}
    if not set(sys.argv[1:]) <= set(parts):
        sys.exit(__doc__)
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    os.environ.pop("MAKEFLAGS", None)
    tileset = inputs.tileset(Path("t32"), 32)
    world = inputs.write_map("world.tlm", inputs.landscape(500, 500, 120), 0.1)
    giant = inputs.write_map("giant.tlm", inputs.landscape(2500, 2500, 120), 0.1)
    for name in sys.argv[1:] or parts:
        parts[name](tileset, world, giant)


if __name__ == "__main__":
    main()
