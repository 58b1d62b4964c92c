"""Finding what the files of a folder define, so that a new file needs no wiring."""

import importlib
import pkgutil
from typing import TypeVar

T = TypeVar("T")


def defined_in(package: str, kind: type[T]) -> list[T]:
    """Load every file of a package, and give the objects of this kind at their top level."""
    names = [
        found.name for found in pkgutil.iter_modules(importlib.import_module(package).__path__)
    ]
    modules = [importlib.import_module(f"{package}.{name}") for name in names]
    return [each for module in modules for each in vars(module).values() if isinstance(each, kind)]
