"""What a `/make` line means, the line that offers a move, and the adds that wait for it."""

import re
from contextlib import suppress
from dataclasses import dataclass, field, replace

from soloterm.engine.play import Play
from soloterm.engine.reply import Offer
from soloterm.features.ironsworn.commands import plays_ironsworn, track_lookup
from soloterm.features.ironsworn.commands.track_lookup import last_move
from soloterm.features.ironsworn.models import books, tracks
from soloterm.features.ironsworn.rules import abilities, assets, move_lines, progress, rolls
from soloterm.features.ironsworn.rules.abilities import Ability
from soloterm.features.ironsworn.rules.book_text import last_part
from soloterm.features.ironsworn.rules.cards import Card, typed_key
from soloterm.features.ironsworn.rules.effects import Effect
from soloterm.features.ironsworn.rules.hero import STATS, IronswornSheet
from soloterm.features.ironsworn.rules.schema import Move
from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.errors import Refusal
from soloterm.rules.names import choose, either, name_key, nearest, quoted
from soloterm.rules.text import shorten
from soloterm.store.models.fights import Party
from soloterm.store.models.state import State
from soloterm.story.party.commands import lookup

_NO_HERO = "There is no hero yet. Make one, as in /hero Kira 3 2 2 1 1"
_ENDS_A_FIGHT = "Take Decisive Action"
_PROGRESS_MOVES = {
    "Fulfill Your Vow": "vow",
    "Finish an Expedition": "expedition",
    "Reach Your Destination": "journey",
    _ENDS_A_FIGHT: "combat",
    "End the Fight": "combat",
}
"""The kind of track that each progress move rolls, for a campaign that has no book."""
_POSITIONS = {
    "Strike": "in control",
    "Gain Ground": "in control",
    "Clash": "in a bad spot",
    "React Under Fire": "in a bad spot",
}
_SUFFERED = {
    "endure_harm": "health",
    "endure_stress": "spirit",
    "withstand_damage": "integrity",
    "companion_takes_a_hit": "your companion's health",
    "companion_endure_harm": "your companion's health",
}
"""The meter that is lowered before each suffer move is rolled."""


@dataclass(frozen=True)
class Score:
    """What a progress roll sets against the challenge dice. `track` is a ranked track's uid."""

    label: str
    boxes: int
    track: str = ""


@dataclass
class Attempt:
    """A move that is ready to make, unless something is `lacking`."""

    move: Move
    roller: move_lines.Roller
    adds: int = 0
    account: str = ""
    ways: list[move_lines.Way] = field(default_factory=list)
    way: move_lines.Way | None = None
    scores: list[Score] = field(default_factory=list)
    """One for each progress roll."""
    lacking: str = ""
    unbonded: tracks.RankedTrack | None = None
    """The connection whose progress is marked in place of a roll."""
    bond: tracks.RankedTrack | None = None
    """The connection whose rank is rolled."""
    abilities: list[Ability] = field(default_factory=list)
    """Those that the line declares, as in `+ace`."""
    third_die: str = ""
    """Which two of three challenge dice count, if there are three."""

    @property
    def preset(self) -> int:
        """The action die, if an ability sets it."""
        return max((self.number(each.use.preset, each) for each in self.abilities), default=0)

    @property
    def counted_as(self) -> dict[str, str]:
        return {was: now for each in self.abilities for was, now in each.use.counts}

    def number(self, written: str, ability: Ability) -> int:
        return abilities.number_meant(written, self.roller, ability.card)

    @property
    def is_worsened(self) -> bool:
        """Whether the hero is in a bad spot, and the move counts hits a step lower for that."""
        in_a_bad_spot = self.roller.sheet.state[IronswornSheet].position == "in a bad spot"
        says_so = "bad spot, count a strong hit" in self.move.text
        return in_a_bad_spot and (says_so if self.move.id else self.move.name == _ENDS_A_FIGHT)

    @property
    def out_of_position(self) -> str:
        """A reminder, if this is a move for the other position in a fight."""
        sheet, books = self.roller.sheet, self.roller.books
        now = sheet.state[IronswornSheet].position
        if not now or _POSITIONS.get(self.move.name, now) == now:
            return ""
        moves = either(books.suiting_moves(now))
        return f"{sheet.name}: {books.position_words(now)}. That calls for {moves}."

    def progress(self, score: Score) -> int:
        """The score of a progress roll, to which a few abilities add."""
        return max(0, min(progress.BOXES, score.boxes + self.adds))


