"""Plays an APNG with Pillow: writes frame-N.png, and prints each frame's area and milliseconds."""
import sys

from PIL import Image

with Image.open(sys.argv[1]) as apng:
    assert apng.info["loop"] == 0
    for number in range(apng.n_frames):
        apng.seek(number)
        apng.convert("RGBA").save(f"frame-{number}.png")
        print(*apng.info["bbox"], round(apng.info["duration"]), sep=",")
