"""Rolling a whole thing and keeping it, and changing its fields afterwards."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, replace

from soloterm.engine import parser
from soloterm.engine.play import Play
from soloterm.engine.registry import Call
from soloterm.engine.reply import Offer, Reply
from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.characters.stats import ADDED_TO
from soloterm.rules.dice.notation import parse
from soloterm.rules.dice.source import Dice
from soloterm.rules.errors import Refusal
from soloterm.rules.features import Hook
from soloterm.rules.fights.systems import rules_of
from soloterm.rules.games.basics import CARD
from soloterm.rules.games.generator_schema import HERO, NAME, Generator
from soloterm.rules.games.generators import Rolling, Values, applies, as_given, head, is_a_number
from soloterm.rules.games.procedures import Drawer, functions_of
from soloterm.rules.names import either, name_key
from soloterm.rules.tables.model import Table
from soloterm.rules.tables.rolling import draw
from soloterm.rules.tables.templates import is_dice
from soloterm.rules.text import MAX_NAME, shorten, unmarked
from soloterm.store.models import lists, settings
from soloterm.store.models.fields import fields_of, set_fields
from soloterm.store.models.journal import GENERATED, Part
from soloterm.store.models.lists import Element
from soloterm.story.generators import heroes
from soloterm.story.generators.catalogue import generators, kind_called
from soloterm.story.oracles.commands.games import deck_of
from soloterm.story.party.commands import purse
from soloterm.story.party.commands.lookup import party_of
from soloterm.story.party.views import party as views

_TRIES = 12
_AN_EVENT = Offer("/event", "roll the random event that the draw brought")


@dataclass(frozen=True)
class Made:
    """A thing that has been generated and kept. `fields` has all its values but the name."""

    element: Element
    fields: Values
    generator: Generator

    @property
    def name(self) -> str:
        return self.element.name


OWN_ROLLS: Hook[Callable[[Play, str], str | None]] = Hook("commands")
"""A field's value from the table of this name, if a feature rolls that table in its own way."""
FOLLOW_UPS: Hook[Callable[[Play, Made], Iterable[Offer]]] = Hook("commands")
"""What a feature offers once /generate has made a thing."""


class _GameTables:
    """The campaign's tables, where a name with no slash is first looked for in the game's file."""

    def __init__(self, play: Play) -> None:
        self._play = play

    def full_id(self, name: str) -> str:
        games = settings.presets_in_play(self._play.db)
        return next((f"{g.id}/{name}" for g in games if name in g.data.get("tables", ())), name)

    def get(self, table_id: str) -> Table | None:
        return self._play.tables.get(self.full_id(table_id))

    def draw(self, name: str, dice: Dice) -> str:
        """Roll a table. One of a game's own goes on to the tables that its row leads to."""
        play, table = self._play, name.removeprefix(CARD)
        for roll in OWN_ROLLS.of(play.features):
            if (
                own := roll(play if dice is play.dice else replace(play, dice=dice), name)
            ) is not None:
                return own
        games = settings.presets_in_play(play.db)
        owners = [game for game in games if table in game.data.get("tables", ())]
        if name.startswith(CARD):
            owners = [game for game in owners or games if "cards" in game.data]
        if not owners:
            return draw(self, table, dice).text
        with deck_of(play) as deck:
            drawer = Drawer(owners[0].id, owners[0].file, dice, play.tables, deck, lambda _: ())
            words = drawer.draw([name])
        if drawer.brings_event and _AN_EVENT not in play.offers:
            play.offers.append(_AN_EVENT)
        return words


def rolling_of(play: Play, generator: Generator) -> Rolling:
    tables = _GameTables(play)
    functions = functions_of(settings.preset(play.db).file)
    return Rolling(generator, play.dice, tables, tables.draw, functions)


def roll_table(play: Play, name: str) -> str:
    """Roll a table as a field would."""
    return _GameTables(play).draw(name, play.dice)


def element_called(play: Play, name: str) -> Element | None:
    return lists.named(play.db, Element, name) or lists.with_alias(play.db, name)


def _typed(play: Play, generator: Generator, given: Mapping[str, str]) -> Values:
    """The given values that are the generator's. Dice for a number are rolled."""
    values = {k: as_given(generator, k, v) for k, v in given.items() if k in generator.fields}
    for key, value in values.items():
        if is_a_number(generator.fields[key]) and is_dice(value):
            values[key] = str(parse(value).roll(play.dice, f"the {key}").total)
    return values


