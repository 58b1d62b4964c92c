"""Playing by a game file: importing it, its counters, and its draws, cards and random events."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from soloterm.content import presets
from soloterm.content.bundled import game_table, sources
from soloterm.engine import game_lines, meters
from soloterm.engine.arguments import Args, Word
from soloterm.engine.meters import METERS, Amount, Meter
from soloterm.engine.play import Play
from soloterm.engine.registry import action
from soloterm.engine.relevance import is_taken
from soloterm.engine.reply import Offer, Reply
from soloterm.rules import macros
from soloterm.rules.answer import Answer
from soloterm.rules.errors import Refusal
from soloterm.rules.games.basics import ID, ListKind
from soloterm.rules.games.procedures import Drawer
from soloterm.rules.games.schema import GameFile, Procedure
from soloterm.rules.names import choose, name_key
from soloterm.rules.oracles import random_event
from soloterm.rules.records import Record
from soloterm.rules.settings import SETTINGS, Preset
from soloterm.rules.text import plain
from soloterm.store import library, named_rows, picking
from soloterm.store.models import games, oracles, settings, tables
from soloterm.store.models.fights import Party
from soloterm.store.models.lists import Element, Thread
from soloterm.store.models.macros import Macro
from soloterm.store.models.state import State
from soloterm.story.checks.commands import effects

_AFTER_EVENT = {
    "new-thread": Offer("# ", "open the new thread"),
    "new-element": Offer("/element ", "name the new element"),
}


@dataclass(frozen=True)
class Unanswered:
    """The game whose scene-end question waits, and its counters when it was asked."""

    game: str
    counters: dict[str, int]


UNANSWERED = State("scene-end", Unanswered, passing=True)


def import_game(play: Play, path: Path, to_library: bool, drop_edits: bool) -> Reply:
    """Store the game in a file, and with `to_library` keep it for other campaigns too."""
    from soloterm.content.game_files import text_of

    text = text_of(path)
    reply = add_game(play, path.name, text, drop_edits)
    if to_library:
        library.keep([games.OwnGame(key=_id_of(path.name), text=text)])
        reply.text += "\nIt is in your library too."
    return reply


def bring_from_library(play: Play, game_id: str) -> None:
    """Give the campaign its own copy of a game that only the library has."""
    kept = library.held(games.OwnGame).get(game_id)
    if kept and game_id not in games.own(play.db) and game_id not in presets.files():
        add_game(play, game_id, kept.text)


def _id_of(file_name: str) -> str:
    return "-".join(re.findall(r"[a-z0-9.]+", plain(file_name).removesuffix(".toml")))


def add_game(play: Play, name: str, text: str, drop_edits: bool = False) -> Reply:
    """Check a game file and store it in the campaign, in place of an earlier one of that name.

    `name` is the file's name, with or without `.toml`, and gives the game's id.
    """
    from soloterm.content.game_files import read_game  # only an import needs the checks

    game_id = _id_of(name)
    if not re.fullmatch(ID, game_id):
        raise Refusal(
            "A game is named after its file. Rename the file, with up to 40 letters a-z and digits."
        )
    if game_id in (*sources(), "my"):
        raise Refusal(f"The name {game_id} is taken by soloterm. Rename the file.")
    game = read_game(game_id, text, name, game_lines.check_written)
    for oracle in oracles.catalogue(play.db).all:
        if oracle.id in game.oracles and oracle.game != game_id:
            raise Refusal(
                f"{name}: the game {oracle.game} has an oracle {oracle.id}. Rename yours."
            )
    earlier = games.own(play.db).get(game_id)
    games.keep(play.db, game_id, text)
    _store_tables(play, game_id, game, earlier.file if earlier else None, drop_edits)
    if earlier:
        _drop_what_is_gone(play, earlier.file, game)
    said = f"{'Updated' if earlier else 'Imported'} the game {game.preset.title}."
    if game_id in (play.setting("rules"), play.setting("oracle-rules")):
        add_macros(play)
        return Reply(said)
    line = f"/set rules {game_id}"
    return Reply(f"{said} {line} plays by it.", offers=[Offer(line, f"play by {game_id}")])


def _store_tables(
    play: Play, game_id: str, game: GameFile, earlier: GameFile | None, drop_edits: bool
) -> None:
    """Store the game's tables in place of its earlier ones, but keep any that the player edited."""
    for name in dict.fromkeys([*game.tables, *(earlier.tables if earlier else ())]):
        row = tables.keyed(play.db, f"{game_id}/{name}")
        new, old = (
            game_table(game_id, file, name) if file and name in file.tables else None
            for file in (game, earlier)
        )
        unedited = [tables.fingerprint(table) for table in (new, old) if table]
        if row and not drop_edits and tables.fingerprint(row.as_table()) not in unedited:
            play.remarks.append(f"Kept your edited {row.name}. edits:drop takes the file's.")
        elif new:
            row = row or tables.OwnTable(key=new.id)
            row.hold(new)
            play.db.add(row)
        elif row:
            play.db.delete(row)


