"""Heroes and their sheets, with each sheet's lists, groups and pins."""

from collections.abc import Collection
from copy import deepcopy
from itertools import zip_longest
from typing import Annotated, get_args

from pydantic import ConfigDict, model_validator

from soloterm.engine.arguments import Args, Name, NewName, Option, Text, Word, unquoted
from soloterm.engine.game_lines import unless_it_removes
from soloterm.engine.play import Play
from soloterm.engine.registry import action, rereading
from soloterm.engine.reply import Page, Reply, ShowSheet, shown
from soloterm.rules.characters import arranging, stats, upkeep
from soloterm.rules.characters.arranging import UNGROUPED
from soloterm.rules.characters.layout import (
    HERO,
    MAX_KEY,
    PLAIN,
    USUAL_KINDS,
    SheetLayout,
    formula_name,
)
from soloterm.rules.characters.sheet import HIRELING, Sheet, Status
from soloterm.rules.characters.stats import FRACTION
from soloterm.rules.dice.notation import parse
from soloterm.rules.dice.source import Dice
from soloterm.rules.errors import Refusal
from soloterm.rules.fights import health, roster, turns
from soloterm.rules.fights.report import Report
from soloterm.rules.fights.state import Fight
from soloterm.rules.fights.system import CLASSES
from soloterm.rules.fights.systems import rules_of, system_stats
from soloterm.rules.loose_words import Options
from soloterm.rules.names import namesake, nearest, quoted
from soloterm.rules.text import unmarked
from soloterm.store.models.fights import Party
from soloterm.store.models.journal import Part
from soloterm.story.party.commands import lookup, sheet_keys
from soloterm.story.party.commands.fight_replies import noted, tell, tell_turn
from soloterm.story.party.commands.lookup import (
    Who,
    all_names,
    hero_names,
    heroes_meant,
    heroes_spelt_out,
    merge_offers,
    name_of,
    party_of,
)
from soloterm.story.party.commands.roll_names import filled_from
from soloterm.story.party.views import party as views

MAX_HEROES = 100


class SheetArgs(Args):
    """A name, and any `key:value` for its sheet."""

    model_config = ConfigDict(extra="allow")

    @classmethod
    def loose_options(cls, play: Play) -> Options:
        """`hp 8` is `hp:8`, for every key that is known to take a number."""
        keys = (*stats.keys_read(system_stats()), *stats.spellings_of(system_stats()))
        usual = (*sheet_keys.USUAL_SCORES, *sheet_keys.numbers_of_the_game(play))
        return Options(numbers={*keys, *usual, *map(formula_name, usual)})

    @property
    def stats(self) -> dict[str, str]:
        return dict(self.model_extra or {})


class HeroArgs(SheetArgs):
    name: Annotated[str, NewName(choices=hero_names)]

    @classmethod
    def loose_options(cls, play: Play) -> Options:
        options = super().loose_options(play)
        options.numbers.update(_keys(play, ""))
        options.numbers.add("save")
        options.choices |= {"class": CLASSES, **views.sheet_layout(play.db).code.choices()}
        return options

    @model_validator(mode="before")
    @classmethod
    def _who_is_the_name(cls, values: dict[str, str]) -> dict[str, str]:
        if "name" in values or "who" not in values:
            return values
        return {("name" if key == "who" else key): value for key, value in values.items()}

    @property
    def status(self) -> str:
        """The status that the line gives. Any other word, as in status:noble, is a stat."""
        typed = super().stats.get("status", "").casefold()
        return typed if typed in get_args(Status) else ""

    @property
    def stats(self) -> dict[str, str]:
        return {k: v for k, v in super().stats.items() if not (k == "status" and self.status)}

    @property
    def hp_gained(self) -> str:
        """The dice of `hp:+1d8`."""
        typed = self.stats.get("hp", "")
        return typed[1:] if typed.startswith("+") and "d" in typed.lower() else ""


def in_brief(sheet: Sheet, layout: SheetLayout = PLAIN, without: Collection[str] = ()) -> str:
    """`Kaede · 5/5 · defense 12 · energy 11`."""
    spelt = views.figure(sheet, layout=layout).spelt
    told = {key: value for key, value in spelt.items() if key not in without}
    status = "" if sheet.status == "up" else sheet.status
    hp = f"hp {sheet.hp_dice}" if sheet.hp_dice and sheet.hp is None else health.health_of(sheet)
    parts = [sheet.name, sheet.kind, hp, status, views.stat_line(told)]
    return " · ".join(filter(None, parts))


