"""The command line, batches, and the record of what is up to date."""

import json
import os
import pty
import shutil
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import matplotlib
import pytest

from linreg_viz import __version__
from linreg_viz.config import bundled
from linreg_viz.workflow import cache_manifest

ROOT = Path(__file__).parents[1]
FONTS = Path(matplotlib.get_data_path(), "fonts/ttf")


def python(*words, **options):
    return subprocess.run(
        [sys.executable, *words], capture_output=True, text=True, check=True, **options
    )


def imports(*words):
    log = python("-X", "importtime", "-m", "linreg_viz", *words).stderr
    return {line.rpartition("|")[2].strip() for line in log.splitlines()}


def test_an_override_may_have_accents_under_an_ascii_locale():
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    words = "-m", "linreg_viz", "facts", "r_squared", "--set", "text={title: Größe}"
    assert "Größe" in json.loads(python(*words, env=ascii_only).stdout)["summary"]


def test_matplotlib_as_a_command_imports_it_works_as_ever():
    program = """
from linreg_viz.workflow.process import import_matplotlib, tune
tune()
import_matplotlib()
from importlib.metadata import entry_points
import io, fontTools.agl
from matplotlib import figure
from PIL import Image
page = figure.Figure()
axes = page.add_subplot(projection="polar")
axes.set(title="t")
[line], dots = axes.plot([1], [1], c="red"), page.add_subplot(projection="3d").scatter(1, 2, 3)
line.set(lw=7)
dots.set(alpha=0.5)
page.savefig(photo := io.BytesIO(), format="jpg")
print(axes.get_title(), line.get_linewidth(), dots.get_alpha(), Image.open(photo).getexif())
print(fontTools.agl.toUnicode("A"))
print(*entry_points(group="console_scripts", name="linreg-viz").names)
"""
    assert python("-c", program).stdout.split() == "t 7.0 0.5 {} A linreg-viz".split()


def test_a_figure_loads_nothing_that_was_deferred():
    program = """
import sys, types
from linreg_viz.cli import main
from linreg_viz.workflow.process import SELDOM_USED, tune
tune()
main(["render", "r_squared", "--set", "output.size=[640, 360]"])
print([name for name in SELDOM_USED if type(sys.modules[name]) is types.ModuleType])
"""
    python("-c", "import matplotlib.font_manager")  # Listing the fonts, once ever, needs more.
    assert python("-c", program).stdout.endswith("[]\n")


@pytest.fixture
def post(write, cli):
    write("post/t.csv", "a,b\n1,2\n2,5\n3,5\n")
    write("post/course.yaml", "style: {font: own.ttf}\noutput: {size: 640x360, formats: png}\n")
    write("post/one.yaml", "extends: course.yaml\nscene: r_squared\ndata: {file: t.csv}\n")
    shutil.copy(FONTS / "DejaVuSansMono.ttf", "post/own.ttf")
    assert cli("render", "post").out.startswith("wrote output/one.png")
    return lambda *options: cli("render", "post", *options).out.partition(" output")[0]


def test_an_unchanged_folder_is_skipped(post):
    os.utime("post/t.csv", (0, 0))
    assert post() == "up to date:"
    assert post("--force") == "wrote"
    assert "numpy" not in imports("render", "post")
    assert str(Path.cwd()) not in Path("output", cache_manifest.MANIFEST_NAME).read_text()


@pytest.mark.parametrize(
    ("path", "addition"),
    [
        ("post/one.yaml", b"seed: 1\n"),
        ("post/course.yaml", b"seed: 1\n"),
        ("post/t.csv", b"4,9\n"),
        ("post/own.ttf", b"\0"),
        (f"output/{cache_manifest.MANIFEST_NAME}", b"}"),
    ],
)
def test_any_changed_file_makes_a_figure_stale(post, path, addition):
    before = Path(path).stat()
    Path(path).write_bytes(Path(path).read_bytes() + addition)
    os.utime(path, (before.st_atime, before.st_mtime))
    assert (post(), post()) == ("wrote", "up to date:")


def test_an_edited_picture_is_neither_up_to_date_nor_replaced(cli, post):
    picture = Path("output/one.png")
    picture.write_bytes(edited := picture.read_bytes() + b"\0")
    assert "--force" in cli("render", "post").err and picture.read_bytes() == edited
    assert (post("--force"), post()) == ("wrote", "up to date:")


def test_other_code_or_options_make_a_figure_stale(post, monkeypatch):
    assert (post("--set=seed=1"), post(), post("--format=svg"), post()) == ("wrote",) * 4
    Path("output/one.png").unlink()
    assert post() == "wrote"
    monkeypatch.setattr(cache_manifest, "LIBRARIES", ["numpy"])
    assert post() == "wrote"


def test_a_file_that_starts_to_shadow_a_lesson_makes_a_figure_stale(cli, write):
    write("post/one.yaml", "extends: r_squared\noutput: {formats: txt}\n")
    cli("render", "post")
    write("post/r_squared", "extends: lasso\n")
    assert cli("render", "post").out.startswith("wrote")


