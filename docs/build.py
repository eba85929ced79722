"""Rebuilds the gallery, the reference and their images from the product itself."""

import inspect
import json
import re
from collections import defaultdict
from pathlib import Path

import yaml

from linreg_viz import Settings, catalog, limits, load
from linreg_viz.config import bundled
from linreg_viz.story.wording import COMMON
from linreg_viz.workflow.schema import json_schema

DOCS = Path(__file__).parent
NOTICE = "<!-- Written by `make docs`. -->"
SMALL = {"output.size": [800, 450], "animation.fps": 10, "output.max_size": "250kB"}
BOUNDS = {
    "minimum": "≥ {:,.12g}",
    "exclusiveMinimum": "> {:,.12g}",
    "maximum": "≤ {:,.12g}",
    "exclusiveMaximum": "&lt; {:,.12g}",
    "maxItems": "up to {:,} entries",
    "ge": "≥ {:,.12g}",
    "le": "≤ {:,.12g}",
}
LIMITS = {
    "Rows": limits.ROWS,
    "Columns": limits.COLUMNS,
    "Rows × columns under `data.columns`": limits.CELLS,
    "Rows × the terms of a model, its intercept included": limits.MODEL_CELLS,
    "Rows × operations in formulas": limits.WORK,
    "Rows × terms × resamples, or epochs on random rows": limits.WORK,
    "Rows × features × trees × levels": limits.WORK,
    "Trees × leaves": limits.LEAVES,
    "Features, or a model's terms": limits.FEATURES,
    "Levels in a column of groups": limits.LEVELS,
    "Bytes in a data file": limits.FILE_BYTES,
    "Epochs": limits.EPOCHS,
    "Updates in a run": limits.UPDATES,
    "Updates in a run × terms": limits.MODEL_CELLS,
    "Degree": limits.DEGREE,
    "Frames": limits.FRAMES,
    "Pixels on a side": limits.LARGEST_SIDE,
    "Pixels": limits.PIXELS,
    "Frames × pixels": limits.FRAME_PIXELS,
    "Bytes in a config": limits.YAML_BYTES,
    "Levels of nesting, and files extended": limits.YAML_NESTING,
    "Values in a config, with aliases expanded": limits.YAML_VALUES,
    "Characters in a formula": limits.FORMULA_CHARACTERS,
    "Characters in a title, label or sentence": limits.TEXT_CHARACTERS,
    "Values under `vary`": limits.VARIED_VALUES,
    "Lessons in a deck, counting each value": limits.DECK_LESSONS,
    "Bytes in a deck's template, unpacked": limits.FILE_BYTES,
}


def picture(name):
    """The lesson at gallery size, and the name of its image."""
    if load(name).scene.script.is_still:
        return load(name), f"{name}.png"
    return load(name, SMALL), f"{name}.gif"


def gallery():
    parts = [
        NOTICE,
        "# Gallery",
        "In teaching order. Draw any of them with `linreg-viz render NAME`. The data are "
        "made up, except for Anscombe's.",
    ]
    for name, entry in bundled.lessons().items():
        lesson, image = picture(name)
        alt = lesson.facts["summary"].replace('"', "&quot;").replace("<", "&lt;")
        parts += [f"## {entry.unit}"] * (f"## {entry.unit}" not in parts)
        parts += [
            f"### [{name}](../configs/{name}.yaml)",
            entry.point,
            f'<img src="images/{image}" width="800" alt="{alt}">',
        ]
    return "\n\n".join(parts) + "\n"


def table(heads, rows):
    lines = [heads, ["---"] * len(heads), *rows]
    return "\n".join(
        "| " + " | ".join(c.replace("|", "\\|") for c in line) + " |" for line in lines
    )


def within(schema, definitions):
    """A schema and every schema inside it, short of a section's own keys."""
    yield schema
    referred = [definitions[schema["$ref"].rpartition("/")[2]]] if "$ref" in schema else []
    items = [s for k in ("items", "additionalProperties") if isinstance(s := schema.get(k), dict)]
    for inner in [*schema.get("anyOf", []), *referred, *items]:
        yield from within(inner, definitions)


