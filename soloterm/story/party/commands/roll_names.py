"""The values that rolls and macros can name: meters, and whatever else is on a sheet."""

import re
from collections import Counter as Tally
from collections import defaultdict
from functools import partial

from soloterm.engine import meters
from soloterm.engine.arguments import NAMED_NUMBERS
from soloterm.engine.meters import Meter
from soloterm.engine.play import Play
from soloterm.engine.roll_lines import ROLL_NAMES, ROLLERS
from soloterm.rules.characters.layout import SheetLayout
from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.characters.values import untrained, worth
from soloterm.rules.checks import with_sources
from soloterm.rules.dice.named_values import NamedValue, Names
from soloterm.rules.dice.notation import parse
from soloterm.rules.dice.phrases import word_list
from soloterm.rules.errors import Refusal
from soloterm.rules.fights import roster
from soloterm.rules.fights.state import Combatant
from soloterm.rules.names import either, quoted
from soloterm.store.models.fights import Party
from soloterm.story.party.commands import lookup
from soloterm.story.party.views.party import sheet_layout

_A_SUM = re.compile(r"([-+]?)([\w.()]+(?:[-+*/][\w.()]+)*)")
_A_NAME = re.compile(r"(?:^|[-+*/(])(?![dD][0-9fF])[^\W\d]")


def _foes_meant(party: Party, who: str) -> list[Combatant]:
    """The foes on the tracker whom `who:` names, if it names any."""
    foes = party.fight.side(hero=False)
    if not (who and foes) or lookup.heroes_spelt_out(party, who):
        return []
    if foe := lookup.exactly(foes, who):
        return [foe]
    if who == "foes":
        return party.fight.standing(hero=False)
    parts = [part.strip() for part in who.split(",") if part.strip()]
    if not any(lookup.exactly(foes, part) for part in parts):
        return []
    return [lookup.combatant(party.fight, part, foes) for part in parts]


def _of_roller(party: Party, who: str, layout: SheetLayout) -> dict[str, NamedValue]:
    """What is written on the sheet of the one who rolls. A score that a foe lacks adds nothing."""
    if foes := _foes_meant(party, who):
        lacking = {key: NamedValue(f"{foes[0].name}'s {key}", 0, 10) for key in layout.scores}
        return lacking | worth(foes[0].sheet, layout)
    return worth(lookup.hero(party, who), layout) if party.heroes or who else {}


def _other_meters(play: Play) -> dict[str, list[Meter]]:
    """The meters that `worth` leaves out, under each name that means them."""
    among = [
        meter for meter in meters.every(play) if not meter.is_a_stat and meter.command != "damage"
    ]
    by_name: dict[str, list[Meter]] = defaultdict(list)
    for meter in among:
        full = (name for name in meter.full_names() if "." in name)
        for name in dict.fromkeys([*meter.short_names(), *full]):
            by_name[name].append(meter)
    return {name: meters.called(name, some, "count") for name, some in by_name.items()}


def named_values(play: Play, who: str = "") -> dict[str, NamedValue]:
    """A bare name is looked for on the roller's sheet, then among the campaign's meters.

    If nobody is named or acting, the other heroes' sheets come next. Then come the game's skills,
    and last the heroes' other meters, such as those on cards.
    """
    party, layout = lookup.party_of(play), sheet_layout(play.db)
    values: dict[str, NamedValue] = {}
    owned: dict[str, NamedValue] = {}
    for name, (meter, *namesakes) in _other_meters(play).items():
        if not namesakes:
            is_a_title = bool(meter.owner) or meter.command == "mark"
            named = NamedValue(meter.title, meter.value, is_a_title=is_a_title)
            (owned if meter.owner else values)[name] = named
    rolling = _of_roller(party, who, layout)
    values |= rolling
    is_anyones = not (who or (party.fight.active and party.fight.active.hero))
    others = [worth(s, layout) for s in party.heroes if is_anyones and s.status != "dead"]
    for fallback in (*others, untrained(rolling, layout), owned):
        values |= {key: value for key, value in fallback.items() if key not in values}
    words = Tally(word for sheet in party.heroes for word in sheet.name.casefold().split())
    for sheet in party.heroes:
        name, own = sheet.name.casefold(), worth(sheet, layout)
        own |= {key: value for key, value in untrained(own, layout).items() if key not in own}
        for called in [name, *(word for word in name.split() if words[word] == 1)]:
            values |= {f"{called}.{key}": value for key, value in own.items()}
    for foe in party.fight.side(hero=False):
        for key, value in worth(foe.sheet, layout).items():
            values.setdefault(f"{foe.name.casefold()}.{key}", value)
    return values


