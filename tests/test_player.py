"""The player, in Chromium."""

import base64
import io
import re
from pathlib import Path

import numpy as np
import pytest
from looking import psnr
from PIL import Image
from playwright.sync_api import expect

from linreg_viz import deck, load

HOSTILE = '</script><b>&"$x'
SETTINGS = {"output.size": [640, 360], "animation.frames": 40, "title": HOSTILE}
BRISK = SETTINGS | {"animation.fps": 50, "animation.hold": 0}
MANUAL = Path(__file__).parents[1] / "docs/publishing.md"


def visit(page, lesson):
    page.goto(lesson.save("a.html").resolve().as_uri())
    return lesson.scene.script.stretches


def expect_at(page, **place):
    for name, value in place.items():
        expect(page.locator("canvas")).to_have_attribute(f"data-{name}", str(value))


def on_screen(page):
    shown = base64.b64decode(page.evaluate("canvas.toDataURL()").partition(",")[2])
    return np.asarray(Image.open(io.BytesIO(shown)))


def test_it_steps_by_keys_and_by_mouse_and_keeps_text_as_text(page):
    visit(page, load("outliers", SETTINGS | {"text.start": HOSTILE}))
    expect(page.locator("#play")).to_have_text("Pause")
    for key, frame in [("End", 39), ("ArrowLeft", 38), ("Home", 0), ("ArrowRight", 1)]:
        page.keyboard.press(key)
        expect_at(page, frame=frame)
    for name, frame in [("forward", 2), ("forward", 3), ("back", 2)]:
        page.get_by_role("button", name=f"One frame {name}").click()
        expect_at(page, frame=frame)
    assert page.title() == page.locator("h1").text_content() == HOSTILE


def test_any_jump_shows_its_frame_from_few_patches(page):
    lesson = load("gradient_descent", {"output.size": [640, 360]})
    visit(page, lesson)
    page.keyboard.press("Home")
    page.evaluate("""() => {
        const decode = createImageBitmap;
        window.createImageBitmap = (file) => (window.decoded++, decode(file));
    }""")
    for frame in np.random.RandomState(0).permutation(len(lesson.film.frames))[:10].tolist():
        page.evaluate("window.decoded = 0")
        page.locator("#scrub").fill(str(frame))
        expect_at(page, frame=frame)
        assert psnr(on_screen(page), lesson.film.pixels(lesson.film.frames[frame])) > 40
        assert page.evaluate("window.decoded") <= 24


def test_the_buttons_name_the_beat_on_screen_and_leave_space_to_play(page):
    stretches = visit(page, load("anscombe", SETTINGS))
    buttons = page.locator("#beats button")
    names = [button.get_attribute("aria-label") for button in buttons.all()]
    assert len(set(names)) == len(stretches) > len({name[3:] for name in names})
    page.locator("#scrub").fill(str(stretches[2][0]))
    expect(page.locator("[aria-current=true]")).to_have_text("3")
    buttons.nth(1).click()
    expect_at(page, frame=stretches[1][-1])
    page.keyboard.press("Space")
    expect(page.locator("#play")).to_have_text("Pause")
    expect(page.locator("[aria-current=true]")).not_to_have_text("2")


def test_it_plays_once_only_when_in_view_and_fetches_nothing(page, write):
    requests = []
    page.on("request", lambda request: requests.append(request.url.partition(":")[0]))
    load("outliers", BRISK | {"animation.loop": False}).save("a.html")
    post = '<div style="height: 3000px"></div><iframe src="a.html" width=700 height=500></iframe>'
    page.goto(write("post.html", post).resolve().as_uri())
    player = page.frame_locator("iframe")
    page.wait_for_timeout(1000)
    expect_at(player, frame=0)
    page.locator("iframe").scroll_into_view_if_needed()
    expect_at(player, frame=39)
    expect(player.locator("#play")).to_have_text("Play")
    assert set(requests) == {"file"}


def test_it_honours_reduced_motion(page):
    page.emulate_media(reduced_motion="reduce")
    visit(page, load("outliers", SETTINGS | {"output.poster": "first"}))
    expect(page.locator("#play")).to_have_text("Play")
    expect_at(page, frame=0)
    page.keyboard.press("Space")
    expect(page.locator("#play")).to_have_text("Pause")


