"""Foes: which ones a campaign can meet, which are where the party stands, and adding them."""

import re
from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Protocol

from soloterm.content.bestiary import Beast, bestiary, every_beast, families, family_of, find_beast
from soloterm.engine.arguments import (
    Args,
    Choice,
    Name,
    NewName,
    Option,
    option_in,
    parameters,
    words_of,
)
from soloterm.engine.lookups import LOOKUPS, Findable
from soloterm.engine.play import Play
from soloterm.engine.registry import action, action_in, rereading
from soloterm.engine.reply import Item, Listing, Offer, Reply, shown
from soloterm.rules.appearing import (
    Group,
    Monster,
    likely_singular,
    numbered,
    singular,
    split_number,
)
from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.characters.stats import write_stats
from soloterm.rules.codec import from_json, to_json
from soloterm.rules.dice.notation import Expression, parse
from soloterm.rules.errors import Refusal
from soloterm.rules.features import Hook
from soloterm.rules.fights import health, roster
from soloterm.rules.fights.report import Report
from soloterm.rules.fights.state import Combatant, Fight
from soloterm.rules.fights.systems import rules_of, system_named
from soloterm.rules.games.fight_schema import FoeSection
from soloterm.rules.names import choose, name_key, nearest, quoted
from soloterm.rules.tactics import STYLES
from soloterm.rules.text import fold, unmarked
from soloterm.store import library, named_rows
from soloterm.store.models import journal, settings
from soloterm.store.models.fights import Party
from soloterm.store.models.foes import SavedFoe
from soloterm.store.models.journal import Part
from soloterm.store.models.state import State
from soloterm.story.party.commands import lookup, sheet_keys
from soloterm.story.party.commands.fight_replies import noted, tell
from soloterm.story.party.commands.lookup import foe_names, party_of
from soloterm.story.party.commands.party import SheetArgs, in_brief, rule_cautions
from soloterm.story.party.commands.roll_names import with_values
from soloterm.story.party.views import party as views


class Surroundings:
    """The place where the party stands. This base class is any place that has no rules."""

    name = ""
    """What a party inside it must /leave, such as the dungeon's name."""
    spot = ""
    """Where in it the party is, such as `room 3`."""
    depth = 0
    """The level that its creatures suit. With 0, they suit the best hero."""
    strangers: Sequence[str] = ()
    """The names of the people here who are never hostile. A name may be empty."""
    cannot_be_fought: Sequence[str] = ()
    """The names of the things here that can react, but are no foe."""

    def groups(self) -> list[Group]:
        """The creatures here that are still to be dealt with."""
        return []

    def group_called(self, name: str) -> Group | None:
        return next((each for each in self.groups() if name_key(each.name) == name_key(name)), None)

    def note_reaction(self, name: str, hostile: bool) -> None:
        """Remember how some creatures took to the party."""

    def moving_on(self) -> list[Offer]:
        """The offer to get on with things here, once those whom the party has met let it."""
        return []

    def note_fight(self, fight: Fight, lost: bool) -> list[Offer]:
        """Remember how a fight ended, and give the offers that follow from it here."""
        return []

    def after_noise(self, reply: Reply) -> Reply:
        """Add to a reply whatever the noise of a fight brings."""
        return reply


SURROUNDINGS: Hook[Callable[[Play], Surroundings | None]] = Hook("commands")


def surroundings(play: Play) -> Surroundings:
    found = (find(play) for find in SURROUNDINGS.of(play.features))
    return next(filter(None, found), Surroundings())


class OwnBestiary(Protocol):
    """The foes of a game that keeps them in its own way. They come before the bundled ones."""

    def names(self) -> list[str]: ...

    def has(self, name: str) -> bool:
        """Whether `sheet` would give a foe for this name."""

    def sheet(self, name: str) -> Sheet | None:
        """A new foe of this whole name."""

    def without_figures(self, name: str) -> str:
        """Why a foe that is in no book, and is given no health, cannot be added."""

    def hp_dice(self, sheet: Sheet) -> str:
        """The dice that `hp:roll` rolls for one of its foes."""

    def monsters(self) -> list[Monster]:
        """Those that an encounter or a dungeon may bring."""

    def entries(self) -> list[Item]:
        """Its part of /bestiary."""

    def introduce(self, fight: Fight, sheet: Sheet, typed: Container[str]) -> list[str] | None:
        """The lines that tell of a new foe, if it is one of its own."""

    def remarks(self, fight: Fight) -> list[str]:
        """What to say once foes are added, such as how hard the fight is."""