def _why_missing(play: Play, who: str, name: str) -> str:
    """For a score or a skill of this game, or another hero's key, that the roller lacks.

    Also for a name that several meters have.
    """
    if namesakes := _other_meters(play).get(name.replace("_", " ")):
        choices = [f"{m.owner.split()[0].lower()}.{name}" for m in namesakes if m.owner]
        way_out = f"Write {either(choices)}." if choices else "Give one another name with /rename."
        return f"“{name}” names more than one thing. {way_out}"
    party, layout = lookup.party_of(play), sheet_layout(play.db)
    if not party.heroes or _foes_meant(party, who):
        return ""
    roller, key = lookup.hero(party, who).name, layout.skills.get(name, name)
    sheet = "this sheet" if who else f"{roller}'s sheet"  # with `who`, the message opens with it
    add = f"/hero {quoted(roller)} {key}:N"
    if holder := next((hero.name for hero in party.heroes if name in hero.stats), ""):
        return f"“{name}” is not on {sheet}. Roll with who:{quoted(holder)}, or add it: {add}"
    if key not in layout.scores:
        return ""
    reads = f", which {name} reads," if key != name else ""
    return f"“{key}”{reads} is not on {sheet}. Add it: {add}"


@ROLL_NAMES.add
def names_for(play: Play, who: str = "") -> Names:
    """The names in a roll by this hero; with no name, by the one who is acting."""
    return Names(lambda: named_values(play, who), lambda name: _why_missing(play, who, name))


def heroes_named(play: Play, who: str) -> list[str]:
    """The names of those whom `who:` means. With none given, one blank for the acting hero."""
    if not who:
        return [""]
    party = lookup.party_of(play)
    foes = [unit.sheet for unit in _foes_meant(party, who)]
    return [sheet.name for sheet in foes or lookup.heroes_meant(party, who)]


def with_values(play: Play, amount: str, receiver: str, reason: str) -> tuple[str, str]:
    """The amount with numbers for its names, and the reason with whose numbers they are."""
    found = _A_SUM.fullmatch(amount)
    if found is None or not _A_NAME.search(found[2]):
        return amount, reason
    try:
        filled, sources = filled_amount(play, found[2], receiver)
    except Refusal:
        if amount.isalpha():  # it may be a word of the command's own, such as `off`
            return amount, reason
        raise
    return found[1] + filled, with_sources(reason, sources)


@NAMED_NUMBERS.add
def _number_from_sheets(play: Play, amount: str, who: str) -> int | None:
    filled = with_values(play, amount, who, "")[0]
    if filled == amount or any(map(str.isalpha, filled)):
        return None
    return parse(f"0{filled}" if filled[0] in "+-" else filled).roll(play.dice, "").total


def filled_amount(
    play: Play, amount: str, receiver: str, *, own_first: bool = False
) -> tuple[str, list[NamedValue]]:
    """An amount such as `1d8+wis` with numbers for its names, and where each came from.

    A name may be on the sheet of the one who receives the amount, or of the one whose turn it is.
    It is refused if it is on both, unless the receiver's `own_first` is asked for.
    """
    party, layout = lookup.party_of(play), sheet_layout(play.db)
    active = party.fight.active
    acting = worth(active.sheet, layout) if active and not own_first else {}
    foes = _foes_meant(party, receiver) or roster.group_of(party.fight, receiver)
    sheets = [foe.sheet for foe in foes] or (
        lookup.heroes_meant(party, receiver) if receiver else []
    )
    sums: dict[str, list[NamedValue]] = {}
    for name, own in [(sheet.name, worth(sheet, layout)) for sheet in sheets] or [("", {})]:
        for key in re.split("[-+*/]", amount.lower()):
            if active and active.sheet.name != name and key in own and key in acting:
                first, second = (each.replace(" ", "_") for each in (name, active.sheet.name))
                raise Refusal(
                    f"“{key}” could be {own[key].source} or {acting[key].source}. "
                    f"Write {first}.{key} or {second}.{key}."
                )
        who = "" if foes else name
        known = named_values(play, who) | acting | own
        names = Names(known.copy, partial(_why_missing, play, who))
        names.refuse_unknown(amount.lower())
        filled, used = names.fill(amount.lower())
        sums[filled] = used
    if len(sums) > 1:
        raise Refusal(
            f"{amount} is rolled once for everyone, so say whose stat it uses, as in NAME.KEY."
        )
    return sums.popitem()


def filled_from(sheet: Sheet, layout: SheetLayout, amount: str) -> str:
    """An amount with numbers for its names, which must all be on this sheet."""
    names = Names(lambda: worth(sheet, layout))
    names.refuse_unknown(amount.lower())
    return names.fill(amount.lower())[0]


def who_choices(play: Play, typed: str) -> list[str]:
    return [*lookup.hero_names(play, typed), "all"]


@ROLLERS.add
def _rollers(play: Play) -> dict[str, list[str]]:
    """Heroes and the foes on the tracker, by name. One word of a hero's name will do."""
    party = lookup.party_of(play)
    called: dict[str, list[str]] = defaultdict(list)
    for hero in party.heroes:
        for word in hero.name.split():
            if word[0].isupper():
                called[word.casefold()].append(hero.name)
    found = {word: names for word, names in called.items() if len(names) == 1}
    living = [hero.name for hero in party.living]
    found |= dict.fromkeys(word_list("everyone") if living else (), living)
    sheets = [*(foe.sheet for foe in party.fight.side(hero=False)), *party.heroes]
    return found | {sheet.name.casefold(): [sheet.name] for sheet in sheets}
