"""Asking the oracles."""

import re
from dataclasses import replace
from fractions import Fraction
from typing import Annotated

from soloterm.content.presets import bundled_oracles
from soloterm.engine.arguments import Args, OneOf, Option, Text
from soloterm.engine.game_rules import game_rules
from soloterm.engine.links import links_in
from soloterm.engine.play import Play
from soloterm.engine.questions import ODDS_MARKS, PLAIN_SIGNS, chance_in, is_either_or
from soloterm.engine.registry import action
from soloterm.engine.reply import Preview, Reply
from soloterm.rules.answer import Answer
from soloterm.rules.errors import Refusal
from soloterm.rules.games.basics import CARD
from soloterm.rules.games.procedures import Drawer, table_id
from soloterm.rules.oracles import Oracle, draw_card, draw_prompts, outcome_of
from soloterm.rules.records import QuestionRecord
from soloterm.rules.tables.rolling import need
from soloterm.rules.text import in_a_sentence, percent, shorten
from soloterm.store.choices import allowed
from soloterm.store.models import games, settings
from soloterm.store.models.oracles import counters_of, save_counters
from soloterm.story.oracles.commands.games import (
    consult_draws,
    consult_game,
    deck_of,
    followed,
    roll_event,
    tables_as_setting,
)

_ENDS_IN_MARKS = re.compile(r"(?<=[?？]) ?([-+−＋－]+)$")
_MOST_SIDES = 1000
_AS_THE_FIRST = "Taken as “the first?”: a yes picks the first choice, and a no rules it out."


def _odds_ids(play: Play, _: str) -> list[str]:
    return play.oracles.odds()


def _oracle_ids(play: Play, _: str) -> list[str]:
    return play.oracles.ids


class AskArgs(Args):
    text: Annotated[str, Text("QUESTION")] = ""
    odds: Annotated[str, OneOf("ODDS", _odds_ids)] = "even"
    oracle: Annotated[str, Option("ORACLE", _oracle_ids)] = ""
    chaos: int | None = None


def _oracle_id(play: Play, args: AskArgs) -> str:
    return args.oracle.lower() or play.setting("oracle")


def _asked(play: Play, args: AskArgs) -> Oracle:
    oracle_id = game_rules(play).oracle_for(_oracle_id(play, args))
    is_bundled = oracle_id in bundled_oracles().ids  # these cost no query
    return (bundled_oracles() if is_bundled else play.oracles).choose(oracle_id)


def _for_this_question(play: Play, oracle: Oracle, args: AskArgs) -> dict[str, int]:
    """The counter that `chaos:` sets for one question."""
    if args.chaos is None:
        return {}
    if "chaos" not in oracle.counters:
        raise Refusal(f"The {oracle.id} oracle has no chaos. Drop chaos:, or add oracle:chaos.")
    factor = games.named(play.db, oracle.game).file.counters["chaos"]
    if factor.held(args.chaos) != args.chaos:
        raise Refusal(f"chaos: runs from {factor.min} to {factor.max}.")
    return {"chaos": args.chaos}


def _tables_asked(play: Play, args: AskArgs) -> list[str]:
    """The ids of the tables that answer in place of an oracle, if any do."""
    if not settings.names_tables(_oracle_id(play, args)):
        return []
    if args.chaos is not None:
        raise Refusal("A table has no chaos. Drop chaos:, or add oracle:chaos.")
    if args.odds != "even":
        raise Refusal(
            "Your oracle is a table, which has no odds. Leave out the odds, or choose another "
            "with /set oracle."
        )
    return (args.oracle or play.setting("oracle")).split("+")


def names_of(play: Play, draws: list[str]) -> str:
    """What the tables of some of the game's draws are called."""
    game = settings.oracle_preset(play.db).id
    return in_a_sentence([need(play.tables, table_id(game, name)).name for name in draws])


def _with_marks_read(args: AskArgs) -> AskArgs:
    """Read the odds marks in `/ask Is it?+` as they are read in the bare line `Is it?+`."""
    found = _ENDS_IN_MARKS.search(args.text)
    if found is None:
        return args
    typed = found[1].translate(PLAIN_SIGNS)
    odds = next((odds for odds, marks in ODDS_MARKS.items() if marks == typed), None)
    if odds is None:
        raise Refusal(f"?{typed[:8]} gives no odds. Use ?+ for likely, or ?- for unlikely.")
    if args.odds not in ("even", odds):
        raise Refusal(f"?{typed} and odds:{args.odds} disagree. Drop one of them.")
    return args.model_copy(update={"text": args.text[: found.start()], "odds": odds})


def _how(args: AskArgs) -> str:
    return args.odds.replace("-", " ") + ("" if args.chaos is None else f" at chaos {args.chaos}")


def _stated_chance(args: AskArgs) -> tuple[int, int] | None:
    """The chance that the question itself gives, which one die decides in place of the oracle."""
    if (chance := chance_in(args.text)) is None:
        return None
    wins, sides = chance
    if not (wins <= sides and 2 <= sides <= _MOST_SIDES):
        raise Refusal(
            f"“{wins} in {sides}” is not a chance that a die can roll. Give one such as 2 in 6, or "
            "use /write to keep the line as story."
        )
    if args.odds != "even" or args.oracle or args.chaos is not None:
        raise Refusal(f"“{wins} in {sides}” is an exact chance, so drop the other odds or options.")
    return chance


def _as_taken(args: AskArgs, answer: Answer) -> Answer:
    """The answer, with what a yes and a no mean if the question gives a choice."""
    if not is_either_or(args.text):
        return answer
    return replace(answer, note=f"{answer.note} {_AS_THE_FIRST}".strip())