OWN_BESTIARIES: Hook[Callable[[Play], OwnBestiary | None]] = Hook("commands")


def own_bestiary(play: Play) -> OwnBestiary | None:
    return next(filter(None, (find(play) for find in OWN_BESTIARIES.of(play.features))), None)


@dataclass(frozen=True)
class Met:
    """The last encounter. If it comes to a fight, the offer brings in this many foes."""

    name: str
    count: int


LAST_MET = State("met", Met, passing=True)


def just_met(play: Play) -> list[Group]:
    """The creatures of the last encounter, if it is among this scene's last few answers."""
    met, scene = LAST_MET.get(play.db), journal.last_scene(play.db)
    if not (met and scene):
        return []
    answers = journal.latest(play.db, Part.ORACLE, scene.number, 3)
    is_recent = any(entry.kind == "encounter" for entry in answers)
    return [Group(met.name, met.count)] if is_recent else []


def foe_offer(group: Group) -> Offer:
    """The offer to fight a group. The survivors of an earlier fight need no count."""
    count = 1 if group.survivors else group.count
    line = f"/foe {group.name} count:{count}" if count > 1 else f"/foe {group.name}"
    return Offer(line, f"face the {numbered(group.name, count)}")


def offer_to_face(play: Play, group: Group) -> Offer:
    """`foe_offer`, left open for the player to finish if the foe will need figures."""
    offer, kept = foe_offer(group), own_bestiary(play)
    if kept is None or group.survivors or kept.has(group.name):
        return offer
    if fold(group.name) in map(fold, _known_foes(play, "")):
        return offer
    return Offer(f"{offer.line} ", f"{offer.label}: add like:MONSTER, or its figures")


def family_in_use(play: Play) -> str:
    """The family that the game's encounters name, or else the one that suits its fights."""
    named = settings.preset(play.db).encounter
    return named if named in families() else settings.fight_system(play.db).foe_family


def game_foes(play: Play) -> dict[str, FoeSection] | None:
    """The game's own foes by name, or None where the bundled bestiary is used.

    Its figures hold only while the fights are those that the game is written for.
    """
    preset = settings.preset(play.db)
    fights = play.setting("fights")
    if (
        preset.data.keys().isdisjoint(("foes", "fights"))
        or preset.settings.get("fights", fights) != fights
    ):
        return None
    return {foe.called(foe_id): foe for foe_id, foe in preset.file.foes.items()}


def _sheet_of(name: str, foe: FoeSection, fight: Fight) -> Sheet:
    sheet = Sheet(name)
    write_stats(sheet, foe.words, rules_of(fight).stats, foe=True)
    return sheet


def _game_monsters(play: Play, foes: dict[str, FoeSection]) -> list[Monster]:
    """The game's foes, and the saved foes that have no key of another game."""
    found = {fold(name): Monster(name, foe.danger, foe.appearing) for name, foe in foes.items()}
    system = settings.fight_system(play.db)
    for saved in library.every(play.db, SavedFoe):
        sheet = from_json(Sheet, saved.sheet)
        if not system.unknown_keys(sheet.stats):
            monster = Monster(saved.name, _danger(sheet, foes), sheet.text("appearing", "1"))
            found.setdefault(fold(saved.name), monster)
    return list(found.values())


def _danger(sheet: Sheet, foes: dict[str, FoeSection]) -> int:
    """A saved foe is taken to be as dangerous as the game's foe whose HP are nearest to its own."""
    by_hp = {
        int(hp): foe.danger for foe in foes.values() if (hp := foe.words.get("hp", "")).isdecimal()
    }
    if "hd" in sheet.stats or not by_hp:
        return sheet.hit_dice
    return by_hp[min(by_hp, key=lambda hp: abs(hp - (sheet.max_hp or 0)))]


def known_monsters(play: Play) -> list[Monster]:
    """The game's own creatures, or else the family in use and the saved foes that have Hit Dice."""
    if (own := game_foes(play)) is not None and (monsters := _game_monsters(play, own)):
        return monsters
    if (kept := own_bestiary(play)) and (monsters := kept.monsters()):
        return monsters
    family = family_in_use(play)
    found = {
        fold(beast.name): Monster(beast.name, beast.hd, beast.appearing)
        for beast in bestiary().values()
        if beast.family == family
    }
    for saved in library.every(play.db, SavedFoe):
        sheet, beast = from_json(Sheet, saved.sheet), find_beast(saved.name)
        if "hd" in sheet.stats and family_of(sheet) == family:
            appearing = sheet.text("appearing") or (beast.appearing if beast else "1")
            found[fold(saved.name)] = Monster(saved.name, sheet.hit_dice, appearing)
    return list(found.values())