def _briefs(
    sheets: list[Sheet], before: list[Sheet], args: HeroArgs, layout: SheetLayout
) -> list[str]:
    """Each sheet in brief. After a change, it shows only the stats that were named or changed."""
    briefs = []
    for now, was in zip_longest(sheets, before if args.model_extra else []):
        same = {key for key in was.stats if was.stats[key] == now.stats.get(key)} if was else set()
        briefs.append(in_brief(now, layout, same - set(map(str.casefold, args.stats))))
    return briefs


def _cautions(party: Party, args: HeroArgs) -> list[str]:
    """A warning that the line makes a second hero of a name."""
    known = lookup.heroes_spelt_out(party, args.name)
    like = "" if known else namesake(args.name, map(name_of, party.heroes))
    longer = (each.name for each in party.heroes if namesake(each.name, [args.name]))
    like = like or ("" if known else next(longer, ""))
    return [f"a second hero, apart from {like}"] if like else []


def rule_cautions(play: Play, fight: Fight, sheet: Sheet, args: SheetArgs) -> list[str]:
    """The fight system's warnings about the keys just written, and which are only notes."""
    system, is_foe = rules_of(fight), not isinstance(args, HeroArgs)
    cautions = [caution for key, caution in system.cautions(sheet) if key in args.stats]
    return cautions + sheet_keys.only_notes(play, system, sheet, args.stats, foe=is_foe)


def _write(
    play: Play, party: Party, sheet: Sheet, args: HeroArgs, words: dict[str, str], dice: Dice | None
) -> list[str]:
    """Put the words on a sheet, and return any remarks. A preview has no `dice`."""
    layout = views.sheet_layout(play.db)
    is_new = not any(sheet is each for each in party.heroes)
    starting = is_new or not args.model_extra
    if (kind := words.get("kind", "").casefold()) in (HERO, *USUAL_KINDS, *layout.kinds):
        if any(unit.sheet is sheet for unit in party.fight.combatants):
            raise Refusal(f"{sheet.name} is in a fight. End it before you change their kind.")
        sheet.kind, starting = "" if kind == HERO else kind, True
        words = {key: typed for key, typed in words.items() if key != "kind"}
    if words.get("hp") == stats.FULL and sheet.status == "dead" and args.status != "up":
        raise Refusal(f"{sheet.name} is dead. To bring them back: /hero with status:up")
    added = rules_of(party.fight).stats
    words = dict(words)
    remarks = layout.of(sheet.kind).code.read(sheet, words, is_new)
    sums = {key: typed for key, typed in words.items() if sheet_keys.names_a_stat(key, typed)}
    remarks += upkeep.fill_in(
        sheet, layout, {k: v for k, v in words.items() if k not in sums}, added
    )
    for key, typed in sums.items():
        filled = filled_from(sheet, layout, typed)
        upkeep.write(sheet, layout, {key: filled}, added)
        remarks.append(f"{key}:{typed} is kept as {filled}, and will not follow a later change")
    if starting:
        upkeep.start(sheet, layout, dice)
        rolls = upkeep.to_roll(sheet, layout).items()
        if waiting := [f"{key} {each}" for key, each in rolls if key not in args.stats]:
            remarks.append(f"{'cannot yet roll' if dice else 'rolls'} {', '.join(waiting)}")
    numbers = {} if is_new else layout.of(sheet.kind).numbers
    counts = [formula_name(key) for key, number in numbers.items() if number.min >= 0]
    for key, typed in words.items():
        if key in sheet.meters and typed.startswith("+") and key not in stats.ADDED_TO:
            remarks.append(f"{key}:{typed} sets the meter, and “{key} {typed}” would add to it")
        elif typed.startswith("+") and key in counts and key not in stats.ADDED_TO:
            remarks.append(f"{key}:{typed} sets the number, and “{key} {typed}” would add to it")
        elif FRACTION.fullmatch(typed) and sheet.stats.get(key) == typed:
            remarks.append(f"{key} {typed} is kept as text: a meter runs from 0 to its most")
    if args.status == "dead":
        sheet.status, sheet.lost = "dead", max(sheet.lost, sheet.max_hp or 0)
    elif args.status == "up":
        sheet.status, sheet.buried = "up", False
        if sheet.max_hp is not None:
            sheet.lost = min(sheet.lost, sheet.max_hp - 1)
    elif args.status:
        raise Refusal("status: takes up or dead. For the rest, use /damage, /flee or /surrender.")
    return [*remarks, *rule_cautions(play, party.fight, sheet, args)]


