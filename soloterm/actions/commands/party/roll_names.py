"""The values that rolls and macros can name: counters, and what is on the heroes' sheets."""

from collections import Counter as Tally

from soloterm.actions.commands.party import lookup
from soloterm.actions.play import Play
from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.dice.named_values import NamedValue, Names
from soloterm.store import named_rows
from soloterm.store.models import oracles
from soloterm.store.models.counters import Counter


def _on_sheet(play: Play, sheet: Sheet) -> dict[str, NamedValue]:
    values = {}
    for key, value in lookup.roll_values(play, sheet).items():
        written = sheet.stats.get(key)
        score = written if isinstance(written, int) and written != value else None
        values[key] = NamedValue(f"{sheet.name}'s {key}", value, score)
    return values


def named_values(play: Play, who: str = "") -> dict[str, NamedValue]:
    """A bare name is looked for on the hero's sheet, then among counters, then the oracle's."""
    party = lookup.party_of(play)
    values = {name: NamedValue(name, n) for name, n in oracles.counter_values(play.db).items()}
    for counter in named_rows.every(play.db, Counter):
        values[counter.key] = NamedValue(counter.name, counter.value)
    if party.heroes or who:
        values |= _on_sheet(play, lookup.hero(party, who))
    words = Tally(word for sheet in party.heroes for word in sheet.name.casefold().split())
    for sheet in party.heroes:
        name, own = sheet.name.casefold(), _on_sheet(play, sheet)
        for called in [name, *(word for word in name.split() if words[word] == 1)]:
            values |= {f"{called}.{key}": value for key, value in own.items()}
    return values


def names_for(play: Play, who: str = "") -> Names:
    """The names in a roll by this hero; with no name, by the one who is acting."""
    return Names(lambda: named_values(play, who))


def heroes_named(play: Play, who: str) -> list[str]:
    """The names of those whom `who:` means. With none given, one blank for the acting hero."""
    if not who:
        return [""]
    return [sheet.name for sheet in lookup.heroes_meant(lookup.party_of(play), who)]


def who_choices(play: Play, typed: str) -> list[str]:
    return [*lookup.hero_names(play, typed), "all"]