def is_mindless(name: str) -> bool:
    """Whether the creature always attacks, and so needs no reaction roll."""
    beast = find_beast(name)
    return beast is not None and beast.stats.get("style") == "mindless"


def is_animal(name: str) -> bool:
    """Whether the creature cannot be talked to, so that the party must fight it or flee."""
    beast = find_beast(name)
    return beast is not None and beast.is_animal


def outmatches(play: Play, group: Group) -> bool:
    """Whether a group has more than 1.5 Hit Dice for each level of the heroes who are up.

    A game with a bestiary of its own rates its fights in its own way.
    """
    if own_bestiary(play):
        return False
    beast, levels = find_beast(group.name), [max(1, h.number("level")) for h in heroes_up(play)]
    count = len(group.survivors) or group.count
    return bool(beast and levels and beast.hd * count > 1.5 * sum(levels))


def heroes_up(play: Play) -> list[Sheet]:
    return [hero for hero in Party.of(play.db).living if hero.status == "up"]


def _beasts(system: str) -> list[Beast]:
    """The bundled foes, with those that suit the system first."""
    family = system_named(system).foe_family
    return sorted(every_beast(), key=lambda beast: beast.family != family)


def _copy_to_show(sheet: Sheet, system: str, typed: Container[str] = ()) -> Sheet:
    """A copy to show. It leaves out stats that these rules ignore, unless they were just typed."""
    unread = system_named(system).unread_stats
    kept = {key: value for key, value in sheet.stats.items() if key in typed or key not in unread}
    return replace(sheet, stats=kept)


def _known_foes(play: Play, typed: str) -> list[str]:
    saved = [foe.name for foe in library.every(play.db, SavedFoe)]
    return [*foe_names(play, typed), *saved, *ready_names(play)]


def ready_names(play: Play) -> list[str]:
    if (own := game_foes(play)) is not None:
        return [*own]
    kept, beasts = own_bestiary(play), _beasts(party_of(play).fight.system)
    return [*dict.fromkeys([*(kept.names() if kept else ()), *(beast.name for beast in beasts)])]


class FoeArgs(SheetArgs):
    name: Annotated[str, NewName(choices=_known_foes)]
    count: Annotated[str | None, Option("DICE")] = None
    style: Annotated[str | None, Choice("STYLE", lambda *_: [*STYLES, "none"])] = None
    like: Annotated[str, Option("FOE", _known_foes)] = ""

    @property
    def stats(self) -> dict[str, str]:
        return super().stats | ({} if self.style is None else {"style": self.style})


def _starting_sheet(play: Play, fight: Fight, name: str) -> Sheet:
    """The sheet that a new foe starts from.

    That is a foe of the same name in the fight, or else a saved foe, or else one from the bestiary,
    or else a blank sheet.
    """
    if kin := roster.group_of(fight, name):
        sheet = roster.fresh_copy(rules_of(fight).unharmed(kin[-1].sheet))
        sheet.name = kin[-1].group
        return sheet
    if saved := library.named(play.db, SavedFoe, name):
        return from_json(Sheet, saved.sheet)
    if (own := game_foes(play)) is not None:
        called = next((each for each in own if fold(each) == fold(name)), None)
        return _sheet_of(called, own[called], fight) if called else Sheet(name)
    if (kept := own_bestiary(play)) and (found := kept.sheet(name)):
        return found
    beast = find_beast(name)
    return beast.sheet(fight.system) if beast else Sheet(name)


def _pattern(play: Play, fight: Fight, args: FoeArgs) -> Sheet:
    """The line's starting sheet. With `like:`, that is another foe's under the new name."""
    name = unmarked(args.name)
    if not args.like:
        return _starting_sheet(play, fight, name)
    model = choose(args.like, dict.fromkeys(_known_foes(play, "")), str, "known foe")
    unit = lookup.exactly(fight.side(hero=False), model)
    return replace(_starting_sheet(play, fight, unit.group if unit else model), name=name)