def _drop_what_is_gone(play: Play, earlier: GameFile, game: GameFile) -> None:
    """Forget a chosen oracle that the game has lost, and its old macros unless they were edited."""
    if settings.chosen(play.db, "oracle") in earlier.oracles.keys() - game.oracles.keys():
        settings.choose(play.db, "oracle", None)
    for name, typed in earlier.macros.items():
        macro, line = named_rows.named(play.db, Macro, name), macros.stored(typed)
        if macro and macro.line == line and name in game.macros:
            macro.line = macros.stored(game.macros[name])
        elif macro and macro.line == line:
            play.db.delete(macro)


def add_macros(play: Play) -> None:
    """Give the campaign its game's macros. One that the player has by that name stays."""
    in_play = reversed(settings.presets_in_play(play.db))
    for name, line in {n: line for game in in_play for n, line in game.file.macros.items()}.items():
        if named_rows.named(play.db, Macro, name) is None:
            macro = Macro(name=name, key=name_key(name), line=macros.stored(line))
            macro.needs_run = is_taken(play, name)
            play.db.add(macro)


def tables_as_setting(play: Play, key: str, typed: str, refusal: str) -> str:
    """`oracle` or `open` set to a table, or to two joined by +, as the setting keeps that."""
    if key not in ("oracle", "open"):
        raise Refusal(refusal)
    names = [name.strip() for name in typed.split("+")]
    if len(names) > 2 or not all(names):
        raise Refusal(f"{SETTINGS[key].summary.capitalize()}: one table, or two joined by +.")
    chosen = []
    for name in names:
        try:
            chosen.append(play.tables.meant(name, [*play.tables.own, *play.tables.bundled]))
        except Refusal as no_table:
            raise Refusal(f"{refusal} Or name a table. {no_table}") from None
    return "+".join(table.id for table in chosen)


class GameCounter(Meter):
    command = "game"

    def __init__(self, play: Play, game: Preset, name: str) -> None:
        declared = game.file.counters[name]
        super().__init__(play, f"{game.id} {name}", name, least=declared.min, most=declared.max)
        self.game = game

    @property
    def value(self) -> int:
        return oracles.game_counters(self.play.db, self.game)[self.name]

    def change(self, amount: Amount) -> Reply:
        """A change also answers the game's question at the end of a scene."""
        db, was, now = self.play.db, self.value, self.after(amount)
        counters = oracles.game_counters(db, self.game) | {self.name: now}
        oracles.save_game_counters(db, self.game, counters)
        UNANSWERED.set(db, None)
        limit = "" if now == amount.applied_to(was) else ", its limit"
        return Reply(f"{self.name.capitalize()} {was} → {now}{limit}.", total=now)


@METERS.add
def _game_counters(play: Play) -> list[GameCounter]:
    """The counters in play. If two games use one name, the campaign's own game wins."""
    games = {
        name: game
        for game in reversed(oracles.games_in_play(play.db))
        for name in oracles.game_counters(play.db, game)
    }
    return [GameCounter(play, game, name) for name, game in games.items()]


def _show_or_change(meter: Meter, typed: str) -> Reply:
    if typed:
        return meter.change(Amount.read(typed))
    return Reply(f"{meter.title[0].upper()}{meter.title[1:]} is {meter.value}.")


class ChaosArgs(Args):
    value: Annotated[str, Word("N")] = ""


def _no_chaos(play: Play) -> str | None:
    if "chaos" in oracles.counter_values(play.db):
        return None
    return "These rules have no chaos factor. /set rules chaos or /set oracle chaos brings one."


@action(
    "chaos", also="cf", search="mythic", example="/chaos +1", unavailable=_no_chaos, for_games=True
)
def chaos(play: Play, args: ChaosArgs) -> Reply:
    """Show the chaos factor, or change it: 6 sets it, +1 and -1 move it."""
    factor = meters.one(play, "chaos", command="game")
    if args.value.isdecimal() and factor.after(Amount.read(args.value)) != int(args.value):
        raise Refusal(f"The chaos factor runs from {factor.least} to {factor.most}.")
    return _show_or_change(factor, args.value)


