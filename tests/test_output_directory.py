"""The ledger of outputs and the cache manifest stay correct under failures and concurrency."""

import json
import subprocess
import sys
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import pytest

from linreg_viz import load
from linreg_viz.workflow.cache_manifest import MANIFEST_NAME
from linreg_viz.workflow.output_directory import LEDGER_NAME, LOCK_NAME

SMALL = "output: {size: 640x360}\nanimation: {frames: 2}\n"
CONFIG = "extends: r_squared\n" + SMALL


@pytest.mark.parametrize("name", ["intro.svg", "intro.frames/frame-0000.png"])
def test_users_picture_survives_render_and_clean(cli, write, name):
    write("post/intro.yaml", CONFIG)
    picture = write(f"output/{name}", "my own work")
    outcome = cli("render", "post", "--format=svg,frames")
    assert outcome.status == 2 and "--force" in outcome.err
    assert cli("clean", "output").status == 0 and picture.read_text() == "my own work"


def test_clean_removes_a_single_figure(cli, write):
    cli("render", write("a.yaml", CONFIG), "--format=png,frames")
    assert cli("clean", "output").status == 0 and not any(Path("output").iterdir())


def test_failed_format_leaves_earlier_outputs_replaceable(cli, write):
    write("a.yaml", CONFIG)
    assert cli("render", "a.yaml", "--format=txt,gif").status == 0
    before = Path("output/a.txt").read_bytes()
    failing = ["--set=seed=1", "--set=output.max_size=1kB"]
    assert cli("render", "a.yaml", "--format=txt,gif", *failing).status == 2
    assert Path("output/a.txt").read_bytes() == before
    assert cli("render", "a.yaml", "--format=txt,gif", "--set=seed=2").status == 0


def test_data_swapped_during_a_render_are_not_up_to_date(cli, write):
    plugin = """
        from pathlib import Path
        from linreg_viz.scenes.least_squares import LeastSquares

        class Swapping(LeastSquares):
            def compute(self):
                super().compute()
                if Path("older.csv").exists():
                    Path("older.csv").replace("post/t.csv")  # It keeps its modification time.
    """
    write("older.csv", "x,y\n1,5\n2,10\n3,15\n")
    write("post/t.csv", "x,y\n1,2\n2,4\n3,6\n")
    write("post/a.yaml", "scene: swapping\ndata: {file: t.csv}\n")
    command = ["render", "post", "--format=json", "--plugin", write("swap.py", plugin)]
    assert "wrote" in cli(*command).out and "wrote" in cli(*command).out
    assert json.loads(Path("output/a.json").read_bytes())["slope"] == pytest.approx(5)
    assert "up to date" in cli(*command).out


def test_concurrent_renders_keep_every_entry(write):
    names = [f"{directory}{index}" for directory in "abc" for index in range(8)]
    for name in names:
        write(f"{name[0]}/{name}.yaml", CONFIG)
    command = [sys.executable, "-m", "linreg_viz", "render", "--format=txt"]
    processes = [subprocess.Popen([*command, d], stdout=subprocess.DEVNULL) for d in "abc"]
    assert [process.wait() for process in processes] == [0, 0, 0]
    assert sorted(json.loads(Path("output", MANIFEST_NAME).read_bytes())) == names
    assert len(Path("output", LEDGER_NAME).read_text().splitlines()) == len(names)


def test_lock_of_a_killed_process_does_not_block(cli, write):
    Path("output").mkdir()
    script = f"import filelock, os\nwith filelock.SoftFileLock('output/{LOCK_NAME}'): os._exit(0)"
    subprocess.run([sys.executable, "-c", script], check=True)
    assert cli("render", write("a.yaml", CONFIG), "--format=txt").status == 0
    assert not Path("output", LOCK_NAME).exists()


def test_manifest_holds_no_absolute_path(cli, write, tmp_path):
    table = write(tmp_path / "private/t.csv", "x,y\n1,2\n2,5\n3,6\n")
    write("course.yaml", "beats: {absent: {skip: true}}\n")
    config = f"extends: [r_squared, ../course.yaml]\ndata: {{file: {table}}}\n"
    write("post/a.yaml", config + SMALL)
    command = ["render", tmp_path / "post", "--format=png", f"--set=data.source={tmp_path.name}"]
    first = cli(*command)
    manifest = Path("output", MANIFEST_NAME).read_text()
    assert str(tmp_path) in first.err and tmp_path.name not in manifest and '"/' not in manifest
    second = cli(*command)
    assert "up to date" in second.out and second.err == first.err


def test_mp4_may_be_written_under_a_name_with_a_colon(cli, write):
    assert cli("render", write("a.yaml", CONFIG), "--format=mp4", "-o", "week:1").status == 0
    assert Path("week:1/a.mp4").read_bytes()[4:8] == b"ftyp"


def test_control_characters_do_not_reach_xml(write):
    write("t.csv", "Do\x01se\x0b(mg),Re\x1bsponse\x7f\n1,2\n2,5\n3,6\n4,9\n")
    data = {"file": "t.csv", "source": "Lab\x02"}
    lesson = load({"scene": "fit", "data": data, "animation": {"frames": 6}})
    assert "Response by Dose" in lesson.facts["summary"]
    ElementTree.parse(lesson.save("a.svg"))
    with zipfile.ZipFile(lesson.save("a.pptx")) as archive:
        slide = archive.read("ppt/slides/slide1.xml")
    assert "Response by Dose" in "".join(ElementTree.fromstring(slide).itertext())


def test_lock_from_another_host_is_reported(cli, write, monkeypatch):
    monkeypatch.setattr("linreg_viz.workflow.output_directory.LOCK_TIMEOUT_SECONDS", 0.1)
    write(f"output/{LOCK_NAME}", "1\nanother-host\n")
    assert LOCK_NAME in cli("render", write("a.yaml", CONFIG), "--format=txt").err