def _ask_at(play: Play, args: AskArgs, wins: int, sides: int) -> Reply:
    face, odds = play.dice.roll(sides, "the chance"), f"{wins}-in-{sides}"
    word = "yes" if face <= wins else "no"
    answer = _as_taken(args, Answer(word.capitalize(), (word,), face))
    reply = play.consult("ask", args.text, f"{wins} in {sides}", answer, None, QuestionRecord(odds))
    return replace(reply, odds=odds)


def _preview_ask(play: Play, args: AskArgs) -> Preview:
    args = _with_marks_read(args)
    if chance := _stated_chance(args):
        rest = f" · {chance[0]} in {chance[1]} · {percent(Fraction(*chance))} yes"
        return Preview("Ask", rest + links_in(play, args.text), question=args.text)
    if tables := _tables_asked(play, args):
        rest = f" · roll {names_of(play, tables)}{links_in(play, args.text)}"
        return Preview("Ask", rest, question=args.text)
    oracle = _asked(play, args)
    counters = counters_of(play.db, oracle) | _for_this_question(play, oracle, args)
    yes, odds = percent(oracle.yes_chance(args.odds, counters)), _how(args)
    yes += " yes, which picks the first choice" if is_either_or(args.text) else " yes"
    return Preview("Ask", f" · {odds} · {yes}{links_in(play, args.text)}", question=args.text)


@action(
    "ask",
    also="q oracle yesno question",
    search="fate likely odds",
    example="Is there a sentry?+",
    rolls=True,
    preview=_preview_ask,
    for_games=True,
)
def ask(play: Play, args: AskArgs) -> Reply:
    """Ask a yes/no question. Short form: end with ?

    Give the odds in words before or after it, as in `Is it locked? likely`. A + after the mark is
    likely too, and a - is unlikely; some oracles take up to four of either. `chaos:5` asks this one
    question at that chaos factor. A chance such as `2 in 6` is rolled exactly, on one die.
    """
    args = _with_marks_read(args)
    if chance := _stated_chance(args):
        return _ask_at(play, args, *chance)
    record, how = QuestionRecord(args.odds), _how(args)
    if tables := _tables_asked(play, args):

        def from_tables(drawer: Drawer) -> Answer:
            words = drawer.draw(tables)
            drawer.outcomes = list(dict.fromkeys([*outcome_of(words), *drawer.outcomes]))
            return _as_taken(args, drawer.answer(words))

        game = settings.oracle_preset(play.db)
        reply = consult_game(play, game, "ask", args.text, from_tables, "", record)
        return replace(reply, odds=args.odds)
    oracle = _asked(play, args)
    before, once = counters_of(play.db, oracle), _for_this_question(play, oracle, args)
    counters = before | once
    answer = oracle.ask(args.odds, play.dice, counters)
    save_counters(play.db, oracle, counters | {name: before[name] for name in once})
    game = games.named(play.db, oracle.game)

    def from_oracle(drawer: Drawer) -> Answer:
        words = followed(drawer, game.file.oracles[oracle.id], answer.outcomes)
        return _as_taken(args, drawer.answer(words, answer.total))

    reply = consult_game(play, game, "ask", args.text, from_oracle, how, record)
    return replace(reply, odds=args.odds)


def _open_values(play: Play, _: str) -> list[str]:
    return allowed(play.db, "open")


class OpenArgs(Args):
    text: Annotated[str, Text("QUESTION")] = ""
    using: Annotated[str, Option("cards|prompts|TABLE", _open_values)] = ""


def answering(play: Play, typed: str = "") -> str | list[str]:
    """What answers an open question with this `using:`: `cards`, `prompts` or some tables."""
    using = typed.lower() or play.setting("open")
    if own := game_rules(play).open_tables(using):
        return own
    if using == "game":
        declared = settings.oracle_preset(play.db).file.open
        return declared.draw if declared else "prompts"
    if using in ("cards", "prompts"):
        return using
    if typed.startswith(CARD) and settings.oracle_preset(play.db).file.cards:
        return [typed]
    if typed:
        refusal = f"using cannot be “{shorten(typed)}”. Choose cards or prompts."
        using = tables_as_setting(play, "open", typed, refusal)
    return using.split("+")


def _preview_open(play: Play, args: OpenArgs) -> Preview:
    using = answering(play, args.using)
    if isinstance(using, str):
        how = "draw a card" if using == "cards" else "roll two prompts"
    elif using[0].startswith(CARD):
        how = "draw a card"
    else:
        how = f"roll {names_of(play, using)}"
    return Preview("Open question", f" · {how}{links_in(play, args.text)}", question=args.text)


@action(
    "open",
    also="meaning inspire inspiration prompt spark idea",
    search="muse card draw",
    example="What is in the chest??",
    rolls=True,
    preview=_preview_open,
    for_games=True,
)
def open_(play: Play, args: OpenArgs) -> Reply:
    """Ask an open question, and get a card or two words to interpret. Short form: end with ??

    A question that starts with what, who, where, when, why, which or how needs only one mark.
    """
    using = answering(play, args.using)
    if isinstance(using, list):
        reply = consult_draws(play, settings.oracle_preset(play.db), "open", args.text, using)
        reply.offers = [*reply.offers, *game_rules(play).offers_after_open(args.text, using)]
        return reply
    if using == "cards":
        with deck_of(play) as deck:
            answer = draw_card(deck, play.dice, play.tables)
    else:
        answer = draw_prompts(play.dice, play.tables)
    return play.consult("open", args.text, "", answer)


@action(
    "event",
    also="twist randomevent",
    search="complication interrupt surprise",
    example="/event",
    rolls=True,
    for_games=True,
)
def event(play: Play, _: Args) -> Reply:
    """Roll a random event, which may involve one of your threads or elements."""
    return roll_event(play)
