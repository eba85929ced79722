"""Finds scene classes by name, bundled or from a plugin."""

from collections.abc import Iterable, Iterator
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from linreg_viz.config.bundled import folder_of, lessons
from linreg_viz.errors import LessonError, listing, suggest
from linreg_viz.inputs import read_input

if TYPE_CHECKING:
    from linreg_viz.scene import Scene

    SceneType = type[Scene[Any]]


def scene_names() -> list[str]:
    return sorted(path.stem for path in folder_of("scenes").glob("[!_]*.py"))


def bundled_scenes() -> Iterator[SceneType]:
    return map(find_scene, scene_names())


def find_scene(name: str, own: Iterable[SceneType] = ()) -> SceneType:
    by_name = {scene.name(): scene for scene in own}
    if name in by_name:
        if lacking := listing(sorted(by_name[name].__abstractmethods__)):
            raise LessonError(f"the class {by_name[name].__name__} must define {lacking}", "scene")
        return by_name[name]
    if name not in scene_names():
        advice = suggest(name, [*by_name, *scene_names()])
        advice += "; a scene of your own needs --plugin" * advice.startswith("choose")
        if name in lessons():
            advice = f"it is a lesson, so write extends: {name}"
        raise LessonError(f"no scene is called {name}; {advice}", "scene")
    return scenes_in(import_module(f"linreg_viz.scenes.{name}"))[0]


def scenes_in(module: ModuleType) -> list[SceneType]:
    from linreg_viz.scene import Scene

    classes = [item for item in vars(module).values() if isinstance(item, type)]
    return [c for c in classes if issubclass(c, Scene) and c.__module__ == module.__name__]


def load_plugins(paths: Iterable[Path]) -> list[SceneType]:
    return [scene for path in paths for scene in load_plugin(path)]


def load_plugin(path: Path) -> list[SceneType]:
    """Run a Python file that the user named on the command line, and return its scenes."""
    import sys
    from importlib.util import module_from_spec, spec_from_file_location

    spec = spec_from_file_location(f"linreg_viz_plugin_{path.stem}", path)
    if not (path.is_file() and spec and spec.loader):
        raise LessonError(f"--plugin needs a Python file, and {path} is not one")
    module = sys.modules[spec.name] = module_from_spec(spec)
    # Compiled from the source: a cached .pyc can miss an edit made within the same second.
    exec(compile(read_input(path), path, "exec"), vars(module))
    if not (scenes := scenes_in(module)):
        raise LessonError(f"{path} defines no subclass of linreg_viz.Scene")
    return scenes