def test_it_can_wait_after_each_beat(page):
    for stretch in visit(page, load("outliers", BRISK | {"animation.wait": True})):
        expect_at(page, frame=stretch[-1])
        expect(page.locator("#play")).to_have_text("Next")
        page.keyboard.press("Space")
    page.get_by_role("button", name="Wait after each step").click()
    expect(page.locator("#wait")).to_have_attribute("aria-pressed", "false")


@pytest.mark.parametrize("size", ["blog", "portrait", "square"])
def test_nothing_is_cut_off_and_the_documented_embed_fits(page, write, size):
    lesson = load("r_squared", {"output.size": size, "animation.frames": 5})
    lesson.save("output/r_squared.html")
    embed = re.search("```html\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)[1]
    spare = "innerHeight - byId('controls').getBoundingClientRect().bottom"
    for width in (375, 800):
        page.set_viewport_size({"width": width, "height": 480})
        page.goto(Path("output/r_squared.html").resolve().as_uri())
        assert page.evaluate(spare) >= -0.5
        assert page.evaluate("document.documentElement.scrollWidth") == width
        page.goto(write("post.html", embed).resolve().as_uri())
        fills = "Math.abs(canvas.clientWidth - innerWidth) < 3"
        page.frames[1].wait_for_function(f"{fills} && Math.abs({spare}) < 3")


def test_on_a_phone_the_caption_is_text_that_can_be_read(page):
    page.set_viewport_size({"width": 375, "height": 667})
    words = {"title": "Finding $\\theta_1$", "language": "de", "animation.frames": 5}
    lesson = load("r_squared", words)
    visit(page, lesson)
    page.keyboard.press("End")
    caption = page.locator("#captions .current")
    expect(caption).to_have_text(lesson.facts["beats"][-1]["caption"])
    expect(caption).to_be_in_viewport(ratio=1)
    expect(caption).to_have_css("font-size", "16px")
    assert (page.title(), page.locator("html").get_attribute("lang")) == ("Finding θ₁", "de")


def test_a_clicker_goes_through_a_deck_in_full_screen(page):
    lessons = [load(name, BRISK) for name in ("outliers", "r_squared")]
    lessons.insert(1, load("diagnostics", {"output.size": [640, 360]}))
    lessons.append(load("diagnostics", {"output.size": [640, 360], "vary": {"seed": [1, 2]}}))
    slides = [
        (lesson, value, stretch[-1])
        for lesson, each in enumerate(lessons)
        for value, variant in enumerate(each.variants)
        for stretch in variant.scene.script.stretches
    ]
    page.goto(deck(lessons, "week.html").resolve().as_uri())
    page.get_by_role("button", name="Full screen").click()
    expect(page.locator("main")).to_have_class(re.compile("full"))
    for lesson, value, frame in slides:
        expect_at(page, lesson=lesson, value=value, frame=frame)
        film = lessons[lesson].variants[value].film
        assert psnr(on_screen(page), film.pixels(film.frames[frame])) > 38
        page.keyboard.press("PageDown")
    expect(page.locator("#controls")).to_have_css("opacity", "0")
    page.reload()
    for lesson, value, frame in reversed(slides):
        expect_at(page, lesson=lesson, value=value, frame=frame)
        page.keyboard.press("PageUp")


def test_the_slider_keeps_its_place(page):
    rates = {"vary": {"training.learning_rate": [0.01, 0.3]}, "output.size": [640, 360]}
    lesson = load("gradient_descent", rates | {"animation.fps": 5})
    visit(page, lesson)
    page.get_by_role("button", name="3. ").click()
    page.locator("#vary").focus()
    page.keyboard.press("ArrowRight")
    fast = lesson.variants[1]
    expect_at(page, value=1, beat="learning", frame=fast.scene.script.stretches[2][-1])
    expect(page.locator("#value")).to_have_text("learning rate = 0.3")
    expect(page.locator("#play")).to_have_text("Play")
    assert psnr(on_screen(page), fast.film.pixels(fast.scene.script.key_frames[2])) > 40


@pytest.mark.parametrize("vary", [{}, {"seed": [1, 2, 3]}])
def test_max_size_holds_for_the_whole_page(vary):
    settings = SETTINGS | {"vary": vary}
    most = int(0.7 * load("outliers", settings).save("a.html").stat().st_size)
    assert (
        load("outliers", settings | {"output.max_size": most}).save("a.html").stat().st_size <= most
    )
