"""`/make` and `/moves`: previewing a move, making it, and writing it in the journal."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Annotated

from pydantic import Field

from soloterm.content.table_text import to_read
from soloterm.engine.arguments import Args, Option, Text, unquoted, words_of
from soloterm.engine.lookups import LOOKUPS, Findable
from soloterm.engine.play import Play
from soloterm.engine.registry import action, instead_of
from soloterm.engine.reply import Item, Listing, Note, Offer, Preview, Reply, combined, shown
from soloterm.features.ironsworn.commands import (
    consequences,
    move_reading,
    plays_ironsworn,
    track_lookup,
)
from soloterm.features.ironsworn.commands.move_reading import Attempt, Score
from soloterm.features.ironsworn.records import MoveRecord
from soloterm.features.ironsworn.rules import assets, effects, move_lines, rolls
from soloterm.features.ironsworn.rules.abilities import FOCUS, Ability
from soloterm.features.ironsworn.rules.book_text import embedded_tables, last_part, without_markup
from soloterm.features.ironsworn.rules.move_lines import Way
from soloterm.features.ironsworn.rules.rolls import answer_of, outcomes_of, working_of
from soloterm.features.ironsworn.rules.schema import Move, Source
from soloterm.rules.errors import Refusal
from soloterm.rules.names import quoted
from soloterm.rules.text import percent, shorten
from soloterm.store.models.fights import Party
from soloterm.store.models.journal import Part
from soloterm.story.party.commands import lookup


def _chances(odds: Mapping[rolls.Result, Fraction]) -> str:
    strong, weak, miss = (percent(odds[result]) for result in rolls.RESULTS)
    return f"strong {strong} · weak {weak} · miss {miss}"


def _declared(attempt: Attempt) -> list[str]:
    """The abilities on the line, and what they do to the dice."""
    preset = f"action die {attempt.preset}" if attempt.preset else ""
    titles = ", ".join(each.title for each in attempt.abilities)
    return list(filter(None, [titles, preset, "three challenge dice" if attempt.third_die else ""]))


def _roll_in_words(attempt: Attempt) -> str:
    way, adds = attempt.way, f" {attempt.adds:+}" if attempt.adds else ""
    if way and way.result:
        return f"{rolls.in_words(way.result)}, with no roll"
    if way:
        momentum = attempt.roller.sheet.number("momentum")
        bonus = (way.value or 0) + attempt.adds
        has_a_rarity = any(each.id == rolls.RARITY_DIE for each in attempt.abilities)
        odds_of = rolls.rarity_odds if has_a_rarity else rolls.action_odds
        chances = odds_of(bonus, momentum, attempt.preset, attempt.third_die)
        odds = _chances(rolls.recounted(chances, attempt.counted_as))
        adds += "".join(f" · {part}" for part in _declared(attempt))
        using = way.label if way.label.isdigit() else f"{way.label} {way.value}"
        cancels = f" · momentum cancels a {-momentum}" if -6 <= momentum < 0 else ""
        return f"+{using}{adds} · {odds}{cancels}"
    if len(attempt.scores) == 1:
        score = attempt.scores[0]
        odds = _chances(rolls.progress_odds(attempt.progress(score), attempt.is_worsened))
        where = " in a bad spot" if attempt.is_worsened else ""
        where += "".join(f" · {part}" for part in _declared(attempt))
        return f"{shorten(score.label, 30)} {score.boxes}{adds}{where} · {odds}"
    if attempt.scores:
        return "a roll for each track"
    if attempt.unbonded:
        return f"{shorten(attempt.unbonded.name, 30)} · no bond yet, so progress and no roll"
    if attempt.lacking:
        has_a_choice = attempt.ways and all(way.value is not None for way in attempt.ways)
        return "choose what to roll" if has_a_choice else attempt.lacking
    return "no roll" if attempt.move.id else "no roll. Add a stat or a track to roll it"


def _ways(attempt: Attempt) -> Note:
    """List the stats. Each shows its condition if there is room, or else only the chosen one."""
    ways = attempt.ways
    brief = " · ".join(way.shown for way in ways)
    if not any(way.when for way in ways):
        return Note("Roll", brief)
    column = max(len(way.shown) for way in ways)
    told = [f"{way.shown} — {way.when}" if way.when else way.shown for way in ways]
    fuller = ["\n".join(f"{way.shown:{column}}  {way.when}" for way in ways), " · ".join(told)]
    if attempt.way in ways:
        parts = zip(ways, told, strict=True)
        fuller.append(" · ".join(full if way == attempt.way else way.shown for way, full in parts))
    return Note("Roll", brief, fuller)


def _notes(attempt: Attempt) -> Iterator[Note]:
    move, ways = attempt.move, attempt.ways
    if attempt.out_of_position:
        yield Note("", attempt.out_of_position)
    if trigger := without_markup(move.trigger.text):
        yield Note("", trigger)
    if move.id and (len(ways) > 1 or any(way.when or way.method for way in ways)):
        yield _ways(attempt)
    for score in attempt.scores if len(attempt.scores) > 1 else ():
        odds = _chances(rolls.progress_odds(attempt.progress(score)))
        yield Note(f"{score.label} {score.boxes}", odds)
    roller = attempt.roller
    for touch in assets.touching(roller.books, roller.sheet, move, roller.party):
        yield Note(touch.title, touch.text.replace("\n", " "))


def completions(play: Play, typed: str) -> list[tuple[str, str]]:
    """Move names, and then a move's stats or tracks."""
    if move_reading.other_rules(play):
        return []
    whos = [word[0] for word in words_of(typed) if word[0].lower().startswith("who:")]
    who = whos[0] if whos else ""
    with suppress(Refusal):
        typed, name = typed.replace(who, ""), unquoted(who.partition(":")[2])
        found = _completions(play, typed, name)
        if len(found) < 2:
            uses = _ability_completions(play, typed, name)
            has_its_stat = bool(found) and found[0][0].endswith(found[0][1])
            found = [*uses, *found] if has_its_stat or typed.endswith(" ") else [*found, *uses]
        return [(f"{text} {who}".strip(), label) for text, label in found]
    return []


