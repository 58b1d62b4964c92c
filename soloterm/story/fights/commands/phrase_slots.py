"""What a fight adds to the slots of plain requests. Each function fills the slot of its name."""

from collections.abc import Iterator

from soloterm.engine.phrases import SLOTS, Name, phrasebook
from soloterm.engine.play import Play
from soloterm.engine.sheet_rules import sheet_rules
from soloterm.rules.fights.systems import rules_of
from soloterm.rules.names import either
from soloterm.rules.phrase_templates import Doubt
from soloterm.store.models.fights import Party
from soloterm.story.party.commands import lookup


@SLOTS.add
def fighting(play: Play) -> Iterator[Name]:
    """Nothing is typed. Outside a fight, it makes the phrase only an offer that keeps the story."""
    yield Name("", "", Doubt.NONE if Party.of(play.db).fight.live else Doubt.ALSO_STORY)


@SLOTS.add
def several(play: Play) -> Iterator[Name]:
    """Nothing is typed. It fits where more than one hero lives."""
    if len(Party.of(play.db).living) > 1:
        yield Name("", "")


@SLOTS.add
def condition(play: Play) -> Iterator[Name]:
    """A usual condition, one of the game's own, or one that somebody has now."""
    held = (c.name for unit in lookup.everyone(Party.of(play.db)) for c in unit.sheet.conditions)
    yield from (Name(name, name) for name in (*held, *sheet_rules(play).condition_names()))
    yield from phrasebook().names["usual_condition"].values()


@SLOTS.add
def numbered(play: Play) -> Iterator[Name]:
    """What comes before the number in a foe's name or handle, with the handles that do exist."""
    foes = Party.of(play.db).fight.side(hero=False)
    for foe in foes:
        handles = [each.handle for each in foes if each.stem == foe.stem]
        handles.sort(key=lambda handle: (len(handle), handle))
        yield from (Name(typed, either(handles, 4)) for typed in (foe.stem, foe.group) if typed)


@SLOTS.add
def way_verb(play: Play) -> Iterator[Name]:
    """A verb of the game's own for an attack with one of its options, such as `shoots at`."""
    for verb, option in rules_of(Party.of(play.db).fight).option_verbs.items():
        first, _, rest = verb.partition(" ")
        for form in (first, f"{first}s", f"{first}es"):
            yield Name(f"{form} {rest}", option)


@SLOTS.add
def way(play: Play) -> Iterator[Name]:
    """Any word that chooses how an attack is made, such as `enhanced`, `shoot` or `bow`."""
    system = rules_of(Party.of(play.db).fight)
    yield from (Name(option.replace("_", " "), option) for option in system.options)
    yield from (Name(option, option) for option in (*system.options, *system.early_amendments))
    yield from (Name(word, option) for word, option in system.option_words.items())
    yield from way_verb(play)
    yield from phrasebook().names["edge"].values() if system.has_advantage else ()


@SLOTS.add
def wielded(play: Play) -> Iterator[Name]:
    """A weapon, where the rules give each its own attack. Otherwise nothing fits."""
    fight = Party.of(play.db).fight
    if names := rules_of(fight).attack_names(fight):
        yield from (Name(name, name.lower()) for name in names)
        yield from (Name(each, each) for each in phrasebook().spellings["weapon"]["weapon"])