def other_rules(play: Play) -> str | None:
    if plays_ironsworn(play):
        return None
    return "Moves belong to Ironsworn and Starforged. /set rules ironsworn plays by them."


def roller_for(play: Play, who: str = "") -> move_lines.Roller:
    """With no hero yet, a blank sheet makes the moves that need no stat."""
    party = lookup.party_of(play)
    sheet = lookup.hero(party, who) if party.heroes or who else Sheet("")
    return move_lines.Roller(books.in_use(play.db), sheet, party.heroes)


def known_moves(roller: move_lines.Roller) -> list[Move]:
    """The books' moves and those on the hero's cards. Of two with one name, the later counts."""
    moves = [*roller.books.moves.values(), *(move for _, move in roller.own_moves())]
    return list({move.name: move for move in moves}.values())


def open_kinds(play: Play) -> set[str]:
    return {track.kind for track in tracks.open_tracks(play.db)}


def track_kind(move: Move) -> str:
    return move.tracks.category.lower() if move.tracks else ""


def read(play: Play, text: str, who: str = "") -> Attempt:
    """The one move that the line can mean. Among several, a stat or an open track may decide."""
    roller, line = roller_for(play, who), move_lines.read_line(text)
    words, asked = _without_abilities(roller, line.words)
    while True:
        try:
            attempt = _read(play, roller, replace(line, words=words))
            break
        except Refusal:  # an ability's whole name needs no +, as in `face danger edge ace`
            words, _, last = words.rpartition(" ")
            if not words or last.lower() not in _ability_words(roller):
                raise
            asked.append(last.lower())
            words = re.sub(r"(?i)( (with|using|and))?( (my|the))?$", "", words)
    for word in asked:
        _declare(play, attempt, word)
    if any(each.card and each.card.rarity for each in attempt.abilities):
        attempt.abilities += [a for a in declarable(play, attempt) if a.id == rolls.RARITY_DIE]
    return attempt


def abilities_for(play: Play, roller: move_lines.Roller, move: Move) -> list[Ability]:
    """The abilities that fit a move, and in Starforged the help of a connection."""
    found = abilities.for_move(roller, move)
    can_be_helped = move.roll_type == "action_roll" and roller.books and roller.books.has_legacies
    is_taken = any(each.word == "connection" for each in found)
    if can_be_helped and not is_taken and tracks.has_a_connection(play.db):
        found.append(abilities.connection_aid())
    return found


def declarable(play: Play, attempt: Attempt) -> list[Ability]:
    """The abilities that the line could still declare."""
    if (
        attempt.move.roll_type == "no_roll"
        or attempt.unbonded
        or (attempt.way and attempt.way.result)
    ):
        return []
    return [
        each
        for each in abilities_for(play, attempt.roller, attempt.move)
        if each.can_be_declared and each.can_pay and each not in attempt.abilities
        if attempt.way is None or each.fits(attempt.way.label)
    ]


def _ability_words(roller: move_lines.Roller) -> list[str]:
    cards = assets.usable(roller.books, roller.sheet, roller.party)
    names = [typed_key(name) for card in cards for name in (card.name, card.given_name)]
    return [*names, "bond", "connection", "vow", abilities.FOCUS, rolls.RARITY_DIE]


def _without_abilities(roller: move_lines.Roller, words: str) -> tuple[str, list[str]]:
    """Take out each `+word` that begins the name of a card, or of an add that moves allow."""
    if not re.search(r"\+[^\W\d]", words):
        return words, []
    names = _ability_words(roller)
    kept, asked = [], []
    for word in words.split(" "):
        typed = word[1:].lower() if word.startswith("+") else ""
        is_a_stat = any(key.startswith(typed) for key in (*STATS, *roller.sheet.stats))
        if not is_a_stat and any(name.startswith(typed.rstrip("0123456789")) for name in names):
            asked.append(typed)
        else:
            kept.append(word)
    return " ".join(kept), asked


