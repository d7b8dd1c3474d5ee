"""Times the tools for Windows under Wine beside this system's. Start it with make bench-windows."""
import glob
import os
import shutil
import sys

from timing import seconds


def without_start(tool: str, arguments: str) -> float:
    shutil.rmtree("previews", ignore_errors=True)
    return seconds(f"{tool} {arguments}") - seconds(f"{tool} --version")


def main() -> None:
    corpus = os.environ.get("TILELOOM_CORPUS") or sys.exit("Whole games need TILELOOM_CORPUS.")
    os.environ.pop("MAKEFLAGS", None)
    print(f"{'Whole games, start-up aside':<36}{'Wine':>9}{'Linux':>10}{'slower':>9}")
    for name, game in (("The Mana World", "tmw"), ("Tuxemon", "tuxemon")):
        maps = sorted(glob.glob(f"{corpus}/games/{game}/maps/*.tmx"))
        arguments = f"{' '.join(maps)} --out-dir previews"
        wine = without_start(f"wine {os.environ['WINDOWS_TOOLS']}/tl-render.exe", arguments)
        linux = without_start(f"{os.environ['NATIVE_TOOLS']}/tl-render", arguments)
        label = f"{name}, {len(maps)} maps"
        print(f"  {label:<34}{wine * 1000:9.1f}{linux * 1000:10.1f}{wine / linux:8.2f}x")


if __name__ == "__main__":
    main()
