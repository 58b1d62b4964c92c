"""Counters and the numbers on sheets, as meters, and `/count`, which changes any meter."""

import re
from collections.abc import Iterable, Iterator
from typing import Annotated, TypeVar

from soloterm.engine import meters
from soloterm.engine.arguments import Args, Name, Option, Quantity, unquoted
from soloterm.engine.game_lines import unless_it_removes
from soloterm.engine.meters import METERS, Amount, Meter
from soloterm.engine.play import Play
from soloterm.engine.registry import action
from soloterm.engine.reply import Offer, Reply, combined
from soloterm.engine.sheet_rules import sheet_rules
from soloterm.rules.characters import stats, upkeep, values
from soloterm.rules.characters.layout import formula_name
from soloterm.rules.characters.sheet import Bounds, Sheet
from soloterm.rules.dice.notation import parse
from soloterm.rules.dice.typed import LIKE_A_ROLL
from soloterm.rules.errors import Refusal
from soloterm.rules.loose_words import AMOUNT
from soloterm.rules.names import choose, either, name_key, nearest, quoted
from soloterm.rules.story_time import Ticking
from soloterm.rules.text import MAX_NAME
from soloterm.store import named_rows
from soloterm.store.models import settings
from soloterm.store.models.counters import Counter
from soloterm.store.models.fights import Party
from soloterm.story.party.commands import lookup
from soloterm.story.party.commands.fight_replies import noted
from soloterm.story.party.commands.roll_names import with_values
from soloterm.story.party.views.party import CounterView, figure, sheet_layout
from soloterm.story.time.commands import passing

MAX_COUNTERS = 100
MAX_SEGMENTS = 100
MAX_REASON = 300
_SIGNS = ("-", "+", "−")
_A_SUM = re.compile(r"[-+][0-9]+(?:[-+*/x][0-9d]+)+|[0-9]+(?:[+*][0-9d]+)+")


def _shortfall(meter: Meter, amount: Amount) -> str:
    """A remark if more is spent than there is. A meter with a least may be meant to go below 0."""
    is_overspent = meter.after(amount) < 0 <= meter.value and not amount.sets
    is_remarked = is_overspent and meter.least is None
    return f" · below zero: there was only {meter.value:,}" if is_remarked else ""


class CounterMeter(Meter):
    """A counter or a clock. A new one is stored when it is first changed."""

    def __init__(self, play: Play, row: Counter) -> None:
        super().__init__(play, row.uid, row.name, least=0 if row.size else None, most=row.size)
        self.row = row

    @property
    def value(self) -> int:
        return self.row.value

    def preview(self, amount: Amount) -> str:
        return super().preview(amount) + _shortfall(self, amount)

    def change(self, amount: Amount) -> Reply:
        row, is_new = self.row, self.row not in self.play.db
        if is_new and len(named_rows.every(self.play.db, Counter)) >= MAX_COUNTERS:
            raise Refusal(
                f"There are {MAX_COUNTERS} counters, the limit. Drop one: /count NAME off"
            )
        self.play.db.add(row)
        if is_new and not amount.sets:
            self.play.db.flush()  # it is saved at 0 first, so that a merge sees the change
        short, row.value = _shortfall(self, amount), self.after(amount)
        said = str(CounterView(row.name, row.value, row.size)) + ("" if is_new else short)
        if row.value == row.size:
            said += " · the clock is full"
        if is_new and not amount.sets:
            said += " · a new counter, from 0"
        return Reply(said, pane="combat")

    def drop(self) -> Reply:
        self.play.db.delete(self.row)
        return Reply(f"{self.name} is no longer counted.", pane="combat")

    @property
    def ticking(self) -> Ticking | None:
        return self.row.ticking

    def keep_ticking(self, ticking: Ticking | None) -> None:
        self.row.keep_ticking(ticking)


