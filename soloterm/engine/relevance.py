"""What the palette, Tab, the help and /set list in this game, and what they list first.

Everything is named as those lists label it: `/burn`, `/set heroic`, or a help topic's name.
Whatever is left out of the lists still works, and a search still finds it.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from soloterm.content.presets import presets
from soloterm.engine.play import Play
from soloterm.engine.ranks import Rank
from soloterm.engine.registry import action_in, known_action, registry
from soloterm.engine.reply import Item
from soloterm.rules import macros
from soloterm.rules.features import Hook, feature_of, features
from soloterm.rules.settings import Preset
from soloterm.store import named_rows
from soloterm.store.models import settings
from soloterm.store.models.macros import Macro


class Hide(NamedTuple):
    """Leave these out of the lists."""

    labels: Sequence[str]


class Lead(NamedTuple):
    """List these first. Of the leads that have a rank, only the most pressing one counts."""

    labels: Sequence[str]
    rank: Rank | None = None


RELEVANCE: Hook[Callable[[Play], Iterable[Hide | Lead]]] = Hook("commands")
"""What a feature in use hides and puts first at this moment."""

_SCENE = ("/scene", "/goal")
_EVERYDAY = (
    "/ask", "/roll", "/table", "/thread", "/about", "/hero", "/foe", "/dungeon", "/recap", "/undo",
)  # fmt: skip


def _wishes(play: Play) -> list[Hide | Lead]:
    return [wish for wishes in RELEVANCE.of(play.features) for wish in wishes(play)]


def _of_unused_features(play: Play) -> Iterator[str]:
    """Their commands, help topics and settings, apart from those that they always list."""
    known = registry()
    modules = {f"/{name}": each.run.__module__ for name, each in known.actions.items()}
    modules |= {f"/{name}": action_in(play, name).run.__module__ for name in known.stand_ins}
    modules |= {name: each.write.__module__ for name, each in known.topics.items()}
    keys_in_use = {name for feature in play.features for name in feature.keys}
    for feature in set(features()) - set(play.features):
        labels = [label for label, module in modules.items() if feature_of(module) is feature]
        labels += [f"/set {key}" for key in feature.settings]
        labels += [f"/key {name}" for name in feature.keys if name not in keys_in_use]
        yield from (label for label in labels if label not in feature.always_listed)


def _macros_of(game: Preset) -> dict[str, str]:
    """Read from the raw file, so that Tab does not wait for the schema of games to load."""
    return dict(game.data.get("macros", {}))


def _macros_in_play(play: Play) -> list[str]:
    return [name for game in settings.presets_in_play(play.db) for name in _macros_of(game)]


def _left_by_other_games(play: Play) -> set[str]:
    """The macros that a bundled game brought before the rules changed, unless they were edited."""
    kept = {(macro.name, macro.line) for macro in named_rows.every(play.db, Macro)}
    in_play = _macros_in_play(play)
    return {
        f"/{name}"
        for game in presets().values()
        for name, line in _macros_of(game).items()
        if name not in in_play and (name, macros.stored(line)) in kept
    }


def unlisted(play: Play) -> set[str]:
    """What belongs to a part that is not in use, and commands for which a better way is taught."""
    untaught = {f"/{name}" for name, each in registry().actions.items() if each.prefer}
    hidden = (wish.labels for wish in _wishes(play) if isinstance(wish, Hide))
    return untaught.union(_of_unused_features(play), _left_by_other_games(play), *hidden)


def _leading(play: Play) -> list[str]:
    """This moment's commands, then the game's own, a scene's, its macros and the everyday ones."""
    leads = [wish for wish in _wishes(play) if isinstance(wish, Lead)]
    moments = sorted((lead.rank, lead.labels) for lead in leads if lead.rank)
    return [
        *(moments[0][1] if moments else ()),
        *(label for lead in reversed(leads) if not lead.rank for label in lead.labels),
        *_SCENE,
        *(f"/{name}" for name in _macros_in_play(play)),
        *_EVERYDAY,
    ]


def listed(play: Play, labels: Iterable[str]) -> list[str]:
    """The labels that belong to this game, with the leading ones first."""
    hidden, first = unlisted(play), _leading(play)
    shown = [label for label in labels if label not in hidden]
    return sorted(shown, key=lambda label: first.index(label) if label in first else len(first))


def listed_first(play: Play, names: Iterable[str], prefix: str = "") -> list[str]:
    """Every name, for Tab, with the listed ones first. A label is `prefix` and then a name."""
    labels = [f"{prefix}{name}" for name in names]
    ordered = dict.fromkeys([*listed(play, labels), *labels])
    return [label.removeprefix(prefix) for label in ordered]


def for_this_game(play: Play, items: Iterable[Item]) -> tuple[list[Item], list[Item]]:
    """The rows to list, and the rows that only a search finds.

    A muted row cannot be used just now, so it is listed only if it is a leading one.
    """
    by_label, first = {item.label: item for item in items}, _leading(play)
    usable = [label for label, item in by_label.items() if not item.muted or label in first]
    shown = [by_label.pop(label) for label in listed(play, usable)]
    return shown, list(by_label.values())


def is_taken(play: Play, name: str) -> bool:
    """Whether a new macro must leave this name to a command, and be played with `/run NAME`.

    The name is free if its command belongs to a feature that this campaign neither uses nor lists,
    or if it is only one of the command's other names.
    """
    command = known_action(name)
    if command is None or command.name != name.lower() or command.gives_way:
        return False
    feature = feature_of(command.run.__module__)
    return bool(
        feature and (feature in play.features or f"/{name.lower()}" in feature.always_listed)
    )