def keys(properties, definitions, prefix=""):
    for key, schema in properties.items():
        found = list(within(schema, definitions))
        choices = dict.fromkeys(
            c for s in found for c in s.get("enum", [s["const"]] if "const" in s else [])
        )
        bounds = {k: v for s in found for k, v in s.items() if k in BOUNDS}
        allowed = [
            *(f"`{str(c).lower()}`" for c in choices),
            *(BOUNDS[k].format(v) for k, v in bounds.items()),
        ]
        default = schema.get("default")
        shown = (
            ""
            if default in (None, "", [], {}, [None, None])
            else f"`{json.dumps(default)}`".replace('"', "")
        )
        yield [
            f"`{prefix}{key}`",
            schema["description"],
            ", ".join(allowed),
            shown,
        ]
        for section in (s for s in found if "properties" in s):
            if key == "y":  # It has the keys of x.
                break
            own = {k: v for k, v in section["properties"].items() if key != "runs" or k == "label"}
            named = "NAME." * ("additionalProperties" in schema and "properties" not in schema)
            yield from keys(own, definitions, f"{prefix}{key}.{named}")
            break


def sentences(texts):
    rows = [
        [f"`{key}`", f"`{text}`", " ".join(f"`{{{name}}}`" for name in getattr(text, "also", ()))]
        for key, text in texts.items()
    ]
    body = table(["Under `text`", "Default", "May also quote"], rows)
    return f"<details><summary>Sentences</summary>\n\n{body}\n\n</details>"


def reference():
    schema, heads = json_schema(), ["Key", "Meaning", "Takes", "Default"]
    definitions = schema["$defs"]
    scenes = {
        n["if"]["properties"]["scene"]["const"]: n["then"]["properties"] for n in schema["allOf"]
    }
    shared = {key: schema["properties"][key] for key in ["extends", *Settings.model_fields]}
    parts = [
        NOTICE,
        "# Reference",
        "## Every scene",
        table(heads, keys(shared, definitions)),
        sentences({key: text for key, text in COMMON.items() if text}),
    ]
    stories = defaultdict(list)
    for name in bundled.lessons():
        facts = load(name).facts
        names = [[beat["name"] for beat in facts["beats"]], facts["panels"]]
        stories[facts["scene"]].append([name, *(", ".join(f"`{n}`" for n in ns) for ns in names)])
    for name, properties in scenes.items():
        scene = catalog.find_scene(name)
        own = {key: value for key, value in properties.items() if key not in shared}
        fewest, most = scene.features
        purpose = inspect.getmodule(scene).__doc__
        takes = "one feature" if most == 1 else f"{fewest} to {most} features"
        parts += [f"## {name}", f"{purpose} It takes {takes}."]
        parts.append(table(["Lesson", "Beats", "Panels"], stories[name]))
        parts += [table(heads, keys(own, definitions))] * bool(own) + [sentences(scene.sentences)]
    parts += ["## Limits", table(["What", "At most"], [[k, f"{v:,}"] for k, v in LIMITS.items()])]
    return "\n\n".join(parts) + "\n"


def draw():
    for name in bundled.lessons():
        lesson, image = picture(name)
        lesson.save(DOCS / "images" / image)
    readme = (DOCS.parent / "README.md").read_text(encoding="utf-8")
    load(yaml.safe_load(re.search("```yaml\n(.*?)```", readme, re.DOTALL)[1])).save(
        DOCS / "images/readme.gif"
    )
    configs = (DOCS / "configs.md").read_text(encoding="utf-8")
    edited = yaml.safe_load(re.search("```yaml\n(# edited.*?)```", configs, re.DOTALL)[1])
    for name, config in (("before", "gradient_descent"), ("after", edited)):
        load(config, {"output.size": [960, 540]}).save(DOCS / f"images/{name}.png")


PAGES = {"gallery.md": gallery, "reference.md": reference}

if __name__ == "__main__":
    for page, write in PAGES.items():
        (DOCS / page).write_text(write(), encoding="utf-8")
    draw()