def preview_hero(play: Play, args: HeroArgs) -> str:
    party, layout = party_of(play), views.sheet_layout(play.db)
    known = lookup.heroes_spelt_out(party, args.name)
    if known and args.hp_gained:
        return f"Roll {args.hp_gained} more HP for {', '.join(map(name_of, known))}"
    if not known:
        lookup.refuse_mistyped_hero(party, args.name, args.stats)
    sheets, before = known or [Sheet(args.name)], deepcopy(known)
    to_roll = sheet_keys.to_roll_once(play, args.stats)
    words = {key: typed for key, typed in args.stats.items() if key not in to_roll}
    remarks = [f"roll {dice} once for {key}" for key, dice in to_roll.items()]
    remarks += [each for sheet in sheets for each in _write(play, party, sheet, args, words, None)]
    unset = [key for key, n in layout.numbers.items() if n.start is None and not n.default]
    sample = " ".join(f"{formula_name(key)}:N" for key in unset[:6])
    sample = sample or rules_of(party.fight).sample_hero
    hints = [] if args.model_extra else [f"add {sample}, or any key:value"]
    briefs = "; ".join(_briefs(sheets, before, args, layout))
    said = f"{'Change' if known else 'New hero'}: {briefs}"
    return " · ".join([said, *([*remarks, *_cautions(party, args)] or hints)])


def _change(play: Play, party: Party, sheet: Sheet, args: HeroArgs) -> list[str]:
    words = sheet_keys.with_scores_rolled(play, sheet.name, args.stats)
    before = sheet.max_hp, sheet.lost
    if args.hp_gained and sheet.max_hp is not None:
        gained = parse(args.hp_gained).roll(play.dice, f"{sheet.name}'s HP").total
        words["hp"] = f"+{max(1, gained)}"
    remarks = _write(play, party, sheet, args, words, play.dice)
    stats.roll_hp(sheet, play.dice)
    if args.status == "dead":
        sheet.lost = max(sheet.lost, sheet.max_hp or 0)
    elif (sheet.max_hp, sheet.lost) != before:
        health.settle(party.fight, sheet, hero=True)
    return remarks


@action(
    "hero",
    also="pc char character player",
    search="create level class stats",
    example="/hero Brand hp:8 class:fighter level:2 damage:1d8",
    rolls=True,
    preview=preview_hero,
    for_games=unless_it_removes,
)
def hero(play: Play, args: HeroArgs) -> Reply:
    """Add a hero, or change one's sheet.

    The sheet keeps any key:value that you give, and key:"" removes one. hp:8 is full health and
    hp:3/8 is 3 of 8. slots:2/2 is a meter. hp:+4, level:+1 and xp:+50 add, and hp:full and
    meters:full refill. “all” is the whole party. status:dead kills, and status:up revives. A score
    such as str:3d6 is rolled once. /help fights leads to the keys that the rules read.
    """
    party, name = party_of(play), unmarked(args.name)
    known, cautions = lookup.heroes_spelt_out(party, name), _cautions(party, args)
    sheets, layout = known or [Sheet(name)], views.sheet_layout(play.db)
    if not known:
        lookup.refuse_mistyped_hero(party, name, args.stats)
        if roster.is_taken(party.fight, name):
            raise Refusal(f"A foe is called {name}. Choose another name, or /rename the foe.")
        if len(party.heroes) >= MAX_HEROES:
            raise Refusal(f"A party holds at most {MAX_HEROES} heroes. /retire one first.")
        if name == "all":
            raise Refusal("“all” is the whole party, and there is no hero yet.")
    before = deepcopy(known)
    remarks = [remark for sheet in sheets for remark in _change(play, party, sheet, args)]
    cautions = list(dict.fromkeys([*remarks, *cautions]))
    for now, was in zip(known, before, strict=True) if rules_of(party.fight).has_levels else ():
        if "level" in args.stats and now.number("level", 1) == was.number("level", 1) + 1:
            more, unit = (now.max_hp or 0) - (was.max_hp or 0), rules_of(party.fight).health_unit
            gain = f", and gains {more:,} {unit}" if more > 0 else ""
            play.record(Part.TURN, f"{now.name} reaches level {now.number('level')}{gain}.")
    if not known:
        party.heroes += sheets
    offers = merge_offers(play, sheets[0].name) if len(sheets) == 1 else []
    if known or sheets[0].kind or not party.fight.live:
        reply = noted(party, "\n".join(_briefs(sheets, before, args, layout)))
    else:
        roster.add_hero(party.fight, sheets[0], play.dice, party.heroes)
        reply = tell(play, party, Report.saying(f"{name} joins the fight"))
    reply.text += "".join(f"\nNote: {caution}." for caution in cautions)
    reply.offers = [*offers, *reply.offers]
    return reply


