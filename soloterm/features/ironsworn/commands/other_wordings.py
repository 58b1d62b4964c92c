"""Lines that players of Ironsworn type for a move, a foe or a table, and what each one means."""

import re
from collections.abc import Iterator

from soloterm.engine import parser
from soloterm.engine.phrases import SLOTS, Name
from soloterm.engine.play import Play
from soloterm.engine.registry import Call, rereading, shorthand
from soloterm.features.ironsworn.commands import move_reading, plays_ironsworn
from soloterm.features.ironsworn.commands.game_rules import ByTheBook
from soloterm.features.ironsworn.commands.progress_fights import by_tracks
from soloterm.features.ironsworn.commands.sites import ROLLS, current_site
from soloterm.features.ironsworn.commands.track_lookup import exactly
from soloterm.features.ironsworn.models import tracks
from soloterm.features.ironsworn.models.books import in_use
from soloterm.features.ironsworn.rules.assets import momentum_reset
from soloterm.features.ironsworn.rules.hero import STATS
from soloterm.features.ironsworn.rules.move_lines import moves_meant, words_in
from soloterm.features.ironsworn.rules.progress import RANKS
from soloterm.rules.dice.typed import without_faces
from soloterm.rules.names import quoted
from soloterm.rules.phrase_templates import Doubt

_METERS = ("momentum", "health", "spirit", "supply")
_SHORTEST_WORD = 4
_LOST_BY = {"Lose Momentum": "momentum", "Sacrifice Resources": "supply"}
_RANK = "|".join(RANKS)
_RANK_LAST = re.compile(rf'(kind:\S+ )?([^":]+?)(,?) ({_RANK})')
_LEADS_TO_AN_ADJECTIVE = re.compile(
    r"(?i)\b(an?|the|is|are|be|not|too|so|more|less|most|\w*thing)$"
)
_KIND_AND_RANK = re.compile(rf'([^":]+) (journey|expedition|scene challenge),? ({_RANK})')
_PAIRS: dict[tuple[str, ...], str] = {
    ("action", "theme"): "game",
    ("descriptor", "focus"): "focus",
    ("aspect", "focus"): "focus",
}


@SLOTS.add
def book_move(play: Play) -> Iterator[Name]:
    """The whole name of a move. A name of one word, such as Strike, may as well be story."""
    for move in in_use(play.db).moves.values() if plays_ironsworn(play) else ():
        name = move.name.lower()
        if "(" not in name and name not in ("ask the oracle", "begin a session", "end a session"):
            yield Name(name, name.replace(" ", "-"), Doubt.NONE if " " in name else Doubt.UNSURE)


@SLOTS.add
def move_stat(_: Play) -> Iterator[Name]:
    return (Name(stat, stat) for stat in STATS)


@shorthand
def _without_its_command(play: Play, line: str) -> Call | None:
    """`/gather info` is a move, `/momentum +1` changes a meter, and `/denizen` rolls in a site."""
    word, rest = line[1:].partition(" ")[0].lower(), line[1:]
    if not plays_ironsworn(play) or len(word) < _SHORTEST_WORD:
        return None
    if word in _METERS:
        return parser.read(play, f"/count {rest}")
    if word in ("journey", "expedition") and rest.rpartition(" ")[2] in RANKS:
        return parser.read(play, f"/track kind:{word}{rest[len(word) :]}")
    if word == "challenge":
        objective = rest[len(word) :].strip()
        meant = f"/track kind:scene-challenge {objective}" if objective else "/make begin the scene"
        return parser.read(play, meant)
    if without_faces(rest)[0].strip().lower() in ROLLS and current_site(play):
        return parser.read(play, f"/site {rest}")
    moves, _ = moves_meant(
        without_faces(rest)[0], move_reading.known_moves(move_reading.roller_for(play))
    )
    if any(word in words_in(move.name) for move in moves):
        return parser.read(play, f"/make {rest}")
    return None