class SheetMeter(Meter):
    """A number on a hero's sheet, with or without bounds. The sheet may not have it yet."""

    is_a_stat = True

    @classmethod
    def of(cls, play: Play, sheet: Sheet, key: str, gives_way: bool = False) -> "SheetMeter":
        uid, layout = Party.of(play.db).stored_heroes.row_of(sheet).uid, sheet_layout(play.db)
        key = upkeep.key_on(sheet, layout, key)
        kind = RatingMeter if upkeep.steps_of(sheet, layout, key) else cls
        meter = kind(play, f"{uid} {key}", key, sheet.name, gives_way=gives_way)
        meter.other_names = list({formula_name(key), formula_name(key).replace("_", " ")} - {key})
        first = None if key in sheet.meters else upkeep.first_meter(sheet, layout, key)
        if bounds := first[1] if first else sheet.meters.get(key):
            meter.least, meter.most = bounds.least, bounds.most
        return meter

    @property
    def sheet(self) -> Sheet:
        return Party.of(self.play.db).hero_named(self.owner)

    @property
    def value(self) -> int:
        sheet, key = self.sheet, self.name
        if isinstance(written := sheet.stats.get(key), int):
            return written
        layout = sheet_layout(self.play.db)
        first = upkeep.first_meter(sheet, layout, key)
        return first[0] if first else values.numbers_of(sheet, layout).get(formula_name(key), 0)

    def after(self, amount: Amount) -> int:
        number = sheet_layout(self.play.db).of(self.sheet.kind).numbers.get(self.name)
        wanted = super().after(amount)
        return Bounds(number.max, number.min).nearest(wanted) if number else wanted

    def _checked(self, amount: Amount) -> str:
        """Refuse a change that cannot be made. Any words returned say why it is passed over."""
        sheet, key, layout = self.sheet, self.name, sheet_layout(self.play.db)
        upkeep.give_meters(sheet, layout, [key])
        upkeep.refuse_if_worked_out(layout.of(sheet.kind), key)
        if not isinstance(sheet.stats.get(key, 0), int):
            raise Refusal(f"{key} is not a count. Use /hero to change it.")
        if amount.sets:
            return ""
        if key not in sheet.stats and key not in values.unwritten(sheet, layout):
            lacks = f"{sheet.name} has no {key}"
            others_have_it = any(key in other.meters for other in Party.of(self.play.db).heroes)
            if others_have_it and self.play.depth:
                return lacks  # a macro for the whole party goes on to those who have it
            like = nearest(key, list(sheet.stats), 75, str)
            if like or others_have_it or amount.number < 0:
                guess = f" Did you mean {like}?" if like else ""
                raise Refusal(f"{lacks}.{guess} To start it: /hero {quoted(sheet.name)} {key}:N")
        sheet_rules(self.play).before_count(sheet, key, amount.number)
        return ""

    def preview(self, amount: Amount) -> str:
        return self._checked(amount) or super().preview(amount) + _shortfall(self, amount)

    def write(self, amount: Amount) -> str:
        """Change the sheet without saving the party, and say what it now holds."""
        if passed_over := self._checked(amount):
            return passed_over
        key, wanted, layout = self.name, amount.applied_to(self.value), sheet_layout(self.play.db)
        number, remarks = layout.of(self.sheet.kind).numbers.get(key), []
        if number and not amount.sets and (held := self.after(amount)) != wanted:
            remarks, wanted = [stats.stopped(key, wanted, held)], held
        typed = f"{wanted - self.sheet.number(key):+}" if key in stats.ADDED_TO else str(wanted)
        short = _shortfall(self, amount)
        return self._written(typed, remarks) + short

    def _written(self, typed: str, remarks: list[str]) -> str:
        layout, added = sheet_layout(self.play.db), settings.fight_system(self.play.db).stats
        remarks += upkeep.write(self.sheet, layout, {self.name: typed}, added)
        now = figure(self.sheet, layout=layout).shown.get(self.name, typed)
        return " · ".join([self.owner, f"{self.name.replace('_', ' ')} {now}", *remarks])

    def change(self, amount: Amount) -> Reply:
        party, said = lookup.party_of(self.play), self.write(amount)
        party.note(" — ".join(filter(None, [said, self.play.reason])))
        return noted(party, said)

    def drop(self) -> Reply:
        self._written("", [])
        self.keep_ticking(None)
        return noted(lookup.party_of(self.play), f"{self.owner} · {self.name} rubbed out")