class OneHero(Args):
    name: Annotated[str, Name(choices=hero_names)]


def hand_back(party: Party, leaver: Sheet) -> str:
    """Move a hireling's gear to the first hero, and say so."""
    keeper = next((sheet for sheet in party.living if HIRELING not in sheet.stats), None)
    if not (keeper and leaver.gear and HIRELING in leaver.stats):
        return ""
    said = f"{keeper.name} takes back: {', '.join(views.figure(leaver).gear)}."
    for item, count in leaver.gear.items():
        keeper.gear[item] = keeper.gear.get(item, 0) + count
    return said


@action("retire", also="dismiss", example="/retire Brand", rolls=True)
def retire(play: Play, args: OneHero) -> Reply:
    """Take a hero out of the party. A hireling hands back what they carry."""
    party, report = party_of(play), Report()
    sheet = lookup.hero(party, args.name)
    party.heroes.remove(sheet)
    if handed := hand_back(party, sheet):
        report.say(handed)
    for unit in party.fight.side(hero=True):
        if unit.sheet is sheet:
            turns.remove(party.fight, unit, report)
    report.say(f"{sheet.name} leaves the party. /undo brings them back.")
    return tell_turn(play, party, report)


@rereading("party")
def _a_party_to_roll(play: Play, words: str) -> str | None:
    """With no heroes yet, `/party 3` rolls three."""
    size = words.removeprefix("of ")
    return f"/generate party of {size}" if size.isdecimal() and not party_of(play).heroes else None


class WhoseArgs(Args):
    name: Annotated[str, Name(choices=all_names)] = ""


@action(
    "sheet",
    also="party heroes characters sheets stats hp",
    search="character health",
    example="/sheet",
    writes=False,
    for_games=True,
)
def sheet(play: Play, args: WhoseArgs) -> Reply:
    """Show the whole party's sheets, or one foe's, or open a hero's to edit it."""
    party = party_of(play)
    if args.name:
        unit = lookup.anyone(party, args.name)
        figure = views.combatant(party.fight, unit, views.sheet_layout(play.db))
        reply = shown(Page("Sheet", _written_out(play, figure)))
        if unit.hero:
            reply.show = ShowSheet(unit.name)
        return reply
    parts = [_written_out(play, figure) for figure in views.heroes(play.db)]
    if counters := views.counters(play.db):
        parts.append("\n".join(["# Counters and clocks", *map(str, counters)]))
    return shown(Page("The party", "\n\n".join(parts) or "Nobody yet. Start with /hero NAME."))


def _written_out(play: Play, figure: views.Figure) -> str:
    status = "" if figure.status == "up" else figure.status
    sections = figure.sections_of([*figure.stats, *figure.derived, *figure.figured])
    lines = [
        "# "
        + " · ".join(
            filter(None, [figure.name, figure.kind, figure.health, status, *figure.marks])
        ),
        *(text if title == UNGROUPED else f"{title}: {text}" for title, text in sections),
        *figure.techniques,
        *views.party_view(play.db).sheet_lines(figure.name),
        f"Carries {', '.join(figure.gear)}" if figure.gear else "",
    ]
    return "\n".join(filter(None, lines))


def _list_names(play: Play, _: str) -> list[str]:
    return list(dict.fromkeys(name for hero in views.heroes(play.db) for name in hero.lists))


def _keys(play: Play, _: str) -> list[str]:
    heroes = views.heroes(play.db)
    return list(dict.fromkeys(key for hero in heroes for key in (*hero.values, *hero.lists)))


def _without_off(text: str) -> tuple[str, bool]:
    rest, _, last = text.strip().rpartition(" ")
    return (rest.strip(), True) if last.lower() == "off" else (text.strip(), False)


def _keys_in(play: Play, text: str) -> list[str]:
    """The keys in a list of words, where a key that a sheet has may be of several words."""
    known = {formula_name(key): key for key in _keys(play, "")}
    words, keys = text.casefold().replace(",", " ").replace('"', " ").split(), []
    while words:
        runs = (n for n in range(len(words), 1, -1) if formula_name(" ".join(words[:n])) in known)
        length = next(runs, 1)
        typed, words = " ".join(words[:length]), words[length:]
        keys.append(typed if typed in known.values() else known.get(formula_name(typed), typed))
    return list(dict.fromkeys(keys))


