"""The bundled languages, and a teacher's own."""

import re
from pathlib import Path

import pytest
import yaml
from looking import all_texts, text_faults
from making import refusal

from linreg_viz import catalog, load
from linreg_viz.config import bundled
from linreg_viz.config.translation import codes
from linreg_viz.markup import markup, placeholders, tints
from linreg_viz.story.wording import COMMON
from linreg_viz.workflow.phrasebook import phrases

MONTHLY = "Monat;Umsatz (€)\n" + "".join(
    f"{month} 2024;{1000 + 90 * i + 70 * (i % 2)},5\n"
    for i, month in enumerate("Januar Februar März April Mai Juni Juli Aug Sept Okt".split())
)


def sentences(code):
    path = bundled.folder_of("languages") / f"{code}.yaml"
    return yaml.load(path.read_bytes(), yaml.BaseLoader)["sentences"]


@pytest.mark.parametrize("code", codes())
def test_a_language_is_complete_and_keeps_every_number_and_colour(code):
    def parts(text):
        marked = markup(text)
        return placeholders(marked), {role for _, role in tints(marked)}

    translated = sentences(code)
    assert translated.keys() == phrases().keys()
    assert [text for english, text in translated.items() if parts(text) != parts(english)] == []


@pytest.mark.parametrize("name", bundled.lessons())
def test_no_german_is_clipped_or_overlaps_and_no_english_is_left(name):
    lesson = load(name, {"language": "de"})
    assert (text_faults(lesson, 3), lesson.notes) == ([], load(name).notes)
    shown = " ".join(all_texts(lesson))
    assert not re.findall(r"\b(?:the|and|of|is|with|rows?|line|error|data|each)\b", shown, re.I)


def test_the_numbers_are_the_same_in_every_language():
    runs = [load("gradient_descent", {"language": code}).facts["runs"] for code in ["en", *codes()]]
    assert all(each == runs[0] for each in runs)


def test_months_money_and_numbers_are_written_and_read_in_german(write):
    write("t.csv", MONTHLY)
    lesson = load({"scene": "r_squared", "language": "de", "data": {"file": "t.csv"}})
    texts = all_texts(lesson)
    assert {"März 2024", "1.200"} <= set(texts)
    assert any(re.search(r"\d\xa0€", text) for text in texts)
    assert re.search(r"\d\xa0%", lesson.facts["summary"])


def test_a_starter_reads_spanish_dates(cli, write):
    write("t.csv", "día,ventas\n" + "".join(f"{d} de marzo de 2026,{d * d}\n" for d in range(1, 9)))
    assert cli("new", "n", "--data", "t.csv", "--set", "language=es").status == 0
    assert load("n.yaml").facts["time"]["día"]["since"] == "2026-03-01"


def test_the_authors_words_and_style_win(write):
    write("course.yaml", "language: de\ntext: {epoch: Runde}\nstyle: {numbers: '1234.5'}")
    write("c.yaml", "extends: [gradient_descent, course.yaml]\ntitle: Model")
    lesson = load("c.yaml")
    assert (lesson.scene.title, lesson.scene.say("epoch")) == ("Model", "Runde")
    assert "ŷ = 17.7 + 1.72 x" in all_texts(lesson)


def test_a_teacher_adds_a_language_with_three_plurals(cli, write):
    assert cli("language", "pl").status == 0 and cli("language", "pl.yaml").status == 2
    assert load("groups", {"language": "pl.yaml"}).facts == load("groups").facts
    english = catalog.find_scene("degree_sweep").sentences["k_fold"]
    rule = "where(n == 1, 0, where(2 <= n % 10 <= 4 and not 12 <= n % 100 <= 14, 1, 2))"
    own = {"plural": rule, "sentences": {english: "{folds} {folds|część|części|kawałków}"}}
    write("pl.yaml", yaml.dump(own))
    for folds, words in [(3, "3 części"), (12, "12 kawałków"), (22, "22 części")]:
        settings = {"language": "pl.yaml", "validation": "k_fold", "folds": folds}
        lesson = load("degree_sweep", settings)
        assert lesson.scene.credit().endswith(words)
    assert "stay in English" in lesson.notes[0]


@pytest.mark.parametrize(
    ("content", "advice"),
    [
        ("months: [a, b]", "at least 12"),
        ("plural: m != 1", "formula of n alone"),
        ("day_format: '{tag}'", "use only"),
        ("percent: '%'", "the number 12"),
        ("sentenses: {}", "did you mean sentences"),
    ],
)
def test_a_mistake_in_a_language_names_its_line(write, content, advice):
    write("xx.yaml", f"code: xx\n{content}")
    message = refusal("r_squared", {"language": "xx.yaml"})
    assert message.startswith("xx.yaml:2") and advice in message
    assert "choose from en, de, es" in refusal("r_squared", {"language": "french"})


def test_a_sentence_that_cannot_be_filled_stays_english(write):
    write("xx.yaml", yaml.dump({"sentences": {COMMON["data"]: "{nothing}"}}))
    lesson = load("correlation", {"language": "xx.yaml"})
    assert "Each dot is one row" in lesson.facts["summary"]
    assert any("no {nothing}" in note for note in lesson.notes)


def test_a_language_file_beside_the_configs_is_no_lesson(cli, write):
    cli("language", "fr.yaml", "--from", "es")
    write("a.yaml", "extends: diagnostics\nlanguage: fr.yaml")
    assert cli("render", ".").status == 0 and Path("output/a.png").exists()


def test_plurals_work_in_a_title_and_leave_maths_alone():
    words = {"title": "{rows} {rows|day|days}", "text.question": r"$\mu_{y|x}$"}
    scene = load("r_squared", words).scene
    assert (scene.title, scene.say("question")) == ("100 days", r"$\mu_{y|x}$")