def _refuse_without_figures(play: Play, sheet: Sheet) -> None:
    """A game whose foes have stat blocks makes up no health for a foe that has none."""
    has_health = sheet.max_hp or sheet.hp_dice or "hd" in sheet.stats
    if not has_health and (kept := own_bestiary(play)):
        raise Refusal(kept.without_figures(sheet.name), word=sheet.name)


def _with_hp_dice(play: Play, args: FoeArgs) -> FoeArgs:
    """Read `hp:roll` as the dice in the foe's stat block."""
    if args.stats.get("hp", "").lower() != "roll" or (kept := own_bestiary(play)) is None:
        return args
    fight, name = party_of(play).fight, unmarked(args.name)
    unit = lookup.exactly(fight.side(hero=False), name)
    if dice := kept.hp_dice(unit.sheet if unit else _pattern(play, fight, args)):
        return args.model_copy(update={"hp": dice})
    raise Refusal(f"{name} has no stat block with dice for its HP. Give them, as in hp:2d8+2.")


def _with_plural_as_count(play: Play, args: FoeArgs) -> FoeArgs:
    """Read `3 kobolds` and `kobolds count:3` as `Kobold count:3`."""
    if args.count not in (None, "1") and (one := singular(args.name, _known_foes(play, ""))):
        return args.model_copy(update={"name": one})
    return args


def _kinds_listed(play: Play, words: str) -> list[tuple[str, str]]:
    """Each name and count in `a bugbear and 2 wolves`, if the words list several foes.

    An unknown foe is part of a list only beside a known one, in three or more or with a count.
    """
    parts = re.split(r"(?i),? and |, ?", words)
    if len(parts) < 2 or ":" in words:
        return []
    known, kinds = _known_foes(play, ""), []
    for part in parts:
        number, name = split_number(re.sub(r"(?i)^(?:an?|the) ", "", part.strip()))
        one = singular(name, known) or (likely_singular(name) if number else name)
        kinds.append((one, number or "1"))
    names = set(map(fold, known))
    are_known = [fold(name) in names for name, _ in kinds]
    is_counted = len(parts) > 2 or any(re.match(r"(?i)\d|an? ", part) for part in parts)
    is_a_list = all(are_known) or (any(are_known) and is_counted and all(n for n, _ in kinds))
    return kinds if is_a_list and fold(words) not in names else []


def _each_kind(play: Play, args: FoeArgs) -> list[FoeArgs]:
    """The line as it reads for each kind of foe that it names."""
    kinds = [] if args.count or args.stats or args.like else _kinds_listed(play, args.name)
    listed = [args.model_copy(update={"name": name, "count": count}) for name, count in kinds]
    return listed or [_with_hp_dice(play, _with_plural_as_count(play, args))]


@rereading("foe")
def _a_list_as_one_name(play: Play, words: str) -> str | None:
    """A list of foes is kept whole, so that its numbers are not read as options."""
    typed = [word[0] for word in words_of(words)]
    names = " ".join(word for word in typed if not option_in(word, FoeArgs))
    if len(names) < len(" ".join(typed)) and _kinds_listed(play, names):
        raise Refusal(
            "That line lists several kinds of foe. To set figures, give each its own line."
        )
    words = words.strip('"')
    return f'/foe "{words}"' if _kinds_listed(play, words) else None


@rereading("foe")
def _number_as_count(play: Play, words: str) -> str | None:
    """`3 rats`, `2d4 goblins` and `rats 3` give a count, unless a foe has that whole name."""
    typed = [word[0] for word in words_of(words)]
    size = next((at for at, word in enumerate(typed) if option_in(word, FoeArgs)), len(typed))
    whole, known = " ".join(typed[:size]), _known_foes(play, "")
    if fold(whole) in map(fold, known):
        return None
    number, name = split_number(whole)
    if not number and (found := re.fullmatch(r"(\D+[^\Ws]s) ([1-9][0-9]?)", whole)):
        if found[1].split()[-1].lower() in FoeArgs.loose_options(play).numbers:
            return None
        name, number = found.groups()
    if not number:
        return None
    if any(word.lower().startswith("count:") for word in typed):
        raise Refusal(f'“{number}” and count: both say how many. Drop one, or write "{whole}".')
    one = singular(name, known) or (name if number == "1" else likely_singular(name))
    return " ".join(["/foe", one, f"count:{number}", *typed[size:]])