@rereading("fight")
def _a_fight_with_a_foe(play: Play, words: str) -> str | None:
    is_new = words and by_tracks(play) and not tracks.in_the_fight(play.db)
    return f"/foe {words}" if is_new else None


@rereading("foe")
def _a_foe_and_its_rank(play: Play, words: str) -> str | None:
    """In `/foe pirate captain dangerous`, the last word is the rank."""
    name, _, last = words.rpartition(" ")
    is_a_rank = name and last in RANKS and "rank:" not in name and name.count('"') % 2 == 0
    return f"/foe {name.rstrip(',')} rank:{last}" if is_a_rank and by_tracks(play) else None


def _with_its_rank(command: str, play: Play, words: str, needs_one: bool = False) -> str | None:
    """A last word is the rank after a comma, or if the line needs a rank and reads well so."""
    found = _RANK_LAST.fullmatch(words.strip())
    if found is None or not plays_ironsworn(play):
        return None
    kind, name, comma, rank = found.groups("")
    is_in_the_name = _LEADS_TO_AN_ADJECTIVE.search(name) or exactly(play, f"{name} {rank}")
    if comma or ((needs_one or kind) and not is_in_the_name):
        return f"/{command} {kind}{name} rank:{rank}"
    return None


@rereading("vow")
def _a_vow_and_its_rank(play: Play, words: str) -> str | None:
    return _with_its_rank("vow", play, words, needs_one=True)


@rereading("site")
def _a_site_and_its_rank(play: Play, words: str) -> str | None:
    return _with_its_rank("site", play, words)


@rereading("track")
def _a_track_and_its_rank(play: Play, words: str) -> str | None:
    """In `/track Old Barrow journey troublesome`, the last words are the kind and the rank."""
    found = _KIND_AND_RANK.fullmatch(words.strip())
    if found and plays_ironsworn(play):
        name = f"{found[1]} {found[2]}"  # `the long journey` needs its last word
        return f"/track {quoted(name)} kind:{found[2].replace(' ', '-')} rank:{found[3]}"
    return _with_its_rank("track", play, words)


@rereading("make")
def _a_loss_and_its_size(play: Play, words: str) -> str | None:
    """`/make lose momentum 2` and `/make sacrifice resources -1` lower their meter."""
    found = re.fullmatch(r"(.+) \(?-?([1-9])\)?", words.strip())
    if found is None or not plays_ironsworn(play):
        return None
    moves, rest = moves_meant(found[1], move_reading.known_moves(move_reading.roller_for(play)))
    meter = _LOST_BY.get(moves[0].name) if len(moves) == 1 and not rest else None
    return f"/count {meter} -{found[2]}" if meter else None


@rereading("count")
def _momentum_to_its_reset(play: Play, words: str) -> str | None:
    if words.strip().lower() != "momentum reset" or not plays_ironsworn(play):
        return None
    roller = move_reading.roller_for(play)
    return f"/count momentum {momentum_reset(roller.books, roller.sheet, roller.party)}"


@rereading("mark")
def _marking_twice(play: Play, words: str) -> str | None:
    name, _, last = words.strip().rpartition(" ")
    is_twice = last == "twice" and plays_ironsworn(play) and not exactly(play, words)
    return f"/mark {name} 2" if is_twice else None


@rereading("help")
def _help_by_the_book(_: Play, words: str) -> str | None:
    is_a_book = words.strip().lower() in ("starforged", "sundered isles")
    return "/help ironsworn" if is_a_book else None


@rereading("oracle")
@rereading("table")
@rereading("roll")
def _a_pair_of_tables(play: Play, words: str) -> str | None:
    """`/oracle action theme` rolls the two tables that answer an open question."""
    using = _PAIRS.get(tuple(word for word in words_in(words[:40]) if word != "and"))
    return f"/open using:{using}" if using and ByTheBook(play).open_tables(using) else None
