"""Whole games made in Tiled, from the corpus, beside the tools that their makers use."""
import glob
import os
import shutil
from pathlib import Path

from timing import against_command, against_peer, heading, row, run, seconds


def folder_bytes(folder: str) -> int:
    return sum(path.stat().st_size for path in Path(folder).glob("*.png"))


def draw_all(name: str, folder: str) -> None:
    maps = sorted(glob.glob(f"{folder}/*.tmx"))
    Path("names").write_text("".join(f"{Path(path).stem}\n" for path in maps))
    for old in ("ours", "theirs"):
        shutil.rmtree(old, ignore_errors=True)
    os.mkdir("theirs")
    command = f"tl-render {' '.join(maps)} --out-dir ours"
    theirs = seconds(f"cat names | xargs -P{os.cpu_count()} -I% "
                     f"tmxrasterizer {folder}/%.tmx theirs/%.png")
    ours = seconds(command)
    row(f"{name}, {len(maps)} maps", ours, theirs, theirs / ours, command,
        f"files {folder_bytes('ours') / folder_bytes('theirs'):.2f}x")
    for old in ("ours", "theirs"):
        shutil.rmtree(old)


def draw_one(name: str, path: str) -> None:
    against_peer(name, f"tl-render {path} -o ours.png", f"tmxrasterizer {path} peer.png",
                 ("ours.png", "peer.png"))


def check_and_compare(game: str) -> None:
    maps = " ".join(sorted(glob.glob(f"{game}/maps/*.tmx")))
    Path("links.ini").write_text("[Validate]\nLink = warp: dest_map, dest_x, dest_y\n")
    against_command("validate, against xmllint", f"tl-validate {maps} --config links.ini",
                    f"xmllint --noout {maps}")
    for copy in ("before", "after"):
        shutil.rmtree(copy, ignore_errors=True)
        shutil.copytree(game, copy, copy_function=shutil.copyfile)
    changed = Path("after/maps/001-1.tmx")
    changed.write_text(changed.read_text().replace(",0,0,0,", ",0,3,0,", 1))
    against_command("diff, against diff -r", "tl-diff before after", "diff -r before after")
    run("chmod -R u+w before after; rm -r before after")


def games() -> None:
    corpus = os.environ.get("TILELOOM_CORPUS")
    if not corpus or not shutil.which("tmxrasterizer"):
        print("\nWhole games need tmxrasterizer, and TILELOOM_CORPUS.")
        return
    heading("Whole games, against tmxrasterizer", "peer", "faster")
    draw_all("The Mana World", f"{corpus}/games/tmw/maps")
    draw_all("Tuxemon", f"{corpus}/games/tuxemon/maps")
    draw_one("one large map", f"{corpus}/games/tmw/maps/001-1.tmx")
    draw_one("one small map", f"{corpus}/games/tuxemon/maps/candy_town.tmx")
    draw_one("an isometric map", f"{corpus}/games/tiled/isometric_grass_and_water.tmx")
    heading("The Mana World", "other", "slower")
    check_and_compare(f"{corpus}/games/tmw")
