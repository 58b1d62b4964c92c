"""Finding the heroes or foes that a player means, such as `Pip`, `g1,g2`, `all` or `foes`."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated

from soloterm.engine.arguments import Option, unquoted, words_in_name, words_of
from soloterm.engine.play import Play
from soloterm.engine.reply import Offer
from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.characters.stats import ADDED_TO, FULL
from soloterm.rules.errors import Refusal
from soloterm.rules.fights import roster
from soloterm.rules.fights.state import GAME, MAX_COMBATANTS, Combatant, Fight
from soloterm.rules.fights.systems import rules_of
from soloterm.rules.names import choose, name_key, nearest, quoted
from soloterm.rules.text import shorten, unmarked
from soloterm.store import cast
from soloterm.store.models import lists, settings
from soloterm.store.models.fights import Party
from soloterm.store.models.lists import Element

_NO_HERO = "There is no hero yet. Make one with /hero NAME."


def party_of(play: Play) -> Party:
    """The party, with the campaign's settings applied to its fight.

    A live fight keeps the system that it began with.
    """
    party = Party.of(play.db)
    fight = party.fight
    if not fight.live:
        system = play.setting("fights")
        party.play_by(f"{GAME}:{settings.preset(play.db).id}" if system == GAME else system)
        fight.state.clear()
        rules_of(fight).prepare(fight, play.setting)
    fight.shared_turns = play.setting("shared-turns") == "on"
    if rules_of(fight).has_script:
        fight.tactics = settings.chosen(play.db, "tactics") or "script"
    else:
        fight.tactics = "one-page" if play.setting("tactics") == "one-page" else "style"
    return party


def no_fight(play: Play) -> str | None:
    if Party.of(play.db).fight.live:
        return None
    return "There is no fight. Name the foes with /foe, and start one with /fight."


def everyone(party: Party) -> list[Combatant]:
    """The combatants, and then the heroes who are not among them."""
    fighting = {id(unit.sheet) for unit in party.fight.side(hero=True)}
    outside = [sheet for sheet in party.heroes if id(sheet) not in fighting]
    return [*party.fight.combatants, *(Combatant(sheet, "", hero=True) for sheet in outside)]


def exactly(units: Iterable[Combatant], typed: str) -> Combatant | None:
    """The one with this whole name, or else this handle."""
    key, units = name_key(typed), list(units)
    found = [unit for unit in units if name_key(unit.name) == key]
    return next(iter(found or [unit for unit in units if unit.handle == key]), None)


def combatant(fight: Fight, typed: str, among: list[Combatant] | None = None) -> Combatant:
    """By name, handle or prefix. A group's name will do once only one of them is up."""
    typed, units = unmarked(typed), fight.combatants if among is None else among
    if found := exactly(units, typed):
        return found
    standing = [unit for unit in roster.group_of(fight, typed) if unit.up and unit in units]
    if len(standing) == 1:
        return standing[0]
    sides = {"hero" if unit.hero else "foe" for unit in units}
    what = sides.pop() if len(sides) == 1 else "hero or foe"
    return choose(typed, units, lambda unit: unit.name, what)


def anyone(party: Party, typed: str) -> Combatant:
    """A combatant, or a hero outside the fight."""
    return combatant(party.fight, typed, everyone(party))


def hero(party: Party, typed: str = "") -> Sheet:
    """The hero named, or else the one whose turn it is, or else the first who lives."""
    if typed:
        found = exactly(party.fight.side(hero=True), typed)
        return found.sheet if found else choose(unmarked(typed), party.heroes, name_of, "hero")
    active = party.fight.active
    if active and active.hero:
        return active.sheet
    if not party.heroes:
        raise Refusal(_NO_HERO)
    return (party.living or party.heroes)[0]


def heroes_meant(party: Party, typed: str) -> list[Sheet]:
    """One hero, several with commas between them, or `all` who live. A whole name always wins."""
    if not typed or any(name_key(sheet.name) == name_key(typed) for sheet in party.heroes):
        return [hero(party, typed)]
    if name_key(typed) == "all":
        if not party.living:
            raise Refusal("There is no living hero. Make one with /hero NAME.")
        return party.living
    names = [name.strip() for name in typed.split(",") if name.strip()] or [typed]
    named = [hero(party, name) for name in names]
    return list({id(sheet): sheet for sheet in named}.values())


def heroes_spelt_out(party: Party, typed: str) -> list[Sheet]:
    """Like `heroes_meant`, for words that may be something else: only whole names count."""
    known = {name_key(sheet.name) for sheet in party.heroes}
    typed = unmarked(typed)
    parts = {name_key(part) for part in typed.split(",")}
    mistyped = bool(parts & known) and ", " not in typed  # Ash,Pyp, but not Ash, the Bold
    if known and (name_key(typed) in {*known, "all"} or parts <= known or mistyped):
        return heroes_meant(party, typed)
    return []


