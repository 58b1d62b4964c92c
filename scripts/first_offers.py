"""Play seeded campaigns by only ever taking the first offer, and report what went wrong.

The script stands in for a player in three ways. It types words where an offer needs them, it picks
the first row of a list, and in a free fight it rules that an attack roll of 11 or more hits.
"""

import argparse
import random
import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from itertools import product, repeat
from pathlib import Path
from textwrap import indent

from soloterm.engine.reply import UNFINISHED, Listing
from soloterm.game import Game
from soloterm.rules.errors import Refusal
from soloterm.store import files
from soloterm.store.campaign import Store
from soloterm.store.models.fights import Party
from soloterm.story.party.commands.purse import HAUL
from tests.support.home import temporary_home

GAMES = ("solus", "one-page", "yoma")
START = "/generate party"
TO_HIT = 11
LOOK_EVERY = 10
"""The campaign is checked for progress after this many lines."""

# The first query sees any change to the party or the map. The second sees only lasting gains, so
# it catches a party that walks between town and dungeon for ever.
_ANY_CHANGE = """SELECT (SELECT group_concat(sheet) FROM hero), (SELECT count(*) FROM room),
    (SELECT group_concat(value) FROM counter), (SELECT count(*) FROM hex),
    (SELECT group_concat(data ->> '$.sheet.lost') FROM combatant)"""
_GAINS = "SELECT (SELECT count(*) FROM room), (SELECT sum(sheet ->> '$.stats.xp') FROM hero)"
PATIENCE = {_ANY_CHANGE: 60, _GAINS: 400}
"""How many lines may pass with no new answer to each query, before play counts as looping."""

_FIRST_WORDS = ("Grey", "Sunken", "Crooked", "Silent", "Salt", "Ashen", "Hollow", "Winter")
_PLACES = ("Barrow", "Mine", "Temple", "Keep", "Caves", "Crypt", "Tower", "Cellars")
_TIMES = ("Dawn", "Morning", "Noon", "Evening", "Night", "Hour", "Day", "Week")
_AIMS = ("Find", "Question", "Warn", "Follow", "Repay", "Outwit")
_PEOPLE = ("ferryman", "widow", "tax collector", "hermit", "smith", "pedlar")
_SYLLABLES = ("al", "bran", "cor", "da", "ed", "fen", "gil", "ha", "is", "jo", "ka", "lin")
_FIXED_WORDS = {
    "/heal": "1d6",
    "/damage": "1d6",
    "/foe": "Bandit",
    "/funeral": "0",
    "/count": "12",
}


@dataclass
class Result:
    rules: str
    seed: int
    lines: list[str] = field(default_factory=list)
    fault: str = ""
    """`refused`, `crashed`, `stuck` or `looping`."""
    cause: str = ""
    brought_treasure_home: bool = False
    xp: int = 0
    level: int = 1
    deaths: int = 0
    seconds: float = 0


def finished(line, rng):
    """The line with the words that a player would add, or None if the script knows none."""
    if not line.endswith(UNFINISHED):
        return line
    command = line.split()[0]
    if command == "/scene":
        return f"{line}The {rng.choice(_FIRST_WORDS)} {rng.choice(_TIMES)}"
    if command in ("/dungeon", "/region"):
        return f"{line}The {rng.choice(_FIRST_WORDS)} {rng.choice(_PLACES)}"
    if command == "/travel":
        return line + rng.choice(("n", "ne", "se", "s", "sw", "nw"))
    if command in (">", "#", "/goal"):
        return f"{line}{rng.choice(_AIMS)} the {rng.choice(_PEOPLE)}"
    if command in ("/hero", "/town", "/element"):
        return line + "".join(rng.sample(_SYLLABLES, 3)).title()
    return line + _FIXED_WORDS[command] if command in _FIXED_WORDS else None


def next_line(reply):
    """The first offer, or the first row of a list that the last line opened."""
    if isinstance(reply.show, Listing):
        rows = [item.then for item in reply.show.items if isinstance(item.then, str) and item.then]
        if rows:
            return rows[0]
    for offer in reply.offers:
        if offer.label.startswith("if that hits") and (reply.total or 0) >= TO_HIT:
            return offer.line
    return reply.every_offer[0].line if reply.every_offer else None


def _row(db, query):
    return db.connection().exec_driver_sql(query).one()


def _unshared_gold(db):
    haul = HAUL.get(db)
    return haul.gold if haul else 0


