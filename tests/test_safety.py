"""Nothing of the user's is lost, a run stops when told, and no mistake ends in a traceback."""

import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from making import refusal

from linreg_viz import limits, load
from linreg_viz.formats import DOCUMENTS
from linreg_viz.workflow.output_directory import LEDGER_NAME

COMMAND = [sys.executable, "-m", "linreg_viz"]
RENTS = "extends: r_squared\noutput: {size: 640x360}\nanimation: {frames: 3}\n"


@pytest.mark.parametrize("format", [*DOCUMENTS, "gif", "svg", "mp4", "handout.png"])
def test_a_file_is_replaced_only_if_it_is_in_the_ledger_and_unchanged(cli, write, format):
    def render(*options):
        formats = f"--format=png,{format.removesuffix('.png')}"
        return cli("render", "rents.yaml", formats, "-o", ".", *options)

    write("rents.yaml", RENTS)
    document = write(f"rents.{format}", "my own work")
    outcome = render()
    assert outcome.status == 2 and "--force" in outcome.err
    assert document.read_text() == "my own work" and not Path("rents.png").exists()
    assert render("--force").status == render("--set=seed=1").status == 0
    edited = write(document, document.read_bytes() + b"a note")
    assert render().status == 2 and edited.read_bytes().endswith(b"a note")


def test_a_fresh_clone_regenerates_in_one_command(cli, write):
    write("post/rents.yaml", RENTS)
    options = ["-o", "post", "--format", ",".join(DOCUMENTS)]
    assert cli("render", "post", *options).status == 0
    Path("post/.linreg-viz.json").unlink()
    text = Path("post/rents.txt")
    text.write_bytes(text.read_bytes().replace(b"\n", b"\r\n"))
    assert cli("render", "post", *options, "--set=seed=2").status == 0
    Path("post", LEDGER_NAME).unlink()
    assert cli("render", "post/rents.yaml", *options, "--set=seed=2").status == 0


def test_not_even_force_replaces_a_neighbours_table(cli, write):
    table = write("rents.txt", "1 2\n2 5\n3 5\n")
    write("fit.yaml", "scene: r_squared\ndata: {file: rents.txt}\n")
    outcome = cli("render", write("rents.yaml", RENTS), "-o", ".", "--format=txt", "--force")
    assert "which fit.yaml reads" in outcome.err and table.read_text().startswith("1 2")


@pytest.mark.parametrize("format", ["png", "txt", "frames"])
def test_a_link_is_never_written_through(cli, write, format):
    thesis = write("mine/frame-0007.png", "my own work")
    Path(f"rents.{format}").symlink_to("mine" if format == "frames" else thesis)
    outcome = cli("render", write("rents.yaml", RENTS), "-o", ".", "--format", format, "--force")
    assert outcome.status == 0 and not Path(f"rents.{format}").is_symlink()
    assert [*Path("mine").iterdir()] == [thesis] and thesis.read_text() == "my own work"


