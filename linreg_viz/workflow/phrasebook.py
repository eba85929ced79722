"""A language file to start from, with every phrase that the scenes and bundled lessons say."""

import json
from pathlib import Path

from linreg_viz import catalog
from linreg_viz.config import bundled
from linreg_viz.config.language import MONTHS
from linreg_viz.config.layers import Layers
from linreg_viz.config.translation import bundled_phrases, codes
from linreg_viz.errors import LessonError, suggest
from linreg_viz.story.wording import COMMON, has_words

HEAD = f"""# Translate what stands after each colon, and keep the {{names}}.
code: en
numbers: '1,234.5'
percent: 12%
money: €12
plural: n != 1   # which form of {{rows|row|rows}} the number n takes, from 0
lowercase: true  # whether a label loses its capital within a sentence
singulars: {{years: year, days: day, hours: hour, minutes: minute, seconds: second}}
months: [{", ".join(MONTHS.split())}]
short_months: [{", ".join(month[:3] for month in MONTHS.split())}]
month_format: '{{month}} {{year}}'
day_format: '{{day}} {{month}} {{year}}'
sentences:
"""


def phrases() -> dict[str, str]:
    """Each with the first place where it is said."""
    places = {"every scene": [*COMMON.values()]}
    for scene in catalog.bundled_scenes():
        places[f"the scene {scene.name()}"] = [*scene.sentences.values()]
    for name, lesson in bundled.lessons().items():
        tree = Layers().resolve(lesson.path)
        places[f"the lesson {name}"] = [phrase.english for phrase in bundled_phrases(tree)]
    found: dict[str, str] = {}
    for place, texts in places.items():
        found |= {text: place for text in texts if has_words(text) and text not in found}
    return found


def write_language(path: Path, code: str) -> Path:
    path, text = path if path.suffix else path.with_suffix(".yaml"), _language_file(code)
    if path.exists() or path.is_symlink():
        raise LessonError(f"{path} already exists; choose another name")
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("x", encoding="utf-8") as file:
        file.write(text)
    return path


def _language_file(code: str) -> str:
    if code in codes():
        return (bundled.folder_of("languages") / f"{code}.yaml").read_text(encoding="utf-8")
    if code != "en":
        raise LessonError(f"no language is called {code}; {suggest(code, ['en', *codes()])}")
    lines, last = [], ""
    for text, place in phrases().items():
        quoted = json.dumps(text, ensure_ascii=False)
        lines += [f"  # From {place}\n"] * (place != last) + [f"  {quoted}: {quoted}\n"]
        last = place
    return HEAD + "".join(lines)