def _why_it_adds_nothing(play: Play, attempt: Attempt, typed: str) -> str:
    roller = attempt.roller
    for card in assets.usable(roller.books, roller.sheet, roller.party):
        if typed_key(card.name).startswith(typed) and not card.held.abilities:
            return f" {card.name} has no ability yet. Choose one with /asset {quoted(card.name)}"
    for each in abilities_for(play, roller, attempt.move):
        if each.word.startswith(typed) and not each.can_be_declared:
            what = "A reroll" if each.use.reroll else "What it gives"
            return f" {what} is offered after the roll."
    return ""


def _declare(play: Play, attempt: Attempt, typed: str) -> None:
    left = declarable(play, attempt)
    found = [each for each in left if each.word == typed] or [
        each
        for each in left
        if each.word.startswith(typed) or (each.card and typed_key(each.card.given_name) == typed)
    ]
    if not found:
        others = f" You can add {either([f'+{each.word}' for each in left])}." if left else ""
        raise Refusal(
            f"+{shorten(typed)} adds nothing to this roll of {attempt.move.name}.{others}"
            + _why_it_adds_nothing(play, attempt, typed)
        )
    if len(found) > 1:
        raise Refusal(f"Which ability: {either([f'+{each.word}' for each in found])}?")
    attempt.abilities.append(found[0])
    attempt.adds += attempt.number(found[0].use.add, found[0])
    attempt.third_die = attempt.third_die or found[0].use.third


def plain_action_roll(stats: tuple[str, ...] = ()) -> Move:
    return _own_move("Action Roll", "action_roll", stats)


def _plain_roll(play: Play, roller: move_lines.Roller, line: move_lines.MoveLine) -> Attempt | None:
    """`action roll edge`, `+edge`, or a stat that begins no move's name: a roll that is no move."""
    keys = tuple(key for key, value in roller.sheet.stats.items() if isinstance(value, int))
    found = re.fullmatch(r"(?:an? )?(action roll|action|roll)\b ?(.*)", line.words.lower())
    rest = found[2] if found else line.words.lower()
    is_a_stat = rest.lstrip("+") in keys or move_lines.is_a_number(rest)
    if not found or (rest and not is_a_stat and found[1] != "action roll"):
        names_a_move = (
            not rest.startswith("+") and move_lines.moves_meant(rest, known_moves(roller))[0]
        )
        if found or not is_a_stat or names_a_move:
            return None
    usual = tuple(key for key in keys if key not in ("momentum", "xp", "reset"))
    return _settled(play, Attempt(plain_action_roll(usual), roller, line.adds, line.account), rest)


def _read(play: Play, roller: move_lines.Roller, line: move_lines.MoveLine) -> Attempt:
    if not line.words:
        raise Refusal("Name the move first, as in /make face danger edge +1")
    if plain := _plain_roll(play, roller, line):
        return plain
    if roller.books:
        moves, rest = move_lines.moves_meant(line.words, known_moves(roller), open_kinds(play))
    else:
        moves, rest = _without_a_book(play, roller.sheet, line.words)
    if not moves:
        raise _no_such_move(roller, line.words)
    if len(moves) == 1:
        attempt = _settled(play, Attempt(moves[0], roller, line.adds, line.account), rest)
        name, _, last = line.words.rpartition(" ")
        if attempt.lacking and not rest and move_lines.moves_meant(name, moves)[0]:
            with suppress(Refusal):  # the e of `undertake e` may be edge as well as Expedition
                return _settled(play, Attempt(moves[0], roller, line.adds, line.account), last)
        return attempt
    fitting = []
    only_tracks = all(move.roll_type == "progress_roll" for move in moves)
    for move in moves if rest or only_tracks else ():
        with suppress(Refusal):
            fitting.append(_settled(play, Attempt(move, roller, line.adds, line.account), rest))
    if len(fitting) == 1:
        return fitting[0]
    names = [attempt.move.name for attempt in fitting] or [move.name for move in moves]
    raise Refusal(f"Which move: {either(names, 6)}?")