def _play_on(game, result, most_lines, start, show):
    """Play until the last line or a fault. Return the fault and its cause."""
    rng, waiting = random.Random(result.seed), list(start)
    first_seen = {query: {} for query in PATIENCE}
    reply, idle = None, 0
    while len(result.lines) < most_lines:
        offered = waiting.pop(0) if waiting else next_line(reply)
        if offered is None:
            return "stuck", "nothing is offered"
        if (line := finished(offered, rng)) is None:
            return "stuck", f"the script has no words for “{offered}”"
        result.lines.append(line)
        shares_gold = line.startswith("/share") and game.view(_unshared_gold) > 0
        try:
            reply = game.play(line)
        except Refusal as refusal:
            return "refused", str(refusal)
        if show:
            print(f"{len(result.lines):>4}  {line}\n{indent(reply.text, ' ' * 8)}")
        result.brought_treasure_home |= reply.command == "sell" or shares_gold
        idle = 0 if reply.changed else idle + 1
        if idle > 3:
            return "looping", "these lines change nothing"
        for query, seen in first_seen.items() if len(result.lines) % LOOK_EVERY == 0 else ():
            seen.setdefault(game.view(_row, query), len(result.lines))
            if len(result.lines) - max(seen.values()) >= PATIENCE[query]:
                return "looping", f"nothing new in {PATIENCE[query]} lines"
    return "", ""


def play_campaign(rules, seed, most_lines=1000, start=(START,), show=False, journals=None):
    """Play one campaign in memory. With `journals`, write its story to that folder."""
    result, began = Result(rules, seed), time.process_time()
    with temporary_home() as home:
        with Game.create(home / "campaign.solo", f"{rules} {seed}", rules) as made:
            store = Store(made.path, files.in_memory(made.store._raw))
        with Game(store, seed) as game:
            try:
                result.fault, result.cause = _play_on(game, result, most_lines, start, show)
            except Exception as error:
                if show:
                    raise
                result.fault, result.cause = "crashed", repr(error)
            heroes = game.view(lambda db: Party.of(db).heroes)
            if journals:
                game.play(f"/export {home / 'journal.md'}")
                text = (home / "journal.md").read_text(encoding="utf-8")
                (journals / f"{rules}-{seed}.md").write_text(text, encoding="utf-8")
    result.xp = sum(hero.number("xp") for hero in heroes)
    result.level = max((hero.number("level", 1) for hero in heroes), default=1)
    result.deaths = sum(hero.status == "dead" for hero in heroes)
    result.seconds = time.process_time() - began
    return result


def summary(rules, results):
    faults = Counter(result.fault for result in results if result.fault)
    lines = sum(len(result.lines) for result in results)
    commands = Counter(line.split()[0] for result in results for line in result.lines)
    home = [result for result in results if result.brought_treasure_home]
    return "\n  ".join(
        [
            f"{rules}: {len(results)} campaigns, {lines:,} lines, "
            f"{sum(result.seconds for result in results) / lines * 1000:.1f} ms of CPU a line",
            f"faults: {', '.join(f'{n} {fault}' for fault, n in faults.items()) or 'none'}",
            f"{len(home)} brought treasure home, and "
            f"{sum(result.xp > 0 for result in home)} of those gained XP",
            f"{sum(result.level > 1 for result in results)} reached second level, and "
            f"{sum(result.deaths for result in results)} heroes died",
            f"most played: {', '.join(f'{word} {n}' for word, n in commands.most_common(12))}",
        ]
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rules", nargs="+", default=GAMES, help="the games to play")
    parser.add_argument("--seeds", type=int, default=100, help="how many campaigns of each game")
    parser.add_argument("--first", type=int, default=1, help="the seed of the first campaign")
    parser.add_argument("--lines", type=int, default=1000, help="how long each campaign is")
    parser.add_argument("--start", nargs="+", default=[START], help="the lines to begin with")
    parser.add_argument("--show", action="store_true", help="print every line and its reply")
    parser.add_argument("--journals", type=Path, help="a folder to write each journal to")
    parser.add_argument("--jobs", type=int, default=1, help="how many processes to play in")
    options = parser.parse_args()
    if options.journals:
        options.journals.mkdir(parents=True, exist_ok=True)
    seeds = range(options.first, options.first + options.seeds)
    shared = options.lines, options.start, options.show, options.journals
    campaigns = (*zip(*product(options.rules, seeds), strict=True), *map(repeat, shared))
    results = []
    with ProcessPoolExecutor(options.jobs) as pool:
        for result in (pool.map if options.jobs > 1 else map)(play_campaign, *campaigns):
            results.append(result)
            if result.fault:
                where = f"{result.rules}, seed {result.seed}, line {len(result.lines)}"
                print(f"{where}: {result.fault}: {result.cause}", flush=True)
                print(f"  last lines: {' | '.join(result.lines[-8:])}")
    for rules in options.rules:
        print(summary(rules, [result for result in results if result.rules == rules]))
    sys.exit(any(result.fault for result in results))


if __name__ == "__main__":
    main()
