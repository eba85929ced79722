"""A JSON Schema for configs, from the same definitions that validate them."""

from typing import Any

from pydantic.json_schema import models_json_schema

from linreg_viz import catalog
from linreg_viz.config import bundled
from linreg_viz.story.wording import COMMON


def json_schema() -> dict[str, Any]:
    """Nothing is required, since any key may be inherited. A named scene narrows the keys."""
    scenes = {name: catalog.find_scene(name) for name in catalog.scene_names()}
    models = dict.fromkeys(scene.settings_type() for scene in scenes.values())
    definitions = models_json_schema([(model, "validation") for model in models])[1]["$defs"]
    parent = {"type": "string", "examples": list(bundled.lessons())}
    extends = {
        "description": "A bundled lesson or a file to start from, or a list of them.",
        "anyOf": [parent, {"type": "array", "items": parent}],
    }
    variants: dict[str, list[Any]] = {}
    narrowings, sections = [], {name: {"type": "object"} for name in scenes}
    for name, scene in scenes.items():
        properties = definitions[scene.settings_type().__name__]["properties"]
        for key, schema in properties.items():
            if schema not in variants.setdefault(key, []):
                variants[key].append(schema)
        sentences = {
            key: {"type": "string", "default": text}
            for key, text in {**COMMON, **scene.sentences}.items()
        }
        text = {"properties": sections | sentences, "additionalProperties": False}
        narrowings.append(
            {
                "if": {"properties": {"scene": {"const": name}}, "required": ["scene"]},
                "then": {
                    "properties": {**properties, "extends": extends, "text": text},
                    "additionalProperties": False,
                },
            }
        )
    every = {
        key: found[0] if len(found) == 1 else {"anyOf": found} for key, found in variants.items()
    }
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "linreg-viz config",
        "type": "object",
        "properties": every
        | {
            "extends": extends,
            "text": every["text"] | {"additionalProperties": True},
            "scene": every["scene"] | {"enum": list(scenes)},
        },
        "additionalProperties": False,
        "allOf": narrowings,
        "$defs": {
            k: v for k, v in definitions.items() if k not in {model.__name__ for model in models}
        },
    }
