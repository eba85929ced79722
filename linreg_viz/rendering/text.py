"""A lesson's facts as JSON, and its alt text."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any


def to_json(facts: Mapping[str, Any], escaped: bool = False) -> str:
    return json.dumps(facts, indent=2, ensure_ascii=escaped, allow_nan=False) + "\n"


def write_json(facts: Mapping[str, Any], path: Path) -> None:
    path.write_bytes(to_json(facts).encode())


def write_summary(facts: Mapping[str, Any], path: Path) -> None:
    path.write_bytes(f"{facts['summary']}\n".encode())
