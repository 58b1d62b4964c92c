"""How a feature declares itself, and how the core finds features without naming any.

A feature is a folder in `soloterm/story/` or `soloterm/features/` whose `__init__.py` holds a
`FEATURE`. That file imports nothing but this one, so every declaration can be read at start-up.
The rest of the folder is loaded when it is needed, a whole part at a time.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from importlib import import_module
from pkgutil import iter_modules, walk_packages
from types import ModuleType
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")

_PARENTS = ("soloterm.story", "soloterm.features")


class Setting(NamedTuple):
    """A setting that `/set` can change. Its first value is the default."""

    summary: str
    values: tuple[str, ...]


class EntryStyle(NamedTuple):
    """How the Journal pane shows one kind of entry. Styles are names from the theme."""

    words: str = ""
    """The style of its words, if not that of prose."""
    detail: str = "quiet"
    """The style of its detail."""
    folds_over: int = 8
    """A detail of more lines than this is folded away."""
    mark: str = ""
    """A sign that stands before its words."""
    shows_its_top: bool = False
    """A new entry that is too long for the pane is shown from its first line."""


@dataclass(frozen=True, slots=True)
class Shortcut:
    """A key that works everywhere, and that the settings file can change.

    It plays its `line`, or else goes to the pane of its name, or else the screen knows what to do.
    """

    key: str
    summary: str
    line: str = ""
    gives_way: bool = True
    """A player may bind its key to something else. A new shortcut must allow that, because the
    player may have bound the key already."""
    footer: str = ""
    """Its label in the footer, while the campaign plays by its feature's `rules`."""


@dataclass(frozen=True, eq=False)
class Feature:
    """What one folder adds to soloterm, and when a campaign uses it.

    A feature with no `choices`, `tables` or `states` is in use in every campaign.
    """

    order: int
    """Its place in the help, the palette and the reference, lowest first."""
    parts: tuple[str, ...] = ("commands",)
    """The files or subfolders that the core loads. The usual ones are `models`, `commands` (with
    the offers and the help), `views`, `screen`, `export`, `importers` and `fight_system`."""
    settings: Mapping[str, Setting] = field(default_factory=dict)
    """The settings that it adds."""
    choices: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The values that it gives to settings, such as `{"fights": ("yoma",)}`. The feature is in use
    while one of them is chosen. Two keys are chosen by the game file and not by `/set`: `encounter`
    in its `[preset]`, and `sheet-rules`, which is `rules` in its `[sheet]`."""
    tables: tuple[str, ...] = ()
    """Its tables in the campaign file. The feature is in use while one of them has a row."""
    states: tuple[str, ...] = ()
    """The keys of some of its `State`s. The feature is in use while one of them is kept."""
    keys: Mapping[str, Shortcut] = field(default_factory=dict)
    """The keys that it adds, by the name that the settings file and `/key` use."""
    entry_styles: Mapping[str, EntryStyle] = field(default_factory=dict)
    """By kind, for those of its journal entries that do not look like any other."""
    always_listed: tuple[str, ...] = ()
    """The commands, help topics and settings that are listed even while it is not in use, such as
    the command that starts it."""
    package: str = ""
    """Filled in when the feature is found."""

    @property
    def name(self) -> str:
        return self.package.rpartition(".")[2]

    def load(self, part: str) -> ModuleType | None:
        """Import one of its parts with every file in it, if it has such a part."""
        return load_package(f"{self.package}.{part}") if part in self.parts else None


def files_of(name: str) -> Iterator[str]:
    """The name of a module, or the names of a package and of every file in it."""
    yield name
    for file in walk_packages(getattr(import_module(name), "__path__", []), f"{name}."):
        yield file.name


@cache
def load_package(name: str) -> ModuleType:
    """Import a module, or a package with every file in it."""
    for file in files_of(name):
        import_module(file)
    return import_module(name)


@cache
def features() -> tuple[Feature, ...]:
    """Every feature, in order."""
    packages = [
        f"{parent}.{folder.name}"
        for parent in _PARENTS
        for folder in iter_modules(import_module(parent).__path__)
        if folder.ispkg
    ]
    found = (replace(import_module(package).FEATURE, package=package) for package in packages)
    return tuple(sorted(found, key=lambda feature: (feature.order, feature.name)))


@cache
def feature_of(module: str) -> Feature | None:
    """The feature whose folder holds this module."""
    return next((each for each in features() if f"{module}.".startswith(f"{each.package}.")), None)


def choices_for(setting: str) -> dict[str, Feature]:
    """Each value that a feature gives to this setting, with that feature."""
    return {value: each for each in features() for value in each.choices.get(setting, ())}


def load_all(part: str) -> None:
    for feature in features():
        feature.load(part)


def place_of(module: str) -> tuple[int, bool, str]:
    """Where a module's commands stand in a list: by feature, and the file named for it first."""
    feature = feature_of(module)
    if feature is None:
        return 0, False, module
    return feature.order, not module.endswith(f".{feature.name}"), module


class Hook(Generic[T]):
    """A place in the core where features add a function or a class.

    The core makes one, such as `FINDERS: Hook[Finder] = Hook("commands")`, and a feature writes
    `@FINDERS.add` above a function in the named part of its folder. What a hook gives back, and in
    which order, never depends on what happened to be imported before.
    """

    def __init__(self, part: str) -> None:
        self._part = part
        self._added: list[tuple[Feature | None, T]] = []

    def add(self, item: T) -> T:
        self._added.append((feature_of(item.__module__), item))
        self._added.sort(key=lambda pair: place_of(pair[1].__module__))
        return item

    def of(self, chosen: Iterable[Feature]) -> list[T]:
        """What these features add, such as the features that a campaign has in use."""
        wanted = tuple(chosen)
        for feature in wanted:
            feature.load(self._part)
        return [item for owner, item in self._added if owner is None or owner in wanted]

    def all(self) -> list[T]:
        """What every feature adds, whether it is in use or not."""
        return self.of(features())