def _no_such_move(roller: move_lines.Roller, words: str) -> Refusal:
    on_cards, _ = move_lines.moves_meant(words, list(roller.books.asset_moves.values()))
    for asset in roller.books.assets.values() if len(on_cards) == 1 else ():
        if any(on_cards[0] in ability.moves.values() for ability in asset.abilities):
            return Refusal(f"{on_cards[0].name} needs its ability on the {asset.name} card.")
    near = nearest(words[:60], [move.name for move in known_moves(roller)], 60)
    hint = f"Did you mean {near}?" if near else "/make alone lists them."
    return Refusal(f"No move is called “{shorten(words, 40)}”. {hint}")


def _without_a_book(play: Play, sheet: Sheet, text: str) -> tuple[list[Move], str]:
    """Any name is a move. A track, a stat or a number at its end says how it is rolled."""
    for name, kind in _PROGRESS_MOVES.items():
        if f"{text} ".lower().startswith(f"{name} ".lower()):
            return [_own_move(name, "progress_roll", kind=kind)], text[len(name) :].strip()
    before, quotation = move_lines.without_quotation(text)
    if before and quotation and track_lookup.exactly(play, quotation):
        return [_own_move(before, "progress_roll")], quotation
    words = (before or text).split()
    names = {name_key(name) for name in track_lookup.names(play)}
    for at in range(1, len(words)):
        if name_key(" ".join(words[at:])) in names:
            name = " ".join(words[:at])
            return [_own_move(name, "progress_roll")], text[len(name) :].strip()
    name, last = " ".join(words[:-1]), words[-1].lower().strip("+!")
    keys = [*STATS, *(key for key, value in sheet.stats.items() if isinstance(value, int))]
    is_a_stat = last in keys or (len(last) > 1 and any(stat.startswith(last) for stat in STATS))
    if name and (is_a_stat or move_lines.is_a_number(last)):
        stats = (last,) if last in keys else STATS
        return [_own_move(name, "action_roll", stats)], text[len(name) :].strip()
    name = " ".join(words)
    return [_own_move(name, "no_roll")], text[len(name) :].strip()


def _own_move(name: str, roll_type: str, stats: tuple[str, ...] = (), kind: str = "") -> Move:
    options = [{"using": "stat", "stat": stat} for stat in stats]
    return Move.model_validate(
        {
            "_id": "",
            "name": move_lines.as_a_title(name),
            "roll_type": roll_type,
            "trigger": {"conditions": [{"roll_options": options}]},
            "tracks": {"category": kind},
        }
    )


def developed_by(play: Play, move: Move) -> list[tracks.RankedTrack]:
    """The connections that Develop Your Relationship can be about. Other moves have none.

    That move marks progress before a bond is forged, and rolls after. A bond closes the track.
    """
    if last_part(move.id) != "develop_your_relationship":
        return []
    every = (
        track for track in tracks.ranked(play.db) if progress.usual_kind(track.kind) == "connection"
    )
    return list({name_key(track.name): track for track in every}.values())


def _choose_connection(play: Play, attempt: Attempt, typed: str) -> bool:
    """Set up the move for the connection named. False if the words name a stat instead."""
    among = developed_by(play, attempt.move)
    ways = {way.word: way for way in attempt.roller.ways(attempt.move)} if among else {}
    if not among or typed.lower() in ways or typed.isdecimal():
        return False
    if not typed and len(among) > 1:
        attempt.lacking = f"Which connection: {either([each.name for each in among], 4, 30)}?"
        return True
    try:
        track = choose(typed, among, lambda each: each.name, "connection") if typed else among[0]
    except Refusal:
        if typed.endswith("!") or any(word.startswith(typed.lower()) for word in ways):
            return False
        raise
    if track.status == "open":
        attempt.unbonded = track
    elif (rank := progress.RANKS[progress.level(track.rank) - 1]) in ways:
        attempt.way, attempt.bond = ways[rank], track
    else:
        return False
    attempt.account = " · ".join(filter(None, [track.name, attempt.account]))
    return True