class RatingMeter(SheetMeter):
    """A die on a sheet. Its value is its number of sides, and +1 steps it up to the next die."""

    def after(self, amount: Amount) -> int:
        steps = upkeep.steps_of(self.sheet, sheet_layout(self.play.db), self.name)
        if amount.sets:
            if amount.number not in steps:
                raise Refusal(f"{self.name} takes {either([str(n) for n in steps], 20)} sides.")
            return amount.number
        place = sum(sides <= self.value for sides in steps) - 1 + amount.number
        if place < 0 and self.value < steps[0]:
            raise Refusal(f"{self.owner} has no {self.name} to step down.")
        return steps[max(0, min(place, len(steps) - 1))]

    def preview(self, amount: Amount) -> str:
        return self.in_words(self.value, self.after(amount))

    def in_words(self, was: int, now: int) -> str:
        return f"{self.title} {upkeep.die_of(was)} → {upkeep.die_of(now)}"

    def write(self, amount: Amount) -> str:
        sides = self.after(amount)
        stops = sides == self.value and amount.number and not amount.sets
        return self._written(str(upkeep.die_of(sides)), ["it goes no further"] if stops else [])


def _counters(play: Play) -> list[CounterMeter]:
    return [CounterMeter(play, row) for row in named_rows.every(play.db, Counter)]


METERS.add(_counters)


@METERS.add
def _numbers_on_sheets(play: Play) -> Iterator[SheetMeter]:
    """Each number on each sheet. A bare name prefers a living hero, and if shared, the first."""
    party, rules = Party.of(play.db), sheet_rules(play)
    layout = sheet_layout(play.db)
    for sheet in party.heroes:
        own = layout.of(sheet.kind)
        usual = [*own.declared, *own.code.counts, *(() if sheet.kind else rules.usual_numbers)]
        numbers = [
            key
            for key, value in sheet.stats.items()
            if isinstance(value, int) or upkeep.steps_of(sheet, layout, key)
        ]
        is_first = sheet is (party.living or party.heroes)[0]
        for key in [*numbers, *(key for key in usual if key not in sheet.stats)]:
            gives_way = not is_first and (sheet.status == "dead" or rules.is_shared(key))
            yield SheetMeter.of(play, sheet, key, gives_way)


def _names(play: Play, _: str) -> list[str]:
    return list(dict.fromkeys(meter.name for meter in meters.every(play) if not meter.owner))


Reason = Annotated[str, Option("WORDS", limit=MAX_REASON)]


class CounterArgs(Args):
    name: Annotated[str, Name(choices=_names, limit=500)]
    change: Annotated[str, Quantity("N")]
    reason: Reason = ""


class CountArgs(CounterArgs):
    who: lookup.Who = ""
    daily: Annotated[str, Option("N")] = ""


A = TypeVar("A", bound=CounterArgs)


def _with_reason(play: Play, args: A) -> A:
    """The arguments with the reason apart, and with numbers for any names in the amount."""
    name, change, reason = args.name, args.change, args.reason
    if not reason:
        name, change, reason = split_reason(name, change, _names(play, ""))
    change, reason = with_values(play, change, getattr(args, "who", ""), reason)
    return args.model_copy(update={"name": name, "change": change, "reason": reason})


def _is_dice(change: str) -> bool:
    return LIKE_A_ROLL.match(change.lstrip("+-")) is not None or bool(_A_SUM.fullmatch(change))


def with_dice_rolled(play: Play, args: A) -> A:
    """The arguments, with the reason apart and any dice rolled. A sign covers the whole roll."""
    args = _with_reason(play, args)
    play.reason = args.reason
    if not _is_dice(args.change):
        return args
    dice = args.change.lstrip("+-")
    total = max(0, parse(dice).roll(play.dice, args.name).total)
    return args.model_copy(update={"change": f"{args.change.removesuffix(dice)}{total}"})


def counter_meant(play: Play, args: CounterArgs) -> CounterMeter:
    """The counter named, or a new one. To move or drop a counter, its first letters will do."""
    known, key = _counters(play), name_key(args.name)
    fitting = [each for each in known if each.row.key.startswith(key)]
    if args.change.lower() == "off" or (fitting and args.change[0] in "+-"):
        return choose(args.name, known, lambda each: each.name, "counter or clock")
    if len(args.name) > MAX_NAME:
        raise Refusal(f"A counter's name has at most {MAX_NAME} characters.")
    new = CounterMeter(play, Counter(name=args.name, key=key))
    return next((each for each in fitting if each.row.key == key), new)


def _of_heroes(play: Play, name: str, who: str, change: str) -> list[Meter]:
    """Each hero's meter of this name. `all` passes over those who lack a meter with bounds."""
    every, key = meters.every(play), name.casefold()
    sheets = lookup.heroes_meant(lookup.party_of(play), who)
    may_lack = name_key(who) == "all" and any(key in sheet.meters for sheet in sheets)
    meant = []
    for sheet in sheets:
        own = [meter for meter in every if meter.owner == sheet.name]
        if found := meters.called(name, own, "count"):
            meant.append(meters.only(name, found, change))
        elif not may_lack:
            meant.append(SheetMeter.of(play, sheet, key))
    return meant


