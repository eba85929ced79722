"""Puts off importing what our libraries ask for at once, but a figure never uses.

importlib's LazyLoader would not do: any `import` statement that names its module loads it.
"""

import sys
from importlib import import_module
from importlib.util import find_spec, module_from_spec
from types import ModuleType
from typing import Any


class _Deferred(ModuleType):
    def __getattr__(self, name: str) -> Any:
        return getattr(_loaded(self), name)


def defer(name: str, *functions: str) -> None:
    """The module runs when it is first used. Its `functions` can be imported before that."""
    if name in sys.modules or not (spec := find_spec(name)):
        return
    sys.modules[name] = module = module_from_spec(spec)
    package, _, last = name.rpartition(".")
    if package:
        setattr(import_module(package), last, module)
    vars(module).update({function: _forwarded(module, function) for function in functions})
    module.__class__ = _Deferred


def _forwarded(module: ModuleType, function: str) -> Any:
    return lambda *args, **options: getattr(_loaded(module), function)(*args, **options)


def _loaded(module: Any) -> Any:
    if isinstance(module, _Deferred):
        module.__class__ = ModuleType  # type: ignore[assignment]
        module.__spec__.loader.exec_module(module)  # type: ignore[union-attr]
    return module