def _in_brief(attempt: Attempt, ability: Ability) -> str:
    """`Ace +1`, or `Kinetic +2 for -2 momentum`."""
    use = ability.use
    does = [
        f"+{attempt.number(use.add, ability)}" if use.add else "",
        f"die {attempt.number(use.preset, ability)}" if use.preset else "",
        "third die" if use.third else "",
        "reroll" if use.reroll else "",
    ]
    cost = ", ".join(filter(None, (effects.in_words(each.options[0]) for each in use.costs)))
    return " ".join(filter(None, [ability.title, *does, cost and f"for {cost}"]))


def _ability_completions(play: Play, typed: str, who: str) -> list[tuple[str, str]]:
    """Once the roll is settled, the line with each ability that could be added to it."""
    head, _, last = typed.rpartition(" ")
    readings = [(head, last[1:].lower())] if last.startswith("+") else []
    for line, begun in [*readings, (typed.strip(), "")] if ":" not in typed else ():
        with suppress(Refusal):
            attempt = move_reading.read(play, line, who)
            left = [] if attempt.lacking else move_reading.declarable(play, attempt)
            if left := [a for a in left if a.word.startswith(begun) and a.word != begun]:
                return [(f"{line} +{a.word}", _in_brief(attempt, a)) for a in left]
    return []


def _completions(play: Play, typed: str, who: str) -> list[tuple[str, str]]:
    roller, kinds = move_reading.roller_for(play, who), move_reading.open_kinds(play)
    known = move_reading.known_moves(roller)
    if ":" in typed or "+" in typed:
        return []
    moves, rest = move_lines.moves_meant(typed, known, kinds) if typed.strip() else (known, "")
    if len(moves) > 1 and rest:
        with suppress(Refusal):
            moves = [move_reading.read(play, typed, who).move]  # the stat settles it
    names = [(move_lines.spelling(move, known, kinds), move.name) for move in moves]
    if len(moves) != 1:
        return [(f"{spelt} {rest}".strip(), name) for spelt, name in names]
    move, spelt = moves[0], names[0][0]
    if not rest and not typed.endswith(" "):
        return names
    if move.roll_type == "progress_roll":
        fitting = track_lookup.fitting(play, move_reading.track_kind(move))
        choices = [track.name for track in reversed(fitting)]
    elif move.roll_type == "special_track":
        scores = move_reading.special_scores(play, Attempt(move, roller))
        choices = [score.label for score in scores]
    else:
        choices = [track.name for track in move_reading.developed_by(play, move)]
        choices = choices or [way.word for way in roller.ways(move)]
    begun = move_lines.words_in(rest)
    return [
        (f"{spelt} {quoted(choice) if move.roll_type == 'progress_roll' else choice}", choice)
        for choice in dict.fromkeys(choices)
        if move_lines.begin_words(begun, move_lines.words_in(choice))
        and begun != move_lines.words_in(choice)
    ]