@rereading("fight")
def _foes_or_the_end(play: Play, words: str) -> str | None:
    """`/fight end` ends the fight, and `/fight 3 goblins` brings them in for it."""
    if words.lower() in ("end", "over", "stop", "off", "done"):
        return "/endfight"
    if words.lower() in ("start", "begin"):
        return "/fight"
    if parameters(action_in(play, "fight").args):
        return None
    words = re.sub(r"(?i)^(?:an?|the) ", "", words)
    number, name = split_number(words)
    known = _known_foes(play, "")
    if roster.group_of(party_of(play).fight, singular(name, known) or name) and not number:
        return "/fight"
    is_a_foe = (number and name) or fold(name) in map(fold, known) or _kinds_listed(play, words)
    return f"/foe {words}" if is_a_foe else None


def _count_dice(play: Play, args: FoeArgs) -> Expression:
    """Read `count:` as dice. A plain number counts as dice that always give that number."""
    typed = "1" if args.count is None else with_values(play, args.count, "", "")[0]
    with suppress(Refusal):
        dice = parse(typed)
        if dice.maximum is None or dice.maximum >= 1:
            return dice
    raise Refusal(f"count takes 1 or more, or dice such as count:2d4, not “{typed[:20]}”.")


def _blank_sheet_warning(play: Play, sheet: Sheet) -> str:
    """A word of warning about a foe that has nothing on its sheet."""
    if sheet.stats or sheet.max_hp or sheet.hp_dice:
        return ""
    near = nearest(sheet.name, ready_names(play), 75)
    keys = rules_of(party_of(play).fight).foe_keys
    return f"not in the bestiary{f' (is it {near}?)' if near else ''}, so add {keys}"


def _to_change(play: Play, fight: Fight, args: FoeArgs) -> list[Combatant]:
    """The foes that the line changes: one by its name, or a group whose sheets are still blank."""
    if args.like:
        return []
    kin = roster.group_of(fight, unmarked(args.name))
    blank = all(unit.up and unit.sheet.hp_from_hd and not unit.sheet.stats for unit in kin)
    if blank and len(kin) > 1 and args.stats and not args.count:
        return kin
    return [unit] if (unit := _one_to_change(play, fight, args)) else []


def _one_to_change(play: Play, fight: Fight, args: FoeArgs) -> Combatant | None:
    """The one foe that the line changes, or None if the line adds more of its kind."""
    name = unmarked(args.name)
    unit = lookup.exactly(fight.side(hero=False), name)
    if unit is None or args.count:
        return None
    if name_key(unit.name) != name_key(name):
        return unit if name[-1].isdigit() or (name == unit.handle and args.stats) else None
    if unit.name != unit.group:
        return unit
    before, after = roster.fresh_copy(unit.sheet), roster.fresh_copy(unit.sheet)
    sheet_keys.try_on_foe(play, fight, after, args.stats)
    return unit if unit.up and after != before else None


def _survivors(play: Play, fight: Fight, args: FoeArgs) -> list[Sheet]:
    """The foes of this name that survived an earlier fight here, unless the line asks for more."""
    monster = surroundings(play).group_called(unmarked(args.name))
    asks_for_others = (
        args.count or args.stats or args.like or roster.group_of(fight, unmarked(args.name))
    )
    return list(monster.survivors) if monster and not asks_for_others else []


def _listed(units: list[Combatant]) -> str:
    return ", ".join([*(unit.name for unit in units[:-1]), in_brief(units[-1].sheet)])


def _notes(play: Play, fight: Fight, sheet: Sheet, args: FoeArgs) -> list[str]:
    notes = [f"Note: {caution}." for caution in rule_cautions(play, fight, sheet, args)]
    system = rules_of(fight)
    if unknown := system.unknown_keys(key for key in sheet.stats if key not in args.stats):
        notes.append(f"Note: {system.title} fights do not read {', '.join(unknown)}.")
    if lack := system.foe_lacks(sheet):
        notes.append(f"Note: {lack}")
    return notes


def _bestiary_notes(play: Play, fight: Fight, args: FoeArgs) -> list[str]:
    """A warning for the first foe of a kind, if the bestiary's figures are not the game's own."""
    name, caution = args.like or unmarked(args.name), rules_of(fight).beast_caution
    if not caution or {"hp", "ac"} <= args.stats.keys() or roster.group_of(fight, name):
        return []
    if (kept := own_bestiary(play)) and kept.sheet(name):
        return []
    is_bundled = find_beast(name) and not library.named(play.db, SavedFoe, name)
    return [f"Note: {caution}."] if is_bundled else []