def _free_name(play: Play, rolling: Rolling, values: Values) -> str:
    """The rolled name, or another if the campaign already has it."""
    name, unseen = head(values.get(NAME, "")), replace(rolling, dice=play.dice.unseen())
    for _ in range(_TRIES if NAME in rolling.generator.fields else 0):
        if not element_called(play, name):
            break
        name = head(unseen.roll(NAME, values))
    stem = name = shorten(unmarked(name), MAX_NAME - 10) or rolling.generator.title
    number = 1
    while element_called(play, name):
        number += 1
        name = f"{stem} {number}"
    return name


def generate(
    play: Play,
    kind: str,
    name: str = "",
    given: Mapping[str, str] | None = None,
    wanted: Collection[str] | None = None,
) -> Made:
    """Roll a thing of this kind and keep it. This writes nothing in the journal: `tell` does.

    An element that already has the name keeps the fields that it has, and gains the others.
    A given key that the generator lacks is kept too, as /element or /hero would keep it.
    With `wanted`, those fields are rolled, and not the ones that come at once.
    """
    known, given = generators(play.db), given or {}
    kind = kind_called(known, kind) or kind
    if kind not in known or known[kind].of:
        raise Refusal(f"There is no generator {shorten(kind)}. Choose {either(list(known))}.")
    generator, element = known[kind], element_called(play, name) if name else None
    had = fields_of(play.db, element.id) if element else {}
    typed, rolling = _typed(play, generator, given), rolling_of(play, generator)
    values = rolling.fill(had | typed | ({NAME: name} if name else {}), wanted)
    name = element.name if element else name or _free_name(play, rolling, values)
    values.pop(NAME, None)
    others = {key: value for key, value in given.items() if key not in generator.fields}
    if generator.kind == HERO:
        sheet = heroes.keep(play, name, generator, values, {}, others)
        origin = heroes.origin_of(play.db, sheet)
        heroes.note_origin(play.db, sheet, replace(origin, chosen=list(typed)))
    is_only_a_name = element is None or (element.kind == "npc" and not had)
    element = play.bring_in(Element, name)
    if is_only_a_name and not element.hero:
        element.kind = generator.kind or kind
    _keep_fields(play, element, generator, values, others)
    return Made(element, values | others, generator)


def _keep_fields(
    play: Play, element: Element, generator: Generator, values: Values, others: Mapping[str, str]
) -> None:
    kept = {key: value for key, value in values.items() if generator.fields[key].to == "field"}
    set_fields(play.db, element.id, {key: unmarked(value) for key, value in kept.items()})
    for value in kept.values():
        play.mention(value)
    if others and not element.hero:
        parser.perform(play, Call("element", {"name": element.name, **others}))


def values_of(play: Play, element: Element, generator: Generator) -> Values:
    """The values that an element or a hero now has for a generator's fields."""
    values = fields_of(play.db, element.id) | {NAME: element.name}
    if element.hero:
        sheet = heroes.sheet_named(play, element.name)
        values |= heroes.origin_of(play.db, sheet).values | heroes.on_the_sheet(sheet, generator)
    at_once = (key for key, recipe in generator.fields.items() if not recipe.later)
    values = {key: "" for key in at_once if not applies(generator, key, values)} | values
    return {key: values[key] for key in generator.fields if key in values}


