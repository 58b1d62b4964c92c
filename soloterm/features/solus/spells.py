"""Old-school spells: each one on a hero's sheet can be cast once between two nights."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

from soloterm.engine.arguments import Args, Option, Text
from soloterm.engine.phrases import SLOTS, Name
from soloterm.engine.play import Play
from soloterm.engine.registry import instead_of
from soloterm.engine.reply import Item, Listing, Offer, Reply, shown
from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.errors import Refusal
from soloterm.rules.fights.report import Report
from soloterm.rules.names import choose, name_key, quoted
from soloterm.store.models.journal import Part
from soloterm.store.models.state import State
from soloterm.store.models.story_time import story_day
from soloterm.story.fights.commands.resting import AFTER_A_NIGHT
from soloterm.story.party.commands import lookup
from soloterm.story.party.commands.fight_replies import tell
from soloterm.story.party.commands.lookup import party_of


@dataclass(frozen=True)
class Spent:
    """The spells cast since the party last slept, each as a hero's uid and a spell's key."""

    spells: tuple[tuple[str, str], ...] = ()
    day: int | None = None


_SPENT = State("spent-spells", Spent, passing=True)


def is_old_school(play: Play) -> bool:
    return play.setting("fights") == "old-school"


def _spent_today(play: Play) -> tuple[tuple[str, str], ...]:
    spent = _SPENT.get(play.db)
    return spent.spells if spent and spent.day == story_day(play.db) else ()


@AFTER_A_NIGHT.add
def _prepare_again(play: Play) -> None:
    _SPENT.set(play.db, None)


def _key(play: Play, sheet: Sheet, spell: str) -> tuple[str, str]:
    return party_of(play).stored_heroes.row_of(sheet).uid, name_key(spell)


def _is_ready(play: Play, sheet: Sheet, spell: str) -> bool:
    return _key(play, sheet, spell) not in _spent_today(play)


def _known(sheets: list[Sheet]) -> list[tuple[Sheet, str]]:
    """A rolled hero has a list of spells. One written by hand has them as the words of a key."""
    return [
        (sheet, spell.strip(" +"))
        for sheet in sheets
        for spell in sheet.lists.get("spells") or sheet.text("spells").split(",")
        if spell.strip(" +")
    ]


def _spell_names(play: Play, _: str = "") -> list[str]:
    return list(dict.fromkeys(spell for _, spell in _known(party_of(play).living)))


@SLOTS.add
def old_school_spell(play: Play) -> Iterator[Name]:
    for spell in _spell_names(play) if is_old_school(play) else ():
        yield Name(spell.lower(), spell)


class CastArgs(Args):
    text: Annotated[str, Text("SPELL TARGET", _spell_names, limit=200)] = ""
    by: Annotated[str, Option("HERO", lookup.hero_names)] = ""


def _spells_of(play: Play, args: CastArgs) -> list[tuple[Sheet, str]]:
    party = party_of(play)
    known = _known([lookup.hero(party, args.by)] if args.by else party.living)
    if not known:
        who = f"{args.by} knows no" if args.by else "No hero knows a"
        raise Refusal(f"{who} spell. /hero NAME spells:Sleep,Light gives a hero some.")
    return known


def _casting(play: Play, args: CastArgs) -> tuple[Sheet, str, str]:
    """The caster, the spell, and the sentence that tells of it."""
    known, words = _spells_of(play, args), args.text.replace('"', "").split()
    names = {name_key(spell): spell for _, spell in known}
    lengths = (n for n in range(len(words), 0, -1) if name_key(" ".join(words[:n])) in names)
    length = next(lengths, 1)
    spell = choose(" ".join(words[:length]), list(names.values()), str, "known spell")
    casters = [sheet for sheet, each in known if name_key(each) == name_key(spell)]
    ready = [sheet for sheet in casters if _is_ready(play, sheet, spell)]
    if not ready:
        raise Refusal(f"{casters[0].name} has cast {spell} today. A night's /rest brings it back.")
    caster = next((sheet for sheet in ready if sheet.status == "up"), None)
    if caster is None:
        raise Refusal(f"{ready[0].name} is {ready[0].status}, and cannot cast {spell}.")
    target = words[length:]
    if target and target[0].lower() not in ("on", "at", "against"):
        target.insert(0, "on")
    return caster, spell, " ".join([caster.name, "casts", spell, *target]).rstrip(".")


def _preview(play: Play, args: CastArgs) -> str:
    return f"{_casting(play, args)[2]} · once a day" if args.text else "Choose a spell"


@instead_of("cast", when=is_old_school, preview=_preview)
def cast(play: Play, args: CastArgs) -> Reply:
    """Cast a spell from a hero's sheet, which is then spent until a night's rest.

    What it does is for you and your rulebook to say. With no spell, list those that are known.
    """
    if not args.text:
        items = [
            Item(
                spell,
                sheet.name if _is_ready(play, sheet, spell) else f"{sheet.name} · spent",
                then=f"/cast {spell} by:{quoted(sheet.name)}",
                muted=not _is_ready(play, sheet, spell),
            )
            for sheet, spell in _spells_of(play, args)
        ]
        return shown(Listing("Spells", items, "cast"))
    (caster, spell, said), party = _casting(play, args), party_of(play)
    spent = (*_spent_today(play), _key(play, caster, spell))
    _SPENT.set(play.db, Spent(spent, story_day(play.db)))
    if party.fight.live:
        report = Report()
        report.say(said)
        reply = tell(play, party, report)
        if (active := party.fight.active) and active.sheet is caster:
            reply.offers = [Offer("/done", f"end {caster.name}'s turn")]
    else:
        reply = play.record(Part.TURN, f"{said}.")
    reply.text += "\nIt is spent until a night's rest. What it does is yours to say."
    return reply
