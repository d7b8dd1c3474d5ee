"""Packing real maps from the corpus, beside wa-map-optimizer and beside drawing them."""
import glob
import os
import shutil
from pathlib import Path

from timing import against_command, heading, row, run, seconds

PEER = """import { optimize } from "%s";
const [map, path, size] = process.argv.slice(2);
await optimize(map, { logs: 0, tile: { size: +size }, output: { path } });
"""


def picture_bytes(folder: str) -> int:
    return sum(path.stat().st_size for path in Path(folder).rglob("*.png"))


def against_optimizer(corpus: str, modules: str) -> None:
    heading("Packing, against wa-map-optimizer", "peer", "faster")
    script = Path(modules, "wa-map-optimizer/dist/index.js").resolve()
    Path("optimize.mjs").write_text(PEER % script)
    for name, source, side in (("a room", "tmw/maps/009-2.tmx", 32),
                               ("a cave", "tmw/maps/005-3.tmx", 32),
                               ("a town", "tuxemon/maps/candy_town.tmx", 16)):
        for old in ("ours", "theirs"):
            shutil.rmtree(old, ignore_errors=True)
        # The peer takes only one embedded TMJ, with one size of tile, and does not extrude.
        run(f"tl-convert {corpus}/games/{source} --embed-tilesets --encoding csv -o in.tmj")
        command = "tl-pack in.tmj --extrude 0 --out-dir ours"
        theirs = seconds(f"node optimize.mjs {Path('in.tmj').resolve()} theirs {side}")
        ours = seconds(command)
        row(name, ours, theirs, theirs / ours, command,
            f"files {picture_bytes('ours') / picture_bytes('theirs'):.2f}x")


def packing() -> None:
    corpus, modules = os.environ.get("TILELOOM_CORPUS"), os.environ.get("TILELOOM_NODE_MODULES")
    if not corpus:
        print("\nPacking needs TILELOOM_CORPUS.")
        return
    if modules:
        against_optimizer(corpus, modules)
    else:
        print("\nThe packer's peer needs TILELOOM_NODE_MODULES.")
    heading("Packing a whole game", "drawing", "slower")
    for name, folder in (("The Mana World", "tmw"), ("Tuxemon", "tuxemon")):
        maps = " ".join(sorted(glob.glob(f"{corpus}/games/{folder}/maps/*.tmx")))
        against_command(name, f"tl-pack {maps} --out-dir packed",
                        f"tl-render {maps} --out-dir drawn")
        run("rm -r packed drawn")
