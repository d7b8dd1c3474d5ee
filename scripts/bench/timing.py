"""Timing whole commands, and printing them beside a peer or a floor."""
import glob
import os
import shlex
import subprocess
import time
from pathlib import Path


def arguments(command: str) -> list[str]:
    return ["sh", "-c", command] if any(c in command for c in "|;") else shlex.split(command)


def run(command: str) -> str:
    """The command's output. For some, status 1 only means that they found something."""
    done = subprocess.run(arguments(command), capture_output=True, text=True, check=False)
    if done.returncode > command.startswith(("tl-validate", "tl-diff", "diff")):
        raise SystemExit(f"{command} failed:\n{done.stderr}")
    return done.stdout


def seconds(command: str) -> float:
    """The median of up to 21 runs, or of as many as start within a second and a half."""
    times: list[float] = []
    while len(times) < 21 and sum(times) < 1.5:
        start = time.perf_counter()
        run(command)
        times.append(time.perf_counter() - start)
    return sorted(times)[(len(times) - 1) // 2]


def megabytes(command: str) -> float:
    """The peak of resident memory, from GNU time."""
    subprocess.run(["/usr/bin/time", "-f", "%M", "-o", "peak", *arguments(command)], check=False,
                   stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    return int(Path("peak").read_text().split()[-1]) / 1024


def heading(title: str, other: str, ratio: str) -> None:
    print(f"\n{title:<36}{'ms':>9}{other:>10}{ratio:>9}{'MB':>6}", flush=True)


def row(name: str, ours: float, other: float, ratio: float, command: str, note: str = "") -> None:
    print(f"  {name:<34}{ours * 1000:9.1f}{other * 1000:10.1f}{ratio:8.1f}x"
          f"{megabytes(command):6.0f}  {note}", flush=True)


def against_peer(name: str, command: str, peer: str, files: tuple[str, str] | None = None) -> None:
    theirs, ours = seconds(peer), seconds(command)
    note = f"file {os.path.getsize(files[0]) / os.path.getsize(files[1]):.2f}x" if files else ""
    row(name, ours, theirs, theirs / ours, command, note)


def against_command(name: str, command: str, other: str) -> None:
    ours, theirs = seconds(command), seconds(other)
    row(name, ours, theirs, ours / theirs, command)


def against_floor(name: str, command: str, inputs: str, outputs: str, level: str = "fast") -> None:
    """The floor is starting a tool, decoding the inputs, and compressing and writing the output."""
    def expand(patterns: str) -> str:
        return " ".join(path for pattern in patterns.split() for path in glob.glob(pattern))

    ours = seconds(command)
    yardstick = f"yardstick floor {expand(inputs)} --{level} {expand(outputs)}"
    floor = seconds("tl-cache --version") + sorted(float(run(yardstick)) for _ in range(3))[1]
    row(name, ours, floor, ours / floor, command)