def _meant(play: Play, args: CountArgs) -> list[Meter]:
    """The meters that the line changes. A name that nothing has makes a new counter."""
    if args.who:
        return _of_heroes(play, args.name, args.who, args.change)
    every, key = meters.every(play), args.name.casefold()
    if found := meters.called(args.name, every, "count"):
        return [meters.only(args.name, found, args.change)]
    if for_all := re.fullmatch(r"all[ .](\S+)", key):
        owned = [meter for meter in every if meter.owner]
        if for_all[1] == "xp" or meters.called(for_all[1], owned):
            return _of_heroes(play, for_all[1], "all", args.change)
    if any(key in sheet.stats for sheet in Party.of(play.db).heroes):
        raise Refusal(f"{key} is not a count. Use /hero to change it.")
    return [counter_meant(play, args)]


def _other_half(play: Play, giver: Meter, args: CountArgs) -> list[Offer]:
    """After one hero's gold goes down for the reason `to Tobin`, the offer to add it to his."""
    lead, _, name = args.reason.partition(" ")
    if not (giver.owner and lead == "to" and args.change.startswith("-")):
        return []
    amount, key = args.change[1:], giver.name
    return [
        Offer(
            f"/count {quoted(key)} +{amount} who:{quoted(sheet.name)}",
            f"add {amount} {key} to {sheet.name}",
        )
        for sheet in lookup.heroes_spelt_out(lookup.party_of(play), name)
        if sheet.name != giver.owner
    ]


def _preview_count(play: Play, args: CountArgs) -> str:
    args = _with_reason(play, args)
    if not (_is_dice(args.change) or args.change.lstrip("+-").isdecimal()):
        return ""
    meant = _meant(play, args)
    if any(isinstance(meter, CounterMeter) and meter.row not in play.db for meter in meant):
        return ""
    if _is_dice(args.change):
        return "; ".join(f"Roll {args.change} for {m.title}, now {m.value:,}" for m in meant)
    reason = f" — {args.reason}" if args.reason else ""
    return "; ".join(meter.preview(Amount.read(args.change)) + reason for meter in meant)


@action(
    "count",
    also="counter",
    search="resource tally gold money coins buy sell spend pay xp",
    example="/count torches 6",
    rolls=True,
    preview=_preview_count,
    for_games=unless_it_removes,
)
def count(play: Play, args: CountArgs) -> Reply:
    """Keep a count: 6 sets it, -1 and +2 change it, and “off” drops it.

    You can give dice in place of a number, and a reason after it. Short form: gold +40 the idol It
    also changes a clock, a track, a game's counter or a number on a sheet, with who: if several
    heroes have it: /count xp +150 who:all With daily:-1 it changes as the story's days pass.
    """
    args, replies = with_dice_rolled(play, args), []
    for meter in _meant(play, args):
        if args.change.lower() == "off":
            replies.append(meter.drop())
            continue
        replies.append(meter.change(Amount.read(args.change)))
        replies[-1].offers = [*_other_half(play, meter, args), *replies[-1].offers]
        if args.daily:
            replies[-1].text += f" · {passing.change_daily(meter, args.daily)}"
    return combined(replies, "")


def split_reason(name: str, last: str, known: Iterable[str]) -> tuple[str, str, str]:
    """The name, amount and reason in `NAME AMOUNT WORDS`, which arrives split at its last word.

    Names and reasons may both hold numbers, so an amount that follows a known name comes first.
    """
    words, keys = [*name.split(), last], set(map(name_key, known))
    amounts = [at for at in range(1, len(words)) if AMOUNT.fullmatch(words[at])]
    after_known = [at for at in amounts if name_key(unquoted(" ".join(words[:at]))) in keys]
    signed = [at for at in amounts if words[at].startswith(_SIGNS)]
    likeliest = after_known[-1:] or signed[:1] or amounts[-1:]
    if not likeliest or name_key(name) in keys or last.lower() == "off":
        return name, last, ""
    at = likeliest[0]
    reason = " ".join(words[at + 1 :])
    if not any(map(str.isalpha, reason)) or AMOUNT.fullmatch(reason):
        return name, last, ""
    return unquoted(" ".join(words[:at])), words[at].replace("−", "-"), reason