def _preview_foe(play: Play, args: FoeArgs) -> str:
    fight, (*others, args) = party_of(play).fight, _each_kind(play, args)
    if others:
        for each in (*others, args):
            _refuse_without_figures(play, _pattern(play, fight, each))
        kinds = (f"{_count_dice(play, each).text} × {each.name}" for each in (*others, args))
        return f"Add {', '.join(kinds)}"
    if survivors := _survivors(play, fight, args):
        return f"Face again: {', '.join(map(in_brief, survivors))}"
    units = _to_change(play, fight, args)
    sheet = units[-1].sheet if units else _pattern(play, fight, args)
    sheet_keys.try_on_foe(play, fight, sheet, args.stats)
    if units:
        return f"Change {_listed(units)}"
    _refuse_without_figures(play, sheet)
    brief = in_brief(_copy_to_show(sheet, fight.system, args.stats))
    adding = f"Add {_count_dice(play, args).text} × {brief}"
    cautions = rule_cautions(play, fight, sheet, args)
    return " · ".join(filter(None, [adding, _blank_sheet_warning(play, sheet), *cautions]))


def _bring_in(play: Play, party: Party, args: FoeArgs) -> tuple[list[Combatant], Sheet, list[str]]:
    """Add the foes of one kind. Returns them, the sheet that they copy, and any warnings."""
    fight, name = party.fight, unmarked(args.name)
    if any(name_key(sheet.name) == name_key(name) for sheet in party.heroes):
        raise Refusal(f"A hero is called {name}. Give the foe another name.")
    notes = []
    if survivors := _survivors(play, fight, args):
        pattern = survivors[0]
        added = roster.bring_back(fight, name, survivors, play.dice, party.heroes)
    else:
        pattern, notes = _pattern(play, fight, args), _bestiary_notes(play, fight, args)
        words = sheet_keys.with_scores_rolled(play, name, args.stats)
        sheet_keys.write_on_foe(play, fight, pattern, words)
        _refuse_without_figures(play, pattern)
        count = max(1, _count_dice(play, args).roll(play.dice, "the number appearing").total)
        added = roster.add_foes(fight, pattern, count, play.dice, party.heroes)
    if clash := {name_key(u.name) for u in added} & {name_key(s.name) for s in party.heroes}:
        raise Refusal(f"A hero is called {clash.pop()}. Give the foe another name.")
    return added, pattern, notes


@action(
    "foe",
    also="enemy monster mob spawn",
    search="creature opponent add",
    example="/foe Goblin count:3 hp:1d6 ac:6",
    rolls=True,
    preview=_preview_foe,
    for_games=True,
)
def foe(play: Play, args: FoeArgs) -> Reply:
    """Add foes, before a fight or during one, or change one that is there.

    A name from /bestiary fills in the sheet. It takes hd, style and every key of /hero. If you give
    the same name again, more foes are added. The exception is a line that changes a foe of exactly
    that name, or fills in blank sheets. With count:1, a foe is always added. `3 rats` and `rat x3`
    give a count too. Known foes can be listed, as in `a bugbear and 2 wolves`. `Grix like:goblin`
    gives a foe of your own the figures of a known one.

    Under Ironsworn a foe is a progress track. It takes its rank from your book, or from rank:.
    """
    *others, args = _each_kind(play, args)
    party = party_of(play)
    fight = party.fight
    for each in (*others, args):
        play.mention(each.name)
    if units := _to_change(play, fight, args):
        for unit in units:
            words = sheet_keys.with_scores_rolled(play, unit.name, args.stats)
            sheet_keys.write_on_foe(play, fight, unit.sheet, words)
            roster.give_hp(fight, unit.sheet, play.dice)
            health.settle(fight, unit.sheet, hero=False)
        notes = _notes(play, fight, units[-1].sheet, args)
        return noted(party, "\n".join([f"Changed {_listed(units)}", *notes]))
    added, notes, kept = list[Combatant](), list[str](), own_bestiary(play)
    for each in (*others, args):
        units, pattern, cautions = _bring_in(play, party, each)
        if others and kept and (page := kept.introduce(fight, pattern, ())):
            cautions = [f"{pattern.name}: {page[0]}", *page[1:], *cautions]
        added, notes = added + units, notes + cautions
    who = ", ".join(f"{u.name} ({u.handle}) {health.health_of(u.sheet)}".strip() for u in added)
    notes += _notes(play, fight, pattern, args)
    told = [] if others else kept.introduce(fight, pattern, args.stats) if kept else None
    notes = [*(kept.remarks(fight) if kept else ()), *(told or ()), *notes]
    if fight.live:
        reply = tell(play, party, Report.saying(f"Joining the fight: {who}"))
        if game_foes(play) is not None and (warning := _blank_sheet_warning(play, pattern)):
            notes.append(f"Note: {pattern.name} is {warning}")
        reply.text = "\n".join([reply.text, *notes])
        return reply
    if told is not None:
        return noted(party, "\n".join([who, *notes]))
    figures = views.stat_line(_copy_to_show(pattern, fight.system, args.stats).stats)
    abilities = rules_of(fight).abilities(pattern)
    lines = [who, figures or _blank_sheet_warning(play, pattern), *abilities, *notes]
    return noted(party, "\n".join(filter(None, lines)))


