"""The preview, in Chromium."""

import socket
import subprocess
import sys
from base64 import b64decode
from contextlib import contextmanager
from http.client import HTTPConnection
from io import BytesIO
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from looking import psnr
from PIL import Image
from playwright.sync_api import expect

from linreg_viz.workflow.jobs import Job
from linreg_viz.workflow.studio import Place, Studio


@pytest.fixture(autouse=True)
def config(write, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    write("t.csv", "a,b\n1,2\n2,4\n3,6\n")
    write("base.yaml", "title: First\noutput: {size: 640x360}\nanimation: {frames: 20}\n")
    write("c.yaml", "extends: base.yaml\nscene: r_squared\ndata: {file: t.csv}\n")


@contextmanager
def previewing(*options):
    command = [sys.executable, "-m", "linreg_viz", "preview", "c.yaml", "--no-browser", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().split()[2]
        finally:
            server.terminate()
            try:
                server.wait(20)
            finally:
                server.kill()


def retitle(old, new):
    Path("base.yaml").write_text(Path("base.yaml").read_text().replace(old, new))


def expect_figure(page, text):
    expect(page.locator("canvas")).to_contain_text(text, timeout=30_000)


def test_it_follows_saves_and_keeps_the_last_good_figure(page, write):
    with previewing() as address:
        page.goto(address)
        expect_figure(page, "First")
        write("t.csv", "a,b\n1,2\n2,<b>\n3,6\n4,4\n")
        expect(page.locator("#error")).to_contain_text('t.csv:3: column 2 (b): "<b>"')
        expect_figure(page, "explains 100%")
        write("t.csv", "a,b\n1,1\n2,0\n3,1\n")
        expect_figure(page, "explains 0%")
        expect(page.locator("#error")).to_be_hidden()


def test_a_save_keeps_the_beat_the_pause_and_the_history(page):
    with previewing() as address:
        page.goto(address)
        expect_figure(page, "First")
        button, history = page.locator("#beats button").nth(3), page.evaluate("history.length")
        beat = button.text_content()
        button.click()
        expect(page.locator("#picture code:visible")).to_have_text(["fit", "sums"])
        retitle("First", "Second\nbeats: {data: {skip: true}}")
        expect_figure(page, "Second")
        expect(page.locator("[aria-current=true]")).to_have_text(beat)
        expect(page.locator("canvas")).to_have_attribute("data-beat", beat)
        expect(page.locator("#play")).to_have_text("Play")
        assert (page.evaluate("history.length"), page.title()) == (history, "c.yaml · linreg-viz")


def test_the_beat_on_screen_is_drawn_first_and_unchanged_rows_are_not_read_again(monkeypatch):
    studio, told = Studio(Job("c.yaml")), []
    studio.render()
    monkeypatch.setattr("linreg_viz.variant.read_rows", None)
    monkeypatch.setattr(studio, "_tell", told.append)
    studio.place = Place(0, studio.state["reels"][0]["beats"][2]["name"], 1)
    retitle("First", "Second")
    studio.render()
    first, whole = told[0]["draft"], told[1]["reels"][0]
    assert first["title"] == whole["title"] == "Second"
    assert len(first["patches"]) == 1 < len(whole["patches"])
    film = studio._values[0].shoot()
    picture = Image.open(BytesIO(b64decode(first["gif"]))).convert("RGB")
    assert psnr(picture, film.pixels(film.script.key_frames[2])) > 40


def test_the_value_on_screen_is_drawn_before_the_others_are_computed(monkeypatch):
    retitle("First", "First\nvary: {style.digits: [2, 3, 4]}")
    studio, told = Studio(Job("c.yaml")), []
    studio.render()
    monkeypatch.setattr(studio, "_tell", told.append)
    studio.place = Place(1, "result", 1)
    retitle("[2, 3, 4]", "[2, 5, many]")
    studio.render()
    assert "5" in told[0]["draft"]["value"] and "many" in told[1]["error"]
    assert len(told[1]["reels"]) == 3  # The last good figure.


@pytest.mark.parametrize("name", ["c.yaml", "base.yaml", "t.csv"])
def test_it_recovers_from_a_missing_file(page, name):
    with previewing() as address:
        page.goto(address)
        expect_figure(page, "First")
        Path(name).rename("away")
        expect(page.locator("#error")).to_contain_text(name)
        Path("away").rename(name)
        expect(page.locator("#error")).to_be_hidden()


def test_a_tab_outlives_a_restart_and_a_taken_port_is_explained(page, cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        outcome = cli("preview", "c.yaml", "--no-browser", "--port", port)
    assert (outcome.status, outcome.err.split(";")[0]) == (2, f"port {port} is in use")
    with previewing("--port", port) as address:
        page.goto(address)
        expect_figure(page, "First")
    expect(page.locator("#error")).to_contain_text("has stopped")
    retitle("First", "Second")
    with previewing("--port", port):
        expect_figure(page, "Second")
        expect(page.locator("#error")).to_be_hidden()
        assert page.reload().ok


def test_it_serves_nothing_else():
    with previewing() as address:
        url = urlsplit(address)
        assert url.hostname == "127.0.0.1"
        for path in [url.path, "/", "/t.csv", url.path + "c.yaml"]:
            connection = HTTPConnection(url.netloc)
            connection.request("GET", path)
            assert connection.getresponse().status == (200 if path == url.path else 404)
            connection.close()
