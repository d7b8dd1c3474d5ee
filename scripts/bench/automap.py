"""Real rule sets from the corpus on large maps, beside Tiled's AutoMap and Node's JSON.parse."""
import json
import os
import re
import shutil
import subprocess
import time
from pathlib import Path

import numpy as np

from timing import against_command, heading, megabytes, row, run, seconds

SIDE = 992
PROJECT_BYTES = 22_000_000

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


def against_tiled(corpus: str) -> None:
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


def copied(levels: str, turn: int) -> str:
    """With other iids, names, uids and places."""
    copy = re.sub(r'(?<=")[0-9a-f]{8}(?=-[0-9a-f-]{27}")',
                  lambda found: f"{int(found[0], 16) ^ turn:08x}", levels)
    copy = re.sub(r'("identifier": "\w+)', rf"\1_copy{turn}", copy)
    return re.sub(r'("(?:uid|levelId|worldY|__worldY)": )(-?\d+)',
                  lambda found: f"{found[1]}{int(found[2]) + 4096 * turn}", copy)


def large_project(sample: Path) -> str:
    """The sample with copies of its levels, each round below the last, in LDtk's own layout."""
    text = sample.read_text()
    start = text.index('"levels": [') + len('"levels": [')
    end = json.JSONDecoder().raw_decode(text, start - 1)[1] - 1
    levels = text[start:end].rstrip()
    turns = range(1, round(PROJECT_BYTES / len(levels)))
    rounds = [levels, *(copied(levels, turn) for turn in turns)]
    Path("large.ldtk").write_text(text[:start] + ",".join(rounds) + text[end:])
    shutil.copytree(sample.parent / "atlas", "atlas", copy_function=shutil.copyfile,
                    dirs_exist_ok=True)
    run("chmod -R u+w atlas")
    return "large.ldtk"


def against_node(corpus: str) -> None:
    project = large_project(Path(corpus, "games/ldtk/WorldMap_Free_layout.ldtk"))
    size = f"{os.path.getsize(project) / 1e6:.0f} MB"
    Path("parse.js").write_text('JSON.parse(require("fs").readFileSync(process.argv[2], "utf8"))')
    peer = f"node parse.js {project}"
    # This reads all levels, and then only hands their text on.
    reading = f"tl-convert {project} --to ldtk -o /dev/null"
    heading(f"An LDtk project of {size}", "Node", "faster")
    theirs, ours = seconds(peer), seconds(reading)
    row("reading", ours, theirs, theirs / ours, reading, f"Node {megabytes(peer):.0f} MB")
    heading("The same project", "reading", "slower")
    against_command("reading, and running all rules", f"tl-automap {project} --check", reading)


def automap() -> None:
    corpus = os.environ.get("TILELOOM_CORPUS")
    for program, part in (("tiled", against_tiled), ("node", against_node)):
        if corpus and shutil.which(program):
            part(corpus)
        else:
            print(f"\nThese rules need {program}, and TILELOOM_CORPUS.")
