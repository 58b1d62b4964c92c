"""Keeps what an import found, and tells the player how much of it was understood."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from soloterm.engine.play import Play
from soloterm.engine.reply import Offer, Page, Reply, shown
from soloterm.features.d20 import models
from soloterm.features.d20.bundled import Thing
from soloterm.features.d20.importers.new_heroes import add_hero, unknown_spells
from soloterm.features.d20.importers.reading import Content
from soloterm.features.d20.shapes import Action, Item, Monster, Passage, Spell
from soloterm.rules.errors import Refusal
from soloterm.rules.names import name_key, quoted
from soloterm.rules.text import counted, first_few, shorten

_NOUNS: dict[Any, str] = {Monster: "monster", Spell: "spell", Item: "item", Passage: "passage"}
_MOST_LISTED = 30
_MOST_LINES_IN_A_REPLY = 4


def summary(content: Content) -> str:
    """`Goblin` for one thing, and `334 monsters, 319 spells` for more."""
    names = [each.name for each in content.things.values()] + [hero.name for hero in content.heroes]
    if len(names) == 1:
        return names[0]
    kinds = Counter(kind for kind, _ in content.things)
    counts = [counted(kinds[kind], noun) for kind, noun in _NOUNS.items() if kinds[kind]]
    return ", ".join(counts + [counted(len(content.heroes), "character")] * bool(content.heroes))


def keep(play: Play, content: Content, source: str, preview: bool = False) -> Reply:
    things = list(content.things.values())
    if not (things or content.heroes):
        wanted = (
            "A stat block needs a name, then Armor Class and Hit Points. A spell needs its level "
            "and Casting Time. A character sheet needs a class and ability scores."
        )
        raise Refusal(
            f"No 5e content was read from {source}. {next(iter(content.left_out), wanted)}"
        )
    lines = [*_how_much_plays(play, things)]
    known = {kind: set(map(name_key, models.names(play.db, kind))) for kind in _NOUNS}
    if replaced := sum(key in known[kind] for kind, key in content.things):
        what = "It takes" if len(things) == 1 else f"Of these, {replaced:,} take"
        lines.append(f"{what} the place of what you had by the same name.")
    for hero in () if preview else content.heroes:
        try:
            lines += add_hero(play, hero, things)
        except Refusal as refusal:
            if len(content.heroes) == 1 and not things:
                raise
            content.left_out.append(str(refusal))
    if things and not preview:
        models.keep(play.db, things)
    if things and play.setting("fights") != "d20":
        lines.append("They are for d20 fights, which this campaign gets with /set fights d20")
    where = " into your library" if things else ""
    title = f"{'Would import' if preview else 'Imported'} {summary(content)}"
    sections = _sections(content)
    remarks = [line for each in sections.values() for line in each]
    if len(lines + remarks) <= _MOST_LINES_IN_A_REPLY:
        reply = Reply("\n".join([f"{title}{where}.", *remarks, *lines]))
    else:
        lines += ["/library lists your imports."] * bool(things and not preview)
        parts = [
            "\n".join([f"# {head}", *first_few(each, _MOST_LISTED)])
            for head, each in sections.items()
            if each
        ]
        reply = shown(Page(title, "\n\n".join(filter(None, ["\n".join(lines), *parts]))))
    reply.offers = [] if preview else list(_offers(play, content))
    return reply


def _sections(content: Content) -> dict[str, list[str]]:
    others = []
    if content.repeated:
        others.append(
            f"Only the first of each name is kept: {shorten(', '.join(content.repeated), 200)}"
        )
    if content.links:
        others.append(f"{counted(content.links, 'record')} held only links to other records.")
    if content.other_files:
        files = shorten(", ".join(content.other_files), 200)
        others.append(f"Nothing was found in {counted(len(content.other_files), 'file')}: {files}")
    return {"Partly read": content.partly_read, "Left out": [*content.left_out, *others]}


def _how_much_plays(play: Play, things: Sequence[Thing]) -> Iterator[str]:
    monsters = [each for each in things if isinstance(each, Monster)]
    if len(things) == 1 and monsters:
        only = monsters[0]
        ways = ["Multiattack"] * bool(only.multiattack)
        names = ", ".join(ways + [action.name for action in only.actions])
        yield " · ".join(filter(None, [f"AC {only.ac}", f"{only.hp} HP", f"CR {only.cr}", names]))
    yield from _shares("action", [action for each in monsters for action in each.actions])
    yield from _shares("spell", [each.action for each in things if isinstance(each, Spell)])
    cast = [each.casting for each in monsters if each.casting]
    if lacking := unknown_spells(play, (n for c in cast for n in (*c.spells, *c.innate)), things):
        names = shorten(", ".join(sorted(lacking)), 120)
        yield f"You have no rules yet for {counted(len(lacking), 'spell')} that they cast: {names}"


def _shares(noun: str, actions: Sequence[Action]) -> Iterator[str]:
    others = [action for action in actions if not action.plays_in_full]
    if len(actions) > 12:
        partly = sum(action.is_played for action in others)
        yield (
            f"Of {counted(len(actions), noun)}, {len(actions) - len(others):,} play in full, "
            f"{partly:,} in part and {len(others) - partly:,} not at all. Whatever is not played "
            "shows its own words when it is used."
        )
    elif others:
        names = ", ".join(each.name + " (in part)" * each.is_played for each in others)
        yield f"Shown as words when used, for you to rule on: {names}."


def _offers(play: Play, content: Content) -> Iterator[Offer]:
    things = list(content.things.values())
    if play.setting("fights") != "d20":
        yield Offer("/set fights d20", "play by d20 rules")
    elif content.heroes:
        yield Offer("/sheet" + f" {quoted(content.heroes[0].name)}" * (not things), "check it")
    elif len(things) == 1 and isinstance(things[0], Monster):
        yield Offer(f"/foe {quoted(things[0].name)}", "add it")
    elif len(things) == 1:
        yield Offer(f"/lookup {quoted(things[0].name)}", "read it")
    elif any(isinstance(each, Monster) for each in things):
        yield Offer("/bestiary", "browse them")
    else:
        yield Offer("/lookup", "browse them")
