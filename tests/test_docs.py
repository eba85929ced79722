"""The manual is run: each block in order, in an empty folder for each page."""

import inspect
import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import nbclient
import nbformat
import pytest

import linreg_viz
from linreg_viz import drawing

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.DOTALL | re.MULTILINE)
ENVIRONMENT = os.environ | {
    "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
}
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def run(line):
    command = line.partition(" # ")[0].strip()
    if command.startswith("make "):
        subprocess.run([*command.split(), "--dry-run"], cwd=ROOT, check=True)
    elif command.startswith("linreg-viz preview"):
        with subprocess.Popen(
            [*command.split(), "--no-browser"], stderr=subprocess.PIPE, env=ENVIRONMENT
        ) as server:
            first = server.stderr.readline()
            server.terminate()
        assert first.startswith(b"drew")
    elif command != "pip install .":  # The wheel has a test of its own.
        subprocess.run(command, shell=True, check=True, env=ENVIRONMENT)


@pytest.mark.parametrize(
    "page", [p for p in PAGES if "```" in p.read_text(encoding="utf-8")], ids=lambda p: p.name
)
def test_every_block_runs(page, write, cli):
    plugins = []
    for language, text in BLOCK.findall(page.read_text(encoding="utf-8")):
        named = re.match(r"# (\S+\.\w+)\n", text)
        assert named or language not in ("yaml", "csv")
        if named:
            path = write(named[1], text[named.end() :])
            plugins += [f"--plugin={path}"] * (language == "python")
        elif language == "python":
            exec(text, {})
        elif language == "sh":
            for line in text.splitlines():
                run(line)
    if any(Path().glob("*.yaml")):
        assert cli("check", ".", *plugins).status == 0
        for config in Path().glob("*.yaml"):
            assert (
                config.stem in ("course", "fr", "pl")
                or cli("render", config, "--format=png", *plugins).status == 0
            )


@every_page
def test_links_lead_somewhere(page):
    text = re.sub("`[^`]*`", "", BLOCK.sub("", page.read_text(encoding="utf-8")))
    targets = re.findall(r'(?:\]\(|src=")([^)"#]+)', text)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_generated_pages_are_current():
    for name, build in runpy.run_path(str(ROOT / "docs/build.py"))["PAGES"].items():
        assert (ROOT / "docs" / name).read_text(encoding="utf-8") == build(), "run make docs"
    assert sum(image.stat().st_size for image in ROOT.glob("docs/images/*")) < 8_000_000


def test_the_notebook_shows_its_lessons(monkeypatch):
    monkeypatch.setenv("PATH", ENVIRONMENT["PATH"])
    notebook = nbclient.execute(nbformat.read(ROOT / "docs/example.ipynb", 4))
    pages = [
        out["data"].get("text/html", "")
        for cell in notebook.cells
        for out in cell.get("outputs", [])
        if "data" in out
    ]
    assert sum("data:image/gif;base64,R0lGODlh" in page for page in pages) == 2


@pytest.mark.parametrize("package", [linreg_viz, drawing])
def test_a_notebook_can_show_every_public_signature(package):
    public = [getattr(package, name) for name in package.__all__]
    methods = [f for each in public for _, f in inspect.getmembers(each, inspect.isfunction)]
    own = [f for f in public + methods if inspect.isfunction(f) and "linreg_viz" in f.__module__]
    assert len([*map(inspect.signature, own)]) > 20
