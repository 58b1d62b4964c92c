"""The command line. Every file here adds its commands, and imports heavy things only when run."""

import importlib
import pkgutil

from soloterm.cli.root import main

for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")

__all__ = ["main"]