def revise(
    play: Play,
    element: Element,
    generator: Generator,
    again: Collection[str] = (),
    given: Mapping[str, str] | None = None,
) -> dict[str, tuple[str, str]]:
    """Roll some fields again and type over others. Returns the old and new value of each change.

    The fields that depend on them follow, except what a player has chosen or changed on a sheet.
    """
    rolling, before = rolling_of(play, generator), values_of(play, element, generator)
    changed = _typed(play, generator, given or {})
    typed = list(changed)
    for key in {"hp", *ADDED_TO}.intersection(typed) if element.hero else ():
        if changed[key].startswith(("+", "-")) and before.get(key, "").isdecimal():  # as in /hero
            changed[key] = str(int(before[key]) + int(changed[key]))
    for key in again:
        known = {k: value for k, value in (before | changed).items() if k != key}
        rolled = rolling.fill(known, [key])
        if not applies(generator, key, rolled) and (by := generator.fields[key].by):
            raise Refusal(
                f"{shorten(element.name)} has no {label(key)}, because of its {label(by)}: "
                f"{shorten(head(rolled[by]))}."
            )
        rolled[key] = _something_else(play, rolling, key, rolled, before.get(key))
        changed |= {k: value for k, value in rolled.items() if k not in known}
    sheet = heroes.sheet_named(play, element.name) if element.hero else None
    after = rolling.follow(before, changed, _set_by_the_player(play, sheet, before))
    changed = {k: v for k, v in after.items() if k in changed or v != before.get(k)}
    others = {k: v for k, v in (given or {}).items() if k not in (*generator.fields, NAME)}
    name = changed.pop(NAME, None) or (given or {}).get(NAME)
    if sheet:
        heroes.keep(play, element.name, generator, changed, before, others)
        origin = heroes.origin_of(play.db, sheet)
        chosen = [key for key in dict.fromkeys([*origin.chosen, *typed]) if key not in again]
        heroes.note_origin(play.db, sheet, replace(origin, chosen=chosen))
    _keep_fields(play, play.touch(element), generator, changed, others)
    changes = {key: (before.get(key, ""), value) for key, value in (changed | others).items()}
    if name and name != element.name:
        if (holder := element_called(play, name)) and holder is not element:
            raise Refusal(f"The name “{shorten(name)}” is taken, by {shorten(holder.name)}.")
        changes = {NAME: (element.name, name), **changes}
        parser.perform(play, Call("rename", {"old": element.name, "new": name}))
    return changes


def _something_else(play: Play, rolling: Rolling, key: str, values: Values, old: str | None) -> str:
    """The words just rolled, or others if they are the old ones. A number or a real die stands."""
    if key == NAME:
        return _free_name(play, rolling, values)
    value, unseen = values[key], replace(rolling, dice=play.dice.unseen())
    stands = is_a_number(rolling.generator.fields[key]) or any(f.typed for f in play.dice.faces)
    for _ in range(0 if stands else _TRIES):
        if name_key(value) != name_key(old or ""):
            break
        value = unseen.roll(key, values)
    return value


def _set_by_the_player(play: Play, sheet: Sheet | None, now: Values) -> list[str]:
    """The keys of a hero that were typed, or that have changed since, as HP do with a level."""
    if sheet is None:
        return []
    origin = heroes.origin_of(play.db, sheet)
    on_sheet = [key for key in now if key == "hp" or key in sheet.stats]
    return [*origin.chosen, *(key for key in on_sheet if origin.values.get(key) != now[key])]


def label(key: str) -> str:
    return key.replace("_", " ").replace("-", " ")


def tell(play: Play, made: Made) -> Reply:
    """Write a thing that was just made in the journal, whole."""
    lines = _sheet_lines(play, made) if made.element.hero else []
    lines += (f"{label(k)}: {value}" for k, value in fields_of(play.db, made.element.id).items())
    reply = play.record(
        Part.ORACLE,
        made.generator.title,
        kind=GENERATED,
        answer=made.name,
        detail="\n".join(lines),
    )
    return replace(reply, pane="combat" if made.element.hero else "lists")


def _sheet_lines(play: Play, made: Made) -> list[str]:
    sheet, system = heroes.sheet_named(play, made.name), rules_of(party_of(play).fight)
    figure = views.figure(sheet, layout=views.sheet_layout(play.db))
    numbers = [f"{system.health_unit} {sheet.max_hp}"] if sheet.max_hp else []
    numbers += (f"{key} {value}" for key, value in figure.spelt.items() if key != "class")
    places = {key: recipe.to for key, recipe in made.generator.fields.items()}
    brought = [
        f"{value} {purse.coin(play) if places[key] == 'purse' else label(key)}"
        for key, value in made.fields.items()
        if places.get(key) in ("purse", "counter") and value not in ("", "0")
    ]
    lines = [
        ", ".join(filter(None, [sheet.text("class"), *numbers])),
        *figure.techniques,
        *(f"{name}: {', '.join(items)}" for name, items in sheet.lists.items()),
        f"carries: {', '.join(figure.gear)}" if figure.gear else "",
        f"brings: {', '.join(brought)}" if brought else "",
    ]
    return list(filter(None, lines))