class ListArgs(Args):
    name: Annotated[str, Word("LIST", _list_names, limit=MAX_KEY)]
    text: Annotated[str, Text("ITEMS", limit=4000)] = ""
    who: Who = ""
    was: Annotated[str, Option("ITEM")] = ""


@action("list", example="/list spells Sleep, Magic missile", for_games=unless_it_removes)
def keep_list(play: Play, args: ListArgs) -> Reply:
    """Add to a list on a hero's sheet, such as spells or languages.

    Put commas between the items, and quotes round an item that has a comma in it. A final “off”
    drops the items, or the whole list, and was: rewords one.
    """
    party, name = party_of(play), "-".join(args.name.casefold().split())
    text, off = _without_off(args.text)
    parts = text.split(",") if unquoted(text) == text else [unquoted(text)]
    items = [" ".join(part.split()) for part in parts if part.strip()]
    sheets, said = heroes_meant(party, args.who), []
    is_new = name not in _list_names(play, "")
    if is_new and heroes_spelt_out(party, args.name):
        raise Refusal(f"The list comes first: /list spells Sleep who:{quoted(args.name)}")
    if is_new and not off and (like := nearest(name, _list_names(play, ""), 80, str)):
        said.append(f"Note: {name} is a new list, apart from {like}.")
    if off:
        sheets = [sheet for sheet in sheets if name in sheet.lists] or sheets
    for sheet in sheets:
        if off:
            arranging.drop_from_list(sheet, name, items)
        elif items:
            arranging.add_to_list(sheet, name, items, in_place_of=args.was)
        said.append(f"{sheet.name} · {name}: {', '.join(sheet.lists.get(name, ())) or 'none'}")
    return noted(party, "\n".join(said))


class PinArgs(Args):
    text: Annotated[str, Text("KEYS", _keys, limit=600)]
    who: Who = ""


@action("pin", example="/pin gear")
def pin(play: Play, args: PinArgs) -> Reply:
    """Keep stats, meters, lists or gear on the screen, even during a fight.

    A final “off” unpins them, or everything.
    """
    party, layout = party_of(play), views.sheet_layout(play.db)
    text, off = _without_off(args.text)
    sheets, keys = heroes_meant(party, args.who), _keys_in(play, text)
    if not off:
        arranging.check_keys(sheets, layout, keys)
    for sheet in sheets:
        if off:
            arranging.unpin(sheet, layout, keys)
        else:
            arranging.pin(sheet, layout, keys)
    said = [
        f"{sheet.name} · pinned: {', '.join(arranging.pins_of(sheet, layout)) or 'nothing'}"
        for sheet in sheets
    ]
    return noted(party, "\n".join(said))


class GroupArgs(Args):
    name: Annotated[str, Word("HEADING", limit=MAX_KEY)]
    text: Annotated[str, Text("KEYS", _keys, limit=2000)]
    scores: bool | None = None
    who: Who = ""


@action("group", example="/group Fighting ac damage")
def group(play: Play, args: GroupArgs) -> Reply:
    """Put stats under a heading on a hero's sheet.

    With scores:yes each shows its modifier, and counts as that in a roll. A final “off” takes
    them out again, or drops the heading.
    """
    party, layout = party_of(play), views.sheet_layout(play.db)
    text, off = _without_off(args.text)
    sheets, keys = heroes_meant(party, args.who), _keys_in(play, text)
    if not off:
        arranging.check_keys(sheets, layout, keys)
    said = []
    for sheet in sheets:
        if off:
            arranging.ungroup(sheet, args.name, keys)
            said.append(f"{sheet.name} · taken out of {args.name}: {', '.join(keys) or 'all'}")
            continue
        if lists := [key for key in keys if key == "gear" or key in sheet.lists]:
            raise Refusal(f"{lists[0]} is a list, and has a heading of its own.")
        held = [key for key in keys if key in views.figure(sheet, layout=layout).values]
        arranging.group(sheet, args.name, held, args.scores)
        spelt = views.figure(sheet, layout=layout).shown
        line = views.stat_line({key: spelt[key] for key in held})
        said.append(f"{sheet.name} · {args.name}: {line or 'none'}")
    return noted(party, "\n".join(said))