def _settled(play: Play, attempt: Attempt, rest: str) -> Attempt:
    """Fill in what is rolled, from the words after the move's name."""
    move = attempt.move
    typed, quotation = move_lines.without_quotation(rest)
    if move.roll_type == "progress_roll" and not typed:
        typed, quotation = quotation, ""  # a track's name may stand in quotes
    attempt.account = " ".join(filter(None, [quotation, attempt.account]))
    if move.roll_type == "action_roll":
        typed = re.sub(r"(?i)^(with|using) (my |the )?", "", typed)
        if not _choose_connection(play, attempt, typed):
            _choose_way_or_track(play, attempt, typed)
            _refuse_a_loss(attempt, typed)
    elif move.roll_type == "no_roll":
        if typed or attempt.adds:
            raise Refusal(f"{move.name} rolls nothing. Your own words go after a colon.")
    elif move.roll_type == "progress_roll":
        attempt.scores = [_track_score(play, move, typed)]
    else:
        _choose_special_tracks(play, attempt, typed)
    return attempt


def _refuse_a_loss(attempt: Attempt, typed: str) -> None:
    """In `endure harm 2` and `endure harm -2`, the number is most likely the harm."""
    meter = _SUFFERED.get(last_part(attempt.move.id))
    loss = int(typed) if move_lines.is_a_number(typed) else 0 if typed else -attempt.adds
    if meter and attempt.ways and loss > 0:
        to_roll = f"{typed}!" if typed else f"{attempt.ways[0].word} -{loss}"
        raise Refusal(
            f"To suffer {loss}, first lower {meter}, as in {meter.split()[-1]} -{loss}. "
            f"{attempt.move.name} is then offered. To put the number in the roll, type {to_roll}"
        )


def _choose_way_or_track(play: Play, attempt: Attempt, typed: str) -> None:
    """Words that are no stat may name the track that the move is about, as in `swear halcyon`."""
    try:
        _choose_way(attempt, typed)
    except Refusal:
        words = set(move_lines.words_in(typed)) - attempt.roller.sheet.stats.keys()
        among = track_lookup.names(play) if len(typed) > 2 and words else ()
        named = [name for name in among if words <= set(move_lines.words_in(name))]
        if len(named) != 1 or len(words) < len(set(move_lines.words_in(typed))):
            raise
        attempt.account = " · ".join(filter(None, [named[0], attempt.account]))
        _choose_way(attempt, "")


def _choose_way(attempt: Attempt, typed: str) -> None:
    sheet, name = attempt.roller.sheet, attempt.move.name
    attempt.ways = attempt.roller.ways(attempt.move)
    attempt.way = way = move_lines.way_meant(typed, attempt.ways, sheet, name)
    if way is None and attempt.ways:
        attempt.lacking = f"{name} needs {either([each.named for each in attempt.ways])}."
    elif way is None:
        attempt.lacking = f"{name} rolls with a card that you lack. Give a number in its place."
    elif way.value is None:
        attempt.way = None
        attempt.lacking = (
            f"{sheet.name} has no {way.label}. Set it with /hero {sheet.name} {way.label}:2"
            if sheet.name
            else _NO_HERO
        )


def _track_score(play: Play, move: Move, typed: str) -> Score:
    if move_lines.is_a_number(typed) and not track_lookup.exactly(play, typed):
        return Score("progress", min(int(typed), progress.BOXES))
    kind = track_kind(move)
    fitting = track_lookup.fitting(play, kind)
    fights = [track for track in fitting if track.kind == "combat"]
    if kind == "combat" and fights and not typed:
        track = fights[-1]
    else:
        name = move_lines.without_quotation(typed)[1] or typed
        track = track_lookup.exactly(play, name) or track_lookup.meant(play, name.rstrip("!"), kind)
    if track not in fitting and not typed.endswith("!"):
        raise Refusal(
            f"{move.name} is for {kind} tracks, and “{shorten(track.name, 30)}” is of the kind "
            f"{track.kind}. To overrule that, put ! after its name."
        )
    return Score(track.name, progress.boxes(track.ticks), track.uid)


