"""Asking the oracles."""

import re
from fractions import Fraction
from typing import Annotated, Literal

from soloterm.actions.arguments import Args, OneOf, Option, Text
from soloterm.actions.commands.oracles.deck import deck_of
from soloterm.actions.help_pages import table_section
from soloterm.actions.links import links_in
from soloterm.actions.play import Play
from soloterm.actions.registry import action, topic
from soloterm.actions.reply import Offer, Preview, Reply
from soloterm.rules.oracles.catalogue import bundled_oracles
from soloterm.rules.oracles.events import random_event
from soloterm.rules.oracles.model import Counters, Oracle
from soloterm.rules.oracles.open_questions import draw_card, draw_prompts
from soloterm.rules.records import QuestionRecord
from soloterm.rules.text import percent
from soloterm.store.models import lists
from soloterm.store.models.lists import Element, Thread
from soloterm.store.models.oracles import counters_of, save_counters

_AFTER_EVENT = {
    "new-thread": Offer("# ", "open the new thread"),
    "new-element": Offer("/element ", "name the new element"),
}
_SLIPS = (
    (r"(?i)^(what|who|whose|where|why|how|which|when)\b", "end with ?? for an open question"),
    (r"\w{4}[.!] ", "start with /write if this is story"),
)


def _odds_ids(play: Play, _: str) -> list[str]:
    return play.oracles.odds()


def _oracle_ids(play: Play, _: str) -> list[str]:
    return play.oracles.ids


class AskArgs(Args):
    text: Annotated[str, Text("QUESTION")] = ""
    odds: Annotated[str, OneOf("|".join(bundled_oracles().odds()), _odds_ids)] = "even"
    oracle: Annotated[str, Option("|".join(bundled_oracles().ids), _oracle_ids)] = ""


def _asked(play: Play, args: AskArgs) -> Oracle:
    return play.oracles.choose(args.oracle.lower() or play.setting("oracle"))


def _preview_ask(play: Play, args: AskArgs) -> Preview:
    oracle = _asked(play, args)
    yes = percent(oracle.yes_chance(args.odds, counters_of(play.db, oracle)))
    odds = args.odds.replace("-", " ")
    aside = next((f" · {words}" for sign, words in _SLIPS if re.search(sign, args.text)), "")
    return Preview(
        "Ask", f" · {odds} · {yes} yes{aside}{links_in(play, args.text)}", question=args.text
    )


@action("ask", example="Is there a sentry?+", rolls=True, preview=_preview_ask)
def ask(play: Play, args: AskArgs) -> Reply:
    """Ask a yes/no question. Short form: end with ?

    Add + after the mark for likely and - for unlikely; the ladder oracle also takes ++ and --.
    """
    oracle = _asked(play, args)
    counters = counters_of(play.db, oracle)
    answer = oracle.ask(args.odds, play.dice, counters)
    save_counters(play.db, oracle, counters)
    reply = play.consult(
        "ask", args.text, args.odds.replace("-", " "), answer, record=QuestionRecord(args.odds)
    )
    if "random-event" in answer.outcomes:
        happened = event(play, Args())
        reply.text += f"\n{happened.text}"
        reply.headline += ", and a random event"
        reply.outcomes = [*reply.outcomes, *happened.outcomes]
        reply.offers = happened.offers
    return reply


class OpenArgs(Args):
    text: Annotated[str, Text("QUESTION")] = ""
    using: Literal["cards", "prompts"] | None = None


def _preview_open(play: Play, args: OpenArgs) -> Preview:
    how = "draw a card" if (args.using or play.setting("open")) == "cards" else "roll two prompts"
    return Preview("Open question", f" · {how}{links_in(play, args.text)}", question=args.text)


@action("open", example="What is in the chest??", rolls=True, preview=_preview_open)
def open_(play: Play, args: OpenArgs) -> Reply:
    """Ask an open question, for a card or a pair of prompts to read. Short form: end with ??"""
    if (args.using or play.setting("open")) == "cards":
        with deck_of(play) as deck:
            answer = draw_card(deck, play.dice, play.tables)
    else:
        answer = draw_prompts(play.dice, play.tables)
    return play.consult("open", args.text, "", answer)


@action("event", example="/event", rolls=True)
def event(play: Play, _: Args) -> Reply:
    """Roll a random event, which stirs a thread or an element, or calls for a new one."""
    threads, elements = (lists.weighted_names(play.db, kind) for kind in (Thread, Element))
    happened = random_event(threads, elements, play.dice, play.tables)
    kind = happened.answer.outcomes[0]
    reply = play.consult("event", "Random event", "", happened.answer)
    if happened.subject is None:
        reply.offers = [_AFTER_EVENT[kind]]
    elif kind == "advance-thread":
        play.bring_in(Thread, happened.subject)
    else:
        play.bring_in(Element, happened.subject)
    return reply


def _oracle_section(oracle: Oracle, counters: Counters) -> str:
    """An oracle's help, and its odds as its counters now stand."""
    columns = {
        odds.replace("very-", "v."): oracle.chances(odds, counters)
        for odds in reversed(list(oracle.odds))
    }
    width = max(12, *map(len, oracle.outcomes))
    lines = [f"# {oracle.id} · {oracle.source}", oracle.help]
    if counters:
        lines.append("Now: " + ", ".join(f"{name} {value}" for name, value in counters.items()))
    lines.append(f"| {'':{width}}" + "".join(f"{head:>{len(head) + 2}}" for head in columns))
    for outcome in oracle.outcomes:
        cells = (
            f"{percent(chances.get(outcome, Fraction())):>{len(head) + 2}}"
            for head, chances in columns.items()
        )
        lines.append(f"| {outcome:{width}}" + "".join(cells))
    return "\n".join(lines)


@topic("oracles")
def _oracles(play: Play) -> str:
    """The three yes/no oracles, their odds, and random events."""
    sections = "\n\n".join(
        _oracle_section(oracle, counters_of(play.db, oracle)) for oracle in play.oracles.all
    )
    return f"""\
This campaign asks {play.setting("oracle")}. /set oracle changes that. Accepting the answer is \
your promise to yourself: the app reminds you of what is settled, and never polices.

{sections}

{table_section(play, "solus/events")}"""


@topic("questions")
def _questions(play: Play) -> str:
    """Open questions: what the cards and the prompts mean."""
    tables = ("one-page/ranks", "one-page/suits", "soloterm/situations", "soloterm/descriptors")
    return f"""\
This campaign answers ?? with {play.setting("open")}. /set open changes that.

Cards come from a deck of 52 that is saved with the campaign and reshuffled when empty. Type a \
real card as [QS], or dice instead (ours): a d12 for the rank, a d4 for the suit, and after a 12 \
a d2 for queen or king. Prompts are two d66 rolls.

""" + "\n\n".join(table_section(play, table) for table in tables)