def test_make_clean_removes_only_what_was_written(cli, write):
    root = Path(__file__).parents[1]
    shutil.copy(root / "Makefile", ".")
    for folder in ("scenes", "configs", "tests"):
        Path(folder).mkdir()
    write("post/rents.yaml", RENTS)
    cli("render", "post", "--format=png,txt,frames,svg")
    mine = [
        "build/talk.tex",
        "output/notes.txt",
        "output/rents.frames/mine.png",
        "output/rents.svg",
    ]
    for name in mine:
        write(name, "my own work")
    subprocess.run(["make", "--ignore-errors", "clean", f"PYTHON={sys.executable}"], check=True)
    left = [str(p) for top in ("build", "output") for p in Path(top).rglob("*") if p.is_file()]
    assert sorted(left) == mine


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def is_running(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_a_stopped_batch_leaves_no_workers_or_drafts(write, stop):
    for name in "abcd":
        write(f"post/{name}.yaml", "extends: least_squares\nanimation: {frames: 10000}\n")
    with subprocess.Popen([*COMMAND, "render", "post"], stderr=subprocess.PIPE) as batch:
        wait_until(lambda: any(Path("output").glob(".draft-*")))
        workers = psutil.Process(batch.pid).children(recursive=True)
        batch.send_signal(stop)
        assert batch.communicate()[1] == b""
    wait_until(lambda: not any(map(is_running, workers)))
    assert workers and not any(Path("output").iterdir())


def test_a_dead_worker_fails_its_own_config_only(cli, write):
    plugin = """
        import os
        from linreg_viz.scenes.r_squared import RSquared

        class Fatal(RSquared):
            def compute(self):
                os._exit(9)
    """
    for name in "abcde":
        scene = "fatal" if name in "ab" else "r_squared"
        write(f"post/{name}.yaml", f"extends: r_squared\nscene: {scene}\n")
    outcome = cli("render", "post", "--format=txt", "--plugin", write("fatal.py", plugin))
    assert outcome.status == 1 and outcome.err.count("died") == 2
    assert sorted(path.stem for path in Path("output").glob("*.txt")) == ["c", "d", "e"]


WIDE = {f"x{i}": "normal(0, 1)" for i in range(201)}
BATCHES = {"optimizer": "mini_batch", "batch_size": 50_000, "epochs": 100_000}


@pytest.mark.parametrize(
    ("lesson", "overrides"),
    [
        ("gradient_descent", {"data.n": 100_000, "training": BATCHES}),
        ("degree_sweep", {"data.n": 2_000_000, "degrees": [1, 30]}),
        ("ridge", {"data.n": 2_000_000, "degree": 30}),
        ("diagnostics", {"data": {"n": 990_000, "columns": WIDE, "x": [*WIDE][1:], "y": "x0"}}),
        ("model_comparison", {"data.n": 100_000, "trees": 2000}),
        ("multicollinearity", {"data.n": 2_000_000, "resamples": 200}),
        ("bias_variance", {"samples": 500, "sample_size": 1_000_000}),
        ("r_squared", {"animation.frames": 10_000, "output.size": [7680, 4320]}),
        ("r_squared", {"data.n": 10**7, "data.columns.power": "+".join(["row"] * 400)}),
    ],
    ids=lambda value: str(value)[:25],
)
def test_keys_that_are_each_allowed_are_refused_together(lesson, overrides):
    message = refusal(lesson, overrides)
    assert " × " in message and "past the limit" in message


def test_the_longest_formula_is_computed():
    formula = "+".join(["1"] * ((limits.FORMULA_CHARACTERS - 4) // 2)) + "+row"
    assert load("r_squared", {"data.columns.power": formula}).scene.data.y[0] == 999


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("title: 'Finding $\\thetta_1$'", "c.yaml:2: cannot typeset the maths $\\thetta_1$"),
        ("title: '$" + "{" * 200 + "x^2" + "}" * 200 + "$'", "c.yaml:2: cannot typeset"),
        ("style: {font: No Such Font}", "style.font"),
        (
            "title: "
            + "word " * 99
            + "\ntext: {start: "
            + "word " * 99
            + "}\noutput: {size: 7000x320}",
            "",
        ),
        ("output: {max_size: 1kB, size: 640x360}\nanimation: {frames: 5}", "smallest legible"),
        ("style: {font: No Such Font}\noutput: {formats: txt}", ""),
    ],
    ids=lambda value: value[:20],
)
def test_check_says_just_what_render_would(cli, write, text, cause):
    write("c.yaml", f"extends: r_squared\n{text}\n")
    checked, rendered = cli("check", "c.yaml"), cli("render", "c.yaml")
    assert (checked.status, checked.err) == (rendered.status, rendered.err)
    assert cause in checked.err and checked.status == 2 * bool(cause)


def test_check_refuses_a_layout_that_does_not_fit(cli):
    runs = "runs=[" + ",".join(f"{{label: {'word ' * 60}}}" for _ in range(6)) + "]"
    assert (
        "do not fit"
        in cli("check", "learning_rates", "--set", runs, "--set", "panels=[valley]").err
    )


@pytest.mark.parametrize("format", ["gif", "png", "pdf", "svg", "mp4", "frames", "html", "txt"])
def test_a_full_disk_is_reported_and_leaves_nothing(write, format):
    write("rents.yaml", RENTS)
    command = ["sh", "-c", 'ulimit -f 0; exec "$@"', "sh", *COMMAND, "render", "rents.yaml"]
    done = subprocess.run([*command, "--format", format], capture_output=True, text=True)
    assert done.returncode == 1 and "Traceback" not in done.stderr
    assert not any(Path("output").iterdir())


def test_a_loop_of_links_is_reported(cli, write):
    Path("loop").symlink_to("loop")
    write("data.yaml", "scene: r_squared\ndata: {file: loop}\n")
    write("parent.yaml", "extends: loop\n")
    for words in (["loop"], ["data.yaml"], ["parent.yaml"], ["r_squared", "-o", "loop"]):
        outcome = cli("render", *words, "--format=txt")
        assert outcome.status and "loop" in outcome.err and "Traceback" not in outcome.err


def test_a_plugin_that_lacks_a_method_is_told_which(cli, write):
    write("half.py", "import linreg_viz\nclass Half(linreg_viz.Scene):\n  def compute(self): ...")
    outcome = cli("facts", "r_squared", "--set=scene=half", "--plugin=half.py")
    assert outcome.status == 2 and "must define facts" in outcome.err
