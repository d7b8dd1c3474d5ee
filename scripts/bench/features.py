"""Light, motion, drawn edges and other features, each beside the plainer job that it adds to."""
from pathlib import Path

import numpy as np

import inputs
from timing import against_command, against_floor, heading, run


def moving_sea(folder: Path, frames: int) -> str:
    """A tileset whose lowest terrain has glints that move."""
    path = Path(inputs.tileset(folder, 32))
    water = inputs.texture(1, 32, inputs.COLORS[0])
    glints = np.random.default_rng(3).random((32, 32, 1)) < 0.04
    inputs.write_png(folder / "sea.png", np.hstack(
        [np.where(np.roll(glints, 4 * frame, axis=1), 255, water) for frame in range(frames)]))
    path.write_text(path.read_text().replace(
        "Image = 1.png", f"Image = sea.png @0,0\nAnimation = {frames} 125"))
    return str(path)


def drawn_edges(folder: Path, masked: str) -> str:
    """The same terrains, with each one's border to the next as a drawn block."""
    path = Path(inputs.tileset(folder, 32))
    text = path.read_text()
    for code in range(1, 6):
        run(f"tl-bake -t {masked} --pair t{code},t{code + 1} --layout blob47 "
            f"-o {folder}/edge{code}.png")
        text = text.replace(f"Image = {code}.png", f"Image = {code}.png\n"
                            f"Autotile = edge{code}.png @0,0 blob47 against t{code + 1}")
    path.write_text(text)
    return str(path)


def rules(path: str, count: int) -> str:
    colors = np.random.default_rng(5).choice(1 << 24, count, replace=False)
    Path(path).write_text("[AutoTerrain]\nTolerance = 255\n" + "".join(
        f"RGB {color:06x} = {i % 6 + 1}\n" for i, color in enumerate(colors)))
    return path


def soft_colors(side: int, grain: float) -> inputs.Array:
    channels = [inputs.smooth_noise(seed, side, side, grain) * 255 for seed in range(3)]
    return np.dstack([*channels, np.full((side, side), 255)])


def features(tileset: str, world: str, giant: str) -> None:
    heading("Against the plainer job", "plain", "slower")
    still = f"tl-render {world} -t {tileset} -o still.png"
    sea = moving_sea(Path("sea"), 8)
    small = inputs.write_map("small.tlm", inputs.landscape(50, 50, 15))
    for name, source in (("Small", small), ("World", world)):
        against_command(f"8 frames of {name}", f"tl-render {source} -t {sea} --animate -o loop.png",
                        f"tl-render {source} -t {sea} -o still.png")
    edges = drawn_edges(Path("edges"), tileset)
    against_command("World with drawn edges", f"tl-render {world} -t {edges} -o out.png", still)
    for side, source in ((500, world), (2500, giant)):
        against_command(f"their cache, {side}", f"tl-cache {source} -t {edges} -o out.tlc",
                        f"tl-cache {source} -t {tileset} -o out.tlc")
    against_command("World at 0.93", f"tl-render {world} -t {tileset} --scale 0.93 -o out.png",
                    still)
    against_command("World's edit file",
                    f"tl-convert {world} -t {tileset} --edit-file -o edits.tmx", still)
    noise = inputs.write_map("noise.tlm", inputs.white_noise(500, 500))
    thumbnail = f"-t {tileset} --scale 0.125 -o out.png"
    against_command("thumbnail of white noise", f"tl-render {noise} {thumbnail}",
                    f"tl-render {world} {thumbnail}")
    inputs.write_png(Path("soft.png"), soft_colors(2000, 200))
    against_command("4096 rules, against 20",
                    f"tl-terrain soft.png -r {rules('many.ini', 4096)} --cell 4 -o out.tlm",
                    f"tl-terrain soft.png -r {rules('few.ini', 20)} --cell 4 -o out.tlm")

    heading("Against the floor", "floor", "slower")
    painting = inputs.write_painting("small.png", inputs.landscape(500, 500, 120))
    inputs.write_png(Path("light.png"), soft_colors(500, 60))
    run(f"tl-terrain {painting} -t {tileset} --tint light.png -o lit.tlm")
    against_floor("World, tinted", f"tl-render lit.tlm -t {tileset} -o out.png", "lit.tlm",
                  "out.png")
    for name, corner in (("ours", 0), ("theirs", 2000)):
        ground = inputs.landscape(2500, 2500, 120)
        ground[corner:corner + 40, corner:corner + 40] = 6
        inputs.write_map(f"{name}.tlm", ground, 0.1)
    against_floor("diff, 2500", f"tl-diff {giant} ours.tlm -o out.txt", f"{giant} ours.tlm",
                  "out.txt")
    against_floor("merge, 2500", f"tl-merge {giant} ours.tlm theirs.tlm -o out.tlm",
                  f"{giant} ours.tlm theirs.tlm", "out.tlm")