class GameArgs(Args):
    counter: Annotated[str, Word(choices=lambda play, _: oracles.counter_values(play.db))] = ""
    value: Annotated[str, Word("N")] = ""


@action("game", example="/game", for_games=True)
def game(play: Play, args: GameArgs) -> Reply:
    """Show the game in play and its counters, or change one: 6 sets it, +1 and -1 move it."""
    own = _game_counters(play)
    if not args.counter:
        preset = settings.preset(play.db)
        counts = " · ".join(f"{meter.name} {meter.value}" for meter in own)
        return Reply(f"{preset.title}: {preset.credit}\n{counts}".strip())
    if found := meters.called(args.counter, meters.every(play), "game"):
        return _show_or_change(meters.only(args.counter, found, args.value or "+1"), args.value)
    if not own:
        raise Refusal("This game keeps no counters. For one of your own, use /count.")
    return _show_or_change(choose(args.counter, own, lambda each: each.name, "counter"), args.value)


@dataclass(frozen=True)
class Deck:
    cards: list[str]


_DECK = State("deck", Deck, passing=True)


@contextmanager
def deck_of(play: Play) -> Iterator[list[str]]:
    """The cards left, to draw from; what remains is saved."""
    deck = _DECK.get(play.db) or Deck([])
    yield deck.cards
    _DECK.set(play.db, deck if deck.cards else None)


def _names(play: Play, kind: ListKind) -> Sequence[str]:
    if kind == "hero":
        return [hero.name for hero in Party.of(play.db).living]
    if kind == "character":
        return picking.weighted_characters(play.db)
    return picking.weighted_names(play.db, Thread)


def consult_game(
    play: Play,
    game: Preset,
    kind: str,
    asked: str,
    make: Callable[[Drawer], Answer],
    how: str = "",
    record: Record | None = None,
) -> Reply:
    """Record the answer that `make` draws, and then any random event that it brings."""
    with deck_of(play) as deck:
        drawer = Drawer(
            game.id, game.file, play.dice, play.tables, deck, lambda kind: _names(play, kind)
        )
        answer = make(drawer)
    reply = play.consult(kind, asked, how, answer, record=record)
    for does, hero in drawer.effects:
        effects.offer_effects(play, game.id, does, hero)
    reply.offers = effects.offers_of_effects(play) if drawer.effects else []
    reply.offers = [*reply.offers, *game_lines.allowed_offers(play, game, drawer.offers)]
    for listed, name in drawer.picked:
        if listed == "thread":
            play.bring_in(Thread, name)
        elif listed == "character":
            play.bring_in(Element, name)
    if drawer.brings_event and kind != "event":  # an event brings no other, so events end
        happened = roll_event(play, game)
        reply.text += f"\n{happened.text}"
        reply.headline += " · Random event"
        reply.outcomes = [*reply.outcomes, *happened.outcomes]
        reply.offers = [*reply.offers, *happened.offers]
    return reply


def followed(drawer: Drawer, procedure: Procedure, ids: Sequence[str]) -> str:
    """The words for a row's outcome and its flags, with all that follows from each."""
    drawer.outcomes += ids
    said: list[str] = []
    for outcome_id in ids:
        outcome = procedure.outcomes[outcome_id]
        drawer.notes.append(outcome.note)
        words = drawer.follow(outcome.words, outcome)
        is_only_an_event = outcome.event and words == outcome.words
        if not said or not is_only_an_event:
            said.append(words)
    return " · ".join(said)


def roll_event(play: Play, asking: Preset | None = None) -> Reply:
    """A random event: that of the asking game, or else of a game in play, or else the usual."""
    games = [asking] if asking else []
    for game in [*games, *oracles.games_in_play(play.db)]:
        if game.file.event:
            return consult_draws(play, game, "event", "Random event", game.file.event.draw)
    threads, elements = (picking.weighted_names(play.db, kind) for kind in (Thread, Element))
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


def consult_draws(play: Play, game: Preset, kind: str, asked: str, draws: Sequence[str]) -> Reply:
    """Record an answer that is a draw on each of some tables."""
    return consult_game(play, game, kind, asked, lambda drawer: drawer.answer(drawer.draw(draws)))
