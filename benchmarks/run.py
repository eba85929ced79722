"""Prints Markdown tables of whole-process times, every ratio from this one run.

Give words to keep only the rows that contain one, as in `python run.py lasso format`.
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from linreg_viz import catalog
from linreg_viz.config import bundled
from linreg_viz.formats import DECKS, FORMATS

RIVALS = [sys.executable, Path(__file__).resolve().with_name("rivals.py")]
COMMAND = [sys.executable, "-m", "linreg_viz"]
STILLS = ("scene: diagnostics", "scene: model_comparison")
ANNOTATIONS = (
    "annotations=[{text: Top, row: power == max(power), from: result}, {text: Hot, x: 45}, "
    "{text: Mild, x: [20, 26]}]"
)
# In a process of its own: a child's peak memory starts from its parent's.
MILLION_ROWS = """import numpy as np
x, noise = np.random.RandomState(7).normal(size=(2, 1_000_000))
np.savetxt("million.csv", np.c_[x, 3 * x + noise], "%.6f", ",", header="x,y", comments="")
names = ",".join(["x", "y", *(f"c{index}" for index in range(1998))])
wide = np.random.RandomState(7).normal(size=(1000, 2000))
np.savetxt("wide.csv", wide, "%.6f", ",", header=names, comments="")"""
MADE_UP_MILLION = """data: {n: 1000000, y: y, columns: {
  a: 'uniform(1, 10)', b: 'a + normal(0, 2)', g: 'randint(0, 3)',
  y: '2 * a + b + normal(0, 3)'}, x: """
OWN_KEYS = {
    "anscombe": "a}\ngroup: g",
    "controlling": "a}\ncontrol: b",
    "model_comparison": "[a, b]}",
    "multicollinearity": "[a, b]}",
}


class Cost(NamedTuple):
    seconds: float
    mib: float
    kb: float


def measure(command, repeats=3, fresh=True):
    """The median of some runs in this folder. `out` is where they write."""
    costs = []
    for _ in range(repeats):
        if fresh:
            shutil.rmtree("out", ignore_errors=True)
            Path("out").mkdir()
        started = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        errors = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        if status:
            sys.exit(f"{command} failed:\n{errors.decode()}")
        kb = sum(path.stat().st_size for path in Path("out").rglob("*") if path.is_file()) / 1000
        costs.append((seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 1024), kb))
    return Cost(*map(statistics.median, zip(*costs, strict=True)))


def render(source="gradient_descent", *settings, format="gif"):
    return [
        *COMMAND,
        "render",
        source,
        "-o",
        "out",
        "--format",
        format,
        *(f"--set={s}" for s in settings),
    ]


def api(overrides, source="gradient_descent", format="gif"):
    code = f"from linreg_viz import load; load({source!r}, {overrides}).save('out/a.{format}')"
    return [sys.executable, "-c", code]


def frames_for_100():
    """A pause costs nothing, so it takes this many frames for 100 to differ."""
    code = """from linreg_viz import load
def distinct(frames):
    script = load("gradient_descent", {"animation.frames": frames}).scene.script
    return len({(frame.moment, frame.cue) for frame in script.frames})
print(next(frames for frames in range(100, 2000, 5) if distinct(frames) >= 104))"""
    return int(subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout)


def races():
    """Each row's name, our command, and the rival's name and command."""
    frames = f"animation.frames={frames_for_100()}"
    wide = render("gradient_descent", frames, "output.size=1400x600")
    for writer in ["pillow", *["ffmpeg"] * bool(shutil.which("ffmpeg"))]:
        plain = [*RIVALS, "plain", writer, "out/a.gif"]
        yield "100 different frames, 1400x600", wide, f"plain script, {writer}", plain
    small = render("gradient_descent", frames, "output.size=800x500")
    peer = [*RIVALS, "linesight", "pillow", "out/a.gif"]
    yield "100 different frames, 800x500", small, "linesight", peer


def cases():
    """Each row's name and command. Without a lesson's name, it is gradient_descent."""
    for name, lesson in bundled.lessons().items():
        is_still = any(still in lesson.path.read_text(encoding="utf-8") for still in STILLS)
        yield name, render(name, format="png" if is_still else "gif")
    for format in list(FORMATS)[1:]:
        yield f"format {format}", render(format=format)
    week = ["least_squares", "r_squared", "gradient_descent", "standard_error", "anscombe"]
    for format in DECKS:
        yield f"deck of five, {format}", [*COMMAND, "deck", *week, "-o", f"out/week.{format}"]
    rates = "vary.training.learning_rate=[0.01, 0.03, 0.1, 0.3, 0.6, 0.9]"
    yield "vary, six values in a player", render("gradient_descent", rates, format="html")
    yield "with three annotations", render("gradient_descent", ANNOTATIONS)
    yield "command list", [*COMMAND, "list"]
    for command in ("check", "facts"):
        yield f"command {command}", [*COMMAND, command, "gradient_descent"]
    yield "Python API", api([])
    tenfold = {"frames": "animation.speed=0.1", "pixels": "output.size=4048x2277"}
    for what, setting in tenfold.items():
        yield f"10 times the {what}", render("gradient_descent", setting)
    yield "1,000,000-row CSV", render("gradient_descent", "data.file=million.csv")
    yield "1,000,000-row CSV, Python API", api(["data.file=million.csv"])
    yield "1,000 x 2,000 CSV", render("gradient_descent", "data={file: wide.csv, x: x, y: y}")
    features = [f"x{index}" for index in range(20)]
    columns = dict.fromkeys(features, "normal(0, 1)") | {"y": "x0 + normal(0, 1)"}
    config = {"scene": "sampling", "data": {"n": 1000, "columns": columns, "x": features, "y": "y"}}
    Path("features.yaml").write_text(json.dumps(config))
    yield "sampling, 20 features", render("features.yaml")
    for scene in catalog.scene_names():
        Path(f"{scene}.yaml").write_text(
            f"scene: {scene}\n{MADE_UP_MILLION}{OWN_KEYS.get(scene, 'a}')}"
        )
        for format in ("png", "gif"):
            yield f"million, {scene}, {format}", render(f"{scene}.yaml", format=format)
        yield f"million, {scene}, png, Python API", api([], f"{scene}.yaml", "png")
    yield (
        "million, deck of five, pptx",
        [
            *COMMAND,
            "deck",
            *(f"{s}.yaml" for s in [*week[:3], "sampling", "fit"]),
            "-o",
            "out/a.pptx",
        ],
    )
    yield "million, vary, six values", render("gradient_descent.yaml", rates, format="html")
    yield (
        "deck of five, pptx, Python API",
        [sys.executable, "-c", f"from linreg_viz import deck; deck({week}, 'out/a.pptx')"],
    )
    yield "vary, six values, Python API", api([rates], format="html")
    folder = [*COMMAND, "render", bundled.folder_of("configs"), "-o", "out"]
    yield "folder of every lesson, cold", folder
    yield "folder of every lesson, unchanged", folder


def row(*cells):
    texts = [
        f"{c.seconds:.2f} | {c.mib:,.0f} | {c.kb:,.0f}" if isinstance(c, Cost) else c for c in cells
    ]
    print("|", " | ".join(texts), "|", flush=True)


def main(words):
    subprocess.run([sys.executable, "-c", MILLION_ROWS], check=True)

    def is_wanted(name):
        return not words or any(word in name for word in words)

    print("| Case | s | MiB | kB | Against | s | MiB | kB | Times as fast |")
    print("|---|--:|--:|--:|---|--:|--:|--:|--:|")
    for name, command, rival, rivals_command in races():
        if is_wanted(name):
            ours, theirs = measure(command, 5), measure(rivals_command, 1)
            row(name, ours, rival, theirs, f"{theirs.seconds / ours.seconds:.3g}")
    print("\n| Case | s | MiB | kB |\n|---|--:|--:|--:|")
    for name, command in cases():
        if is_wanted(name):
            row(
                name,
                measure(
                    command,
                    1 if "cold" in name or "million" in name else 3,
                    fresh="unchanged" not in name,
                ),
            )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        main(sys.argv[1:])