class MakeArgs(Args):
    text: Annotated[str, Text("MOVE [STAT|TRACK] [+N] [+ASSET]", completes=completions)] = ""
    challenge: int = Field(default=2, ge=2, le=3)
    who: Annotated[str, Option("HERO", lookup.hero_names)] = ""


def _attempt(play: Play, args: MakeArgs) -> Attempt:
    """The move that the line means. An action roll includes any adds from an earlier move."""
    attempt = move_reading.read(play, args.text, args.who)
    if attempt.way and not attempt.way.result:
        attempt.adds += move_reading.waiting_for(play, attempt)[0]
    if args.challenge == 3:
        if attempt.move.roll_type == "no_roll":
            raise Refusal(f"{attempt.move.name} rolls no challenge dice.")
        attempt.third_die = attempt.third_die or "lowest"
    return attempt


def preview(play: Play, args: MakeArgs) -> str | Preview:
    if not args.text:
        return "Name a move, or press Enter to browse them"
    attempt = _attempt(play, args)
    roller = attempt.roller
    hero = roller.sheet.name if len(roller.party) > 1 else ""
    rest = "".join(f" · {part}" for part in (hero, _roll_in_words(attempt)) if part)
    return Preview(attempt.move.name, rest, notes=tuple(_notes(attempt)))


@instead_of("check", when=plays_ironsworn, preview=preview)
@action(
    "make",
    search="move action",
    example="/make face danger edge +1",
    rolls=True,
    unavailable=move_reading.other_rules,
    preview=preview,
    for_games=True,
)
def make(play: Play, args: MakeArgs) -> Reply:
    """Make an Ironsworn move.

    A few letters find the move and the stat: `fa da e` or `fd e`. A progress move takes a track.
    Leave either out when there is only one. `edge!` rolls a stat that the move does not allow,
    and a number stands for any stat. Your own account of the action can follow a colon.
    +ace uses an asset's ability, and Tab lists those that fit. challenge:3 rolls a third challenge
    die. A stat alone is a plain action roll.
    Typed faces are the action die, then both challenge dice. With no book, any name is a move.
    Alone, it lets you browse the moves.
    """
    if not args.text:
        return moves(play, Args())
    attempt = _attempt(play, args)
    if attempt.lacking:
        raise Refusal(attempt.lacking)
    if attempt.out_of_position:
        play.remarks.append(attempt.out_of_position)
    move, sheet = attempt.move, attempt.roller.sheet
    hero = Party.of(play.db).stored_heroes.row_of(sheet).uid if sheet.name else ""
    record = MoveRecord(
        move.name,
        move.id,
        hero,
        abilities=tuple(each.id for each in attempt.abilities),
        counted_as=attempt.counted_as,
    )
    if attempt.scores:
        replies = [_progress_roll(play, attempt, score, record) for score in attempt.scores]
        return combined(replies, move.name)
    if attempt.way and attempt.way.result:
        return _write(play, attempt, replace(record, result=attempt.way.result), "no roll")
    if attempt.way:
        return _action_roll(play, attempt, attempt.way, record)
    if attempt.unbonded:
        record = replace(record, track=attempt.unbonded.uid)
        return _write(play, attempt, record, "no bond yet, so no roll")
    reply = _write(play, attempt, record, "")
    if last_part(move.id) == "begin_the_scene" and attempt.account:
        line = f"/track {quoted(attempt.account)} kind:scene-challenge"
        reply.offers = [Offer(line, "make that the objective")]
    # A typed face can only be for the move's table.
    rolls_at_once = play.dice.next_typed() or last_part(move.id) == "find_an_opportunity"
    if rolls_at_once and (rolled := consequences.roll_its_table(play)):
        rolled.text = f"{move.name}\n{rolled.text}"
        return rolled
    return reply


def _action_roll(play: Play, attempt: Attempt, way: Way, record: MoveRecord) -> Reply:
    die = attempt.preset or play.dice.roll(6, "the action")
    record = replace(
        rolls.with_action_die(record, die, attempt.roller.sheet.number("momentum")),
        using=way.label,
        value=way.value or 0,
        track=attempt.bond.uid if attempt.bond else "",
        reward=move_reading.waiting_for(play, attempt, take=True)[1],
    )
    return _challenged(play, attempt, record)