def test_one_bad_config_does_not_stop_the_others(write):
    for name in "ac":
        write(f"post/{name}.yaml", "extends: r_squared\noutput: {formats: json}\n")
    write("post/b.yaml", "extends: nothing\n")
    with pytest.raises(subprocess.CalledProcessError) as caught:
        python("-m", "linreg_viz", "render", "post")
    assert caught.value.returncode == 2 and "b.yaml:1" in caught.value.stderr
    assert sorted(path.name for path in Path("output").glob("[!.]*")) == ["a.json", "c.json"]


def test_two_configs_cannot_write_one_file(cli, write):
    paths = [write(name, "extends: r_squared\n") for name in ("a/one.yaml", "b/One.yml")]
    outcome = cli("render", *paths)
    assert outcome.status == 2 and "both write" in outcome.err
    assert not Path("output").exists()


def test_workers_draw_and_report_back():
    done = python("-m", "linreg_viz", "render", "anscombe", "r_squared", "--format=png", timeout=60)
    assert done.stdout.count("wrote") == 2


def test_alt_text_never_replaces_another_configs_table(cli, write):
    table = write("sales.txt", "1 2\n2 5\n3 5\n")
    write("fit.yaml", "scene: r_squared\ndata: {file: sales.txt}\n")
    write("sales.yaml", "extends: lasso\n")
    assert "would overwrite" in cli("render", ".", "-o", ".", "--format=txt").err
    assert table.read_text().startswith("1 2")


def test_shared_settings_are_checked_too(cli, write):
    write("course.yaml", "style: {them: dark}\n")
    assert "course.yaml:1: style.them" in cli("check", ".").err


def test_facts_are_strict_json_with_advice_beside_them(cli):
    outcome = cli("facts", "gradient_descent", "--set", "training.learning_rate=1e9")
    assert json.loads(outcome.out, parse_constant=pytest.fail)["runs"][0]["outcome"] == "diverged"
    assert "the stable limit is 1); to converge, set learning_rate: auto" in outcome.err


def test_list_check_and_version(cli):
    lines = cli("list").out.splitlines()
    assert [line[2:] for line in lines if line[0] == "#"] == list(bundled.UNITS)
    files = sorted(path.stem for path in bundled.folder_of("configs").glob("*.yaml"))
    assert sorted(line.split()[0] for line in lines if line[0] != "#") == files
    assert cli("check", "lasso") == (0, "lasso: ok\n", "")
    assert cli("language", "fr.yaml").status == 0
    assert "--set language=fr.yaml" in cli("check", "fr.yaml").err
    assert "did you mean lasso?" in cli("check", "laso").err
    assert __version__ in python("-m", "linreg_viz", "--version").stdout


@pytest.mark.parametrize("words", [["--help"], ["list"], ["facts", "lasso"]])
def test_commands_that_do_not_draw_never_import_matplotlib(words):
    assert "matplotlib" not in imports(*words)


def test_a_terminal_gets_a_progress_bar():
    ours, theirs = pty.openpty()
    command = [
        sys.executable,
        "-m",
        "linreg_viz",
        "render",
        "r_squared",
        "--set=animation.frames=5",
    ]
    subprocess.run(command, stderr=theirs, check=True, env=os.environ | {"TERM": "xterm"})
    assert b"r_squared.gif" in os.read(ours, 10_000)
    os.close(ours), os.close(theirs)


def test_a_config_alone_never_loads_code(cli, write):
    write("mine.py", "open('ran', 'w')")
    assert (
        cli("check", write("c.yaml", "extends: r_squared\nscene: mine\nplugin: mine.py\n")).status
        == 2
    )
    assert not Path("ran").exists()


def test_the_wheel_works_in_an_empty_folder():
    shutil.copytree(
        ROOT, "source", ignore=shutil.ignore_patterns(".*", "output", "docs", "*.egg-info", "build")
    )
    for kind in ("wheel", "sdist"):
        python("-c", f"from setuptools import build_meta as b; b.build_{kind}('..')", cwd="source")
    with tarfile.open(next(Path().glob("*.tar.gz"))) as sdist:
        assert {p.name for p in ROOT.glob("tests/*.*")} <= {Path(n).name for n in sdist.getnames()}
    with zipfile.ZipFile(next(Path().glob("*.whl"))) as wheel:
        wheel.extractall("site")
    assert {path.name.partition("-")[0] for path in Path("site").iterdir()} == {"linreg_viz"}
    environment = os.environ | {"PYTHONPATH": str(Path("site").resolve())}
    where = python(
        "-c", "import linreg_viz.configs as c; print(c.__file__)", env=environment
    ).stdout
    assert where.startswith(environment["PYTHONPATH"])
    python(
        "-m",
        "linreg_viz",
        "render",
        "study_hours",
        "--format=html",
        "--set=language=de",
        "--set=animation.frames=3",
        env=environment,
    )
    assert Path("output/study_hours.html").exists()
