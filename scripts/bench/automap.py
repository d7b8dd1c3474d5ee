"""Real rule sets from the corpus on large maps, beside Tiled's AutoMap."""
import json
import os
import shutil
import subprocess
import time
from pathlib import Path

import numpy as np

from timing import heading, row, run, seconds

SIDE = 992

# Tiled 1.8 runs rules only in the editor, and loads every script in its folder of extensions.
STOPWATCH = """tiled.assetOpened.connect(map => {
    const before = Date.now();
    map.autoMap(%s);
    const result = new TextFile(%s, TextFile.WriteOnly);
    result.write(String(Date.now() - before));
    result.commit();
});
"""


def repeated(example: str) -> str:
    """The example's layers, repeated to SIDE cells each way."""
    run(f"tl-convert {example} --encoding csv -o example.tmj")
    level = json.loads(Path("example.tmj").read_text())
    for layer in (layer for layer in level["layers"] if "data" in layer):
        cells = np.reshape(layer["data"], (layer["height"], layer["width"]))
        cells = np.pad(cells, [(0, SIDE - length) for length in cells.shape], mode="wrap")
        layer.update(data=cells.ravel().tolist(), width=SIDE, height=SIDE)
    Path("example.tmj").write_text(json.dumps(level | {"width": SIDE, "height": SIDE}))
    run("tl-convert example.tmj --encoding zlib -o unruled.tmx")
    return "unruled.tmx"


def seconds_in_tiled(level: str, rule_list: str) -> float:
    """Of the rules alone, without starting, reading or writing."""
    settings = Path("editor").resolve()
    result = settings / "milliseconds"
    shutil.rmtree(settings, ignore_errors=True)
    (settings / "tiled/extensions").mkdir(parents=True)
    (settings / "tiled/extensions/stopwatch.js").write_text(
        STOPWATCH % (json.dumps(rule_list), json.dumps(str(result))))
    places = dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "XDG_RUNTIME_DIR"), str(settings))
    with subprocess.Popen(["tiled", "--new-instance", level], env=os.environ | places,
                          stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as editor:
        for _ in range(1200):
            if result.exists() or editor.poll() is not None:
                break
            time.sleep(0.1)
        editor.kill()
    return int(result.read_text()) / 1000


def automap() -> None:
    corpus = os.environ.get("TILELOOM_CORPUS")
    if not corpus or not shutil.which("tiled"):
        print("\nRules need Tiled, and TILELOOM_CORPUS.")
        return
    heading("Rules, against Tiled's AutoMap", "peer", "faster")
    for name, folder, example, listed in (
            ("ice cave", "tmw/rules", "example_icecave.tmx", "icecave/rule_icecave.txt"),
            ("sewers", "tiled/examples/sewer_automap", "sewers.tmx", "rules.txt")):
        home = Path(corpus, "rules", folder).resolve()
        level = repeated(str(home / example))
        theirs = seconds_in_tiled(level, str(home / listed))
        for extension in ("tlm", "tmx"):
            command = f"tl-automap {level} --rules {home / listed} -o out.{extension}"
            ours = seconds(command)
            row(f"{name}, to .{extension}", ours, theirs, theirs / ours, command)
