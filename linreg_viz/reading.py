"""From a tree to a scene class and its settings, with all the mistakes reported together."""

import re
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from linreg_viz import catalog
from linreg_viz.config.language import Language
from linreg_viz.config.layers import Layers, is_bundled
from linreg_viz.config.nodes import Node
from linreg_viz.config.retired import RETIRED, migrate_sentences
from linreg_viz.config.settings import Settings, Unused
from linreg_viz.config.translation import apply_language
from linreg_viz.config.validation import validate
from linreg_viz.config.varying import Variation
from linreg_viz.errors import KeyPath, LessonError, Problem, listing, suggest
from linreg_viz.scene import Scene
from linreg_viz.story.wording import COMMON

SHARED_KEYS = {
    "style",
    "output",
    "animation",
    "text",
    "seed",
    "hide",
    "axes",
    "beats",
    "annotations",
    "vary",
    "language",
}


def is_shared(path: Path, layers: Layers) -> bool:
    """Whether the file holds a language, or only settings for others to extend."""
    tree, found = layers.resolve(path), list[Problem]()
    if _is_language(tree):
        if not validate(tree, Language, found):
            raise tree.locate(found)
        return True
    data = tree.find("data")
    has_rows = data and not (isinstance(data.value, dict) and data.value.keys() <= {"symbols"})
    if has_rows or not tree.value.keys() - {"data"} <= SHARED_KEYS:
        return False
    Variation.of(tree)
    tree.value.pop("vary", None)
    apply_language(tree, layers)
    found += _choose_sentences(tree, None, layers.notes)
    validate(tree, Settings, found)
    if problems := layers.problems + [p for p in found if p.key[0] in SHARED_KEYS]:
        raise tree.locate(problems)
    return True


def _is_language(tree: Node) -> bool:
    keys = tree.value.keys()
    return bool(keys & {"code", "sentences"} and not keys & {"scene", "data"})


def read_settings(
    tree: Node, scenes: Iterable[type[Scene[Any]]], layers: Layers
) -> tuple[type[Scene[Any]], Settings]:
    found, traps = list[Problem](), layers.problems
    if _is_language(tree):
        message = "this is a language; name its file in a lesson, as in --set language=fr.yaml"
        raise tree.locate([Problem(message)])
    name = tree.find("scene")
    if name is None or not isinstance(name.value, str):
        misspelt = [
            Problem(f"unknown key; did you mean {meant}?", (key,))
            for key in tree.value.keys() - {"scene"}
            for meant in get_close_matches(key.lower(), ["scene", "extends"], 1, 0.7)
        ]
        message = f"extend a lesson, or name a scene: {listing(catalog.scene_names())}"
        raise LessonError.of(traps + (misspelt or [Problem(message, ("scene",))]))
    try:
        scene = catalog.find_scene(name.value, scenes)
    except LessonError as error:
        raise LessonError.of(traps + error.problems) from None

    apply_language(tree, layers)
    _drop_other_scenes_keys(tree, scene)
    found += _choose_sentences(tree, scene, layers.notes)
    settings = validate(tree, scene.settings_type(), found)
    found += unused(tree, settings.unused()) if settings else []
    trapped = {problem.key for problem in traps}
    if problems := traps + [problem for problem in found if problem.key not in trapped]:
        raise LessonError.of(problems)
    assert settings
    settings.set_lesson_keys(key for key, node in tree.value.items() if is_bundled(node))
    return scene, settings


def _drop_other_scenes_keys(tree: Node, scene: type[Scene[Any]]) -> None:
    """Such as `group`, inherited from a parent that names another scene."""
    for key in tree.value.keys() - scene.settings_type().model_fields.keys():
        if tree.value[key].origin.inherited and any(
            key in other.settings_type().model_fields for other in catalog.bundled_scenes()
        ):
            del tree.value[key]


def _choose_sentences(
    tree: Node, scene: type[Scene[Any]] | None, notes: list[str]
) -> list[Problem]:
    """Leaves under `text` what this scene says, since one file may word a whole course."""
    node, problems = tree.find("text"), []
    if not (node and isinstance(node.value, dict)):
        return []
    text, name = node.value, scene.name() if scene else ""
    for section in [key for key, entry in text.items() if isinstance(entry.value, dict)]:
        if section == name:
            for key, entry in text.pop(section).value.items():
                if key not in text or text[key].origin.inherited or not entry.origin.inherited:
                    text[key] = entry
        elif section in catalog.scene_names() or (scene and text[section].origin.inherited):
            del text[section]
    if scene is None:
        return []
    notes += migrate_sentences(text, name)
    known = {**COMMON, **scene.sentences}
    for key in [key for key in text if key not in known]:
        if text[key].origin.inherited and any(
            key in other.sentences or key in RETIRED.get(other.name(), ())
            for other in catalog.bundled_scenes()
        ):
            del text[key]
        else:
            message = f"this scene has no such sentence; {suggest(key, known)}"
            problems.append(Problem(message, ("text", key)))
    return problems


def idle_in(scene: Scene[Any], tree: Node) -> Unused:
    """Keys whose lack of effect shows only in the layers, or in the computed scene."""

    def is_own(*key: str) -> bool:
        return not tree.origin_of(("data", *key)).inherited

    spec = scene.settings.data
    added = [name for name in spec.columns if is_own("columns", name)]
    formulas = [getattr(f, "text", "") for name, f in spec.columns.items() if name not in added]
    inherited = " ".join([*spec.x, spec.y or "", *formulas, *scene.data.names]).casefold()
    is_read = any(re.search(rf"(?<!\w){re.escape(n.casefold())}(?!\w)", inherited) for n in added)
    is_read = is_read or bool(scene.settings.model)
    if added and not (is_own("x") or is_own("y") or spec.where or scene.group_keys or is_read):
        yield ("data", "columns", added[0]), "the inherited data.x and data.y do not use it"
    if scene.script.is_still:
        for key in ("frames", "fps", "speed", "loop", "wait"):
            yield ("animation", key), "this scene is a still"
        yield ("output", "poster"), "this scene is a still"


def unused(tree: Node, idle: Iterable[tuple[KeyPath, str]]) -> Iterator[Problem]:
    """What is inherited may go unused: a course's settings serve all kinds of lesson."""
    for key, reason in idle:
        if (node := tree.find(*key)) and not node.origin.inherited:
            yield Problem(f"this has no effect, because {reason}; remove it", key)