def _progress_roll(play: Play, attempt: Attempt, score: Score, record: MoveRecord) -> Reply:
    record = replace(record, using=score.label, value=score.boxes, track=score.track)
    return _challenged(play, attempt, record)


def _challenged(play: Play, attempt: Attempt, record: MoveRecord) -> Reply:
    dice = tuple(play.dice.roll(10, "the challenge") for _ in range(2))
    keep = attempt.third_die
    if not keep and play.dice.next_typed():  # a further face is for a hero who can roll three
        keep = next(
            (
                a.use.third
                for a in move_reading.declarable(play, attempt)
                if not a.use.counts and a.use.third
            ),
            "",
        )
    if keep:
        dice = rolls.two_of_three([*dice, play.dice.roll(10, "the challenge")], keep)
        record = replace(record, set_aside=dice[2])
    record = replace(record, adds=attempt.adds, challenge=dice[:2], is_worsened=attempt.is_worsened)
    record = rolls.scored(record)
    working = " · ".join([*_declared(attempt)[: bool(attempt.abilities)], working_of(record)])
    if record.is_worsened and record.result != rolls.Challenge(*dice[:2]).result(record.score or 0):
        working += " · a step lower in a bad spot"
    return _write(play, attempt, record, working)


def _write(play: Play, attempt: Attempt, record: MoveRecord, working: str) -> Reply:
    roller = attempt.roller
    hero = roller.sheet.name if len(roller.party) > 1 else ""
    return play.record(
        Part.TURN,
        ": ".join(filter(None, [record.name, attempt.account])),
        kind="move",
        working=" · ".join(filter(None, [hero, working])),
        answer=answer_of(record),
        detail=_second_roll(attempt.move, record) or words_for(attempt.move, record.result),
        outcomes=outcomes_of(record),
        total=record.score,
        record=record,
    )


def _second_roll(move: Move, record: MoveRecord) -> str:
    """Sojourn's second roll has a paragraph of its own, and the outcomes are about the first."""
    paragraphs = move.text.split("\n\n") if FOCUS in record.abilities else []
    return without_markup(next((each for each in paragraphs if FOCUS in each), ""))


def words_for(move: Move, result: str) -> str:
    """The book's text for this result, or the move's whole text if there is none."""
    outcome = move.outcomes.get(result.replace("-", "_"))
    return without_markup(outcome.text if outcome else move.text)


_MOST_ROWS = 100


def _page(play: Play, move: Move, source: Source) -> str:
    """The move's text, then its tables, then its credit."""
    paragraphs = list(filter(None, map(without_markup, move.text.split("\n\n"))))
    ids = dict.fromkeys([*embedded_tables(move.text), *move.oracles])
    for table in filter(None, map(play.tables.get, ids)):
        paragraphs.append(f"# {table.name}\n{to_read(table, _MOST_ROWS)}")
    page = f", page {source.page}" if source.page else ""
    return "\n\n".join([f"# {move.name}", *paragraphs, source.credit + page]).strip()


@action(
    "moves",
    example="/moves",
    writes=False,
    unavailable=move_reading.other_rules,
    prefer="/make",
)
def moves(play: Play, _: Args) -> Reply:
    """Browse the moves of your books and cards."""
    if not move_reading.roller_for(play).books:
        raise Refusal(
            "This campaign has no book of moves yet, so /import your Datasworn file. Until then, "
            "/make accepts any name for a move."
        )
    items = [move.written_out() for move in _moves_to_read(play)]
    return shown(Listing("Moves", items, verb="start the move"))


@LOOKUPS.add
def _moves_to_read(play: Play) -> list[Findable]:
    if move_reading.other_rules(play):
        return []
    roller, kinds = move_reading.roller_for(play), move_reading.open_kinds(play)
    known = move_reading.known_moves(roller) if roller.books else []
    cards = {move.id: roller.books.assets[card.id] for card, move in roller.own_moves()}

    def written_out(move: Move) -> Item:
        card = cards.get(move.id)  # a move on a card has no source of its own
        group = card.name if card else move.group.removesuffix(" Moves")
        page = _page(play, move, card.source if card else move.source)
        return Item(move.name, group, page, f"/make {move_lines.spelling(move, known, kinds)} ")

    return [Findable(move.name, partial(written_out, move), "make") for move in known]