def refuse_mistyped_hero(party: Party, name: str, words: Mapping[str, str]) -> None:
    """Refuse to make a new hero from a line that refills or adds, such as `hp:+4`.

    Such a line was probably meant for an existing hero, whose name is mistyped.
    """
    if FULL in (words.get("hp"), words.get("meters")):
        raise Refusal(f"There is no hero called {name}." if party.heroes else _NO_HERO)
    known = [sheet.name for sheet in party.heroes]
    gains = any(words.get(key, "").startswith("+") for key in ("hp", *ADDED_TO))
    if gains and (like := nearest(name, known, 60, name_key)):
        raise Refusal(f"There is no hero {name} to add to. Did you mean {like}?")


def actor(fight: Fight, by: str) -> Combatant:
    """The one named with by:, or else the one whose turn it is."""
    if by:
        return combatant(fight, by)
    acting = [fight[handle] for handle in fight.acting]
    if not acting:
        raise Refusal("It is nobody's turn. Name someone with by:NAME, or move on with /done.")
    return next((unit for unit in acting if unit.up and not unit.attacked), acting[0])


def lead_name(text: str, names: Iterable[str]) -> tuple[str, str]:
    """Split off the longest run of opening words that is a known name, or else the first word."""
    words = words_of(text)
    end = words[words_in_name([word[0] for word in words], names) - 1].end()
    return unquoted(text[:end].strip()), unquoted(text[end:].strip())


def name_of(sheet: Sheet) -> str:
    return sheet.name


def hero_names(play: Play, _: str) -> list[str]:
    return [sheet.name for sheet in Party.of(play.db).heroes]


def foe_names(play: Play, _: str) -> list[str]:
    return [unit.name for unit in Party.of(play.db).fight.side(hero=False)]


def all_names(play: Play, _: str) -> list[str]:
    return [unit.name for unit in everyone(Party.of(play.db))]


def _heroes_or_all(play: Play, typed: str) -> list[str]:
    names = hero_names(play, typed)
    return [*names, "all"] if len(names) > 1 else names


Who = Annotated[str, Option("HERO", _heroes_or_all)]
"""The `who:` of a command, for `heroes_meant`."""


def merge_offers(play: Play, name: str) -> list[Offer]:
    """Offers to merge a new element or hero with each element that this name may stand for."""
    if lists.named(play.db, Element, name):
        return []
    known = cast.everyone(play.db)
    return [
        Offer(
            f"/rename {quoted(name)} {quoted(other.name)} list:element merge:yes",
            f"merge with {shorten(other.name, 30)}",
        )
        for other in (known.members[number] for number in known.called(name)[:3])
    ]


def split_names(typed: str) -> list[str]:
    """Split a list of names at its commas, or at its spaces if it has no commas."""
    parts = typed.split(",") if "," in typed else [word[0] for word in words_of(typed)]
    return [unquoted(part.strip()) for part in parts if part.strip()]


def all_meant(party: Party, typed: str) -> list[Combatant]:
    """Everyone meant, once each. Someone's own name wins over a list or a word for a side."""
    present = everyone(party)
    if typed.lower() in ("all", "foes") and not exactly(present, typed):
        return _side(party, present, heroes=typed.lower() == "all")
    try:
        return [anyone(party, typed)]
    except Refusal:
        parts = split_names(typed)
        is_list = "," in typed or any(exactly(present, part) for part in parts)
        if not (parts and is_list):
            raise
    units = (anyone(party, part) for part in parts)
    return list({id(unit.sheet): unit for unit in units}.values())


def leading_names(party: Party, text: str) -> tuple[list[Combatant], str]:
    """Those named at the start of the text, and the rest of it."""
    present = everyone(party)
    name, rest = lead_name(text, (unit.name for unit in present))
    for word in reversed(words_of(text)[1:MAX_COMBATANTS]):
        start, after = text[: word.end()], text[word.end() :].strip()
        if after and len(after) < len(rest) and _is_plainly_a_list(present, start):
            return all_meant(party, start), unquoted(after)
    if name.endswith(",") and rest and not exactly(present, name):
        others, rest = leading_names(party, rest)
        return all_meant(
            party, ",".join([name, *(unit.handle or unit.name for unit in others)])
        ), rest
    return all_meant(party, name), rest


def _is_plainly_a_list(present: Sequence[Combatant], typed: str) -> bool:
    """Whether these words can only be names. Without commas, the handle `a` may be a word."""
    for part in split_names(typed):
        unit = exactly(present, part)
        if not unit:
            return False
        if not ("," in typed or part[-1:].isdigit() or name_key(unit.name) == name_key(part)):
            return False
    return True


def _side(party: Party, present: Sequence[Combatant], heroes: bool) -> list[Combatant]:
    living = [unit for unit in present if any(unit.sheet is each for each in party.living)]
    units = living if heroes else party.fight.standing(hero=False)
    if not units:
        raise Refusal("There is no living hero." if heroes else "No foe is up.")
    return units