class SaveArgs(Args):
    name: Annotated[str, Name(choices=foe_names)]
    forget: bool = False


@action("savefoe", example="/savefoe g1")
def savefoe(play: Play, args: SaveArgs) -> Reply:
    """Save a foe from the fight in this campaign's bestiary, for /foe to use again."""
    if args.forget:
        saved = choose(
            args.name, named_rows.every(play.db, SavedFoe), lambda f: f.name, "saved foe"
        )
        play.db.delete(saved)
        return Reply(f"{saved.name} is out of your bestiary.")
    fight = party_of(play).fight
    kin = roster.group_of(fight, args.name)
    unit = kin[0] if kin else lookup.combatant(fight, args.name, fight.side(hero=False))
    sheet = roster.fresh_copy(rules_of(fight).unharmed(unit.sheet))
    sheet.name = unit.group if unit.name.startswith(unit.group) else unit.name
    named_rows.named_or_new(play.db, SavedFoe, sheet.name).sheet = to_json(sheet)
    return Reply(f"Saved. /foe {sheet.name} now brings in: {in_brief(sheet)}")


def _entry(sheet: Sheet, note: str, about: str = "") -> Item:
    parts = [about, in_brief(sheet), *views.abilities(sheet)]
    then = f"/foe {quoted(sheet.name)} "
    return Item(sheet.name, note, "\n\n".join(filter(None, parts)), then)


def _foes_with_sheets(play: Play) -> Iterator[Findable]:
    """The saved foes, and the game file's or else the bundled ones."""
    fight, own = party_of(play).fight, game_foes(play)
    system = fight.system

    def saved(foe: SavedFoe) -> Item:
        return _entry(from_json(Sheet, foe.sheet), "yours" if foe.id else "your library")

    def of_the_game(name: str) -> Item:
        listed = (own or {})[name]
        about = f"{listed.about} A party of four meets {listed.appearing}.".strip()
        return _entry(_sheet_of(name, listed, fight), f"danger {listed.danger}", about)

    def bundled(beast: Beast) -> Item:
        note = f"{beast.kind}, ours" if beast.ours else beast.kind
        about = f"{beast.about} A party of four meets {beast.appearing}."
        return _entry(_copy_to_show(beast.sheet(system), system), note, about)

    for foe in library.every(play.db, SavedFoe):
        yield Findable(foe.name, partial(saved, foe), "add")
    yield from (Findable(name, partial(of_the_game, name), "add") for name in own or ())
    kept = own_bestiary(play) if own is None else None
    for beast in _beasts(system) if own is None else ():
        if not (kept and kept.has(beast.name)):
            yield Findable(beast.name, partial(bundled, beast), "add")


@LOOKUPS.add
def _foes_to_look_up(play: Play) -> Iterator[Findable]:
    """A game that has its own /bestiary also gives /lookup its own foes."""
    if action_in(play, "bestiary").run is bestiary_:
        yield from _foes_with_sheets(play)


@action("bestiary", also="monsters", search="creatures manual", example="/bestiary", writes=False)
def bestiary_(play: Play, _: Args) -> Reply:
    """Browse the foes you can bring in: your own, and the game's or else the bundled ones."""
    items = [foe.written_out() for foe in _foes_with_sheets(play)]
    if game_foes(play) is None and (kept := own_bestiary(play)):
        saved = len(library.every(play.db, SavedFoe))
        items[saved:saved] = kept.entries()
    return shown(Listing("Bestiary", items, "add"))