def special_scores(play: Play, attempt: Attempt) -> list[Score]:
    """The legacies, or other special tracks, that the move can roll."""
    sheet = attempt.roller.sheet
    if not sheet.name:
        raise Refusal(_NO_HERO)
    conditions = attempt.move.trigger.conditions
    keys = dict.fromkeys(option.using for each in conditions for option in each.roll_options)
    labels = {key: key.removesuffix("_track").replace("_", " ") for key in keys}
    return [Score(labels[key], track_lookup.special_score(play, sheet, key)) for key in keys]


def _choose_special_tracks(play: Play, attempt: Attempt, typed: str) -> None:
    scores = special_scores(play, attempt)
    methods = {condition.method for condition in attempt.move.trigger.conditions}
    if move_lines.is_a_number(typed):
        attempt.scores = [Score("progress", min(int(typed), progress.BOXES))]
    elif typed:
        attempt.scores = [choose(typed, scores, lambda score: score.label, "track of this move")]
    elif not scores:
        attempt.lacking = f"{attempt.move.name} names no track. Give a number of boxes."
    elif len(scores) == 1 or "all" in methods:
        attempt.scores = scores
    elif methods & {"highest", "lowest"}:
        pick = max if "highest" in methods else min
        attempt.scores = [pick(scores, key=lambda score: score.boxes)]
    else:
        attempt.lacking = f"{attempt.move.name} needs {either([each.label for each in scores])}."


def line_for(play: Play, move: Move, card: Card | None = None) -> str:
    """The line that makes this move. It ends in a space if there is anything to choose or add.

    If the move can roll a number of this `card`, the line says so.
    """
    roller = roller_for(play)
    spelt = move_lines.spelling(move, known_moves(roller), open_kinds(play))
    ways = roller.ways(move) if card else []
    if len(ways) > 1:
        own = (
            w.word for w in ways if card and not w.method and w.label.startswith(f"{card.name} ")
        )
        spelt = f"{spelt} {next(own, '')}".strip()
    with suppress(Refusal):
        attempt = read(play, spelt)
        if not (attempt.lacking or any(a.names_the_move for a in declarable(play, attempt))):
            return f"/make {spelt}"
    return f"/make {spelt} "


def move_offer(play: Play, move: Move, sheet: Sheet, card: Card | None = None) -> Offer:
    """The offer for this hero to make a move."""
    line = line_for(play, move, card)
    if len(Party.of(play.db).heroes) > 1:
        line = line.replace(" ", f" who:{quoted(sheet.name)} ", 1)
    return Offer(line, move.name)


def was_just_made(play: Play, move: Move) -> bool:
    last = last_move(play)
    return last is not None and last[1].id == move.id


@dataclass
class NextAdds:
    """What waits for each hero's next action roll.

    A key is the hero's uid for an add, `UID KEY` for an add to one move, and `UID reward` for the
    momentum that a hit gives.
    """

    by_hero: dict[str, int] = field(default_factory=dict)


NEXT_ADDS = State("next-adds", NextAdds, passing=True)


def waiting_for(play: Play, attempt: Attempt, take: bool = False) -> tuple[int, int]:
    """The add and the reward that earlier moves have left for this action roll."""
    waiting = dict((NEXT_ADDS.get(play.db) or NextAdds()).by_hero)
    sheet = attempt.roller.sheet
    uid = Party.of(play.db).stored_heroes.row_of(sheet).uid if sheet.name else "nobody"
    keys = (uid, f"{uid} {last_part(attempt.move.id)}", f"{uid} reward")
    add, own, reward = (waiting.pop(key, 0) for key in keys)
    if take and (add or own or reward):
        NEXT_ADDS.set(play.db, NextAdds(waiting) if waiting else None)
    return add + own, reward


def keep_waiting(play: Play, hero_uid: str, effect: Effect) -> None:
    waiting = (NEXT_ADDS.get(play.db) or NextAdds()).by_hero
    key = f"{hero_uid} {'reward' if effect.kind == 'reward' else effect.key}".strip()
    NEXT_ADDS.set(play.db, NextAdds(waiting | {key: waiting.get(key, 0) + effect.amount}))


def offer_by_key(play: Play, key: str) -> list[Offer]:
    """The offer to make the books' move whose id ends in this key, if they have one."""
    move = books.in_use(play.db).move_by_key(key)
    return [Offer(line_for(play, move), move.name)] if move else []
