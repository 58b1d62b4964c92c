"""Turning the effects of the last move into commands that the player can still accept."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, islice, product

from soloterm.engine.play import Play
from soloterm.engine.registry import Call
from soloterm.engine.reply import Offer
from soloterm.features.ironsworn.commands import track_lookup
from soloterm.features.ironsworn.commands.move_reading import abilities_for, move_offer
from soloterm.features.ironsworn.models import tracks
from soloterm.features.ironsworn.models.tracks import RankedTrack
from soloterm.features.ironsworn.records import MoveRecord
from soloterm.features.ironsworn.rules import assets, effects, english, progress
from soloterm.features.ironsworn.rules.abilities import Ability, number_meant
from soloterm.features.ironsworn.rules.book_text import embedded_tables, last_part
from soloterm.features.ironsworn.rules.cards import Card
from soloterm.features.ironsworn.rules.effects import Consequence, Effect, Option
from soloterm.features.ironsworn.rules.hero import IronswornSheet, Position
from soloterm.features.ironsworn.rules.move_lines import Roller
from soloterm.features.ironsworn.rules.progress import FULL, Reward, kind_marked_by, reward_level
from soloterm.features.ironsworn.rules.schema import Move
from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.names import quoted
from soloterm.rules.text import counted, shorten
from soloterm.store.models.fights import Party

_HARM = {"armed": 2, "unarmed": 1}
_MOST_TRACKS = 4
_MOST_WAYS = 8
_ONLY_A_TABLE = ("pay_the_price", "reveal_a_danger")
_REPAIRED = ("integrity", "health")
_NEEDS_A_TARGET = ("card", "treat", "mend", "tick", "untick", "discard", "points", "forsake")
"""An option is left out if one of these effects has nothing to change."""


@dataclass(frozen=True, slots=True)
class Step:
    """One effect, ready to play: a command, a move to make next, or an effect to remember."""

    label: str
    call: Call | None = None
    then: Offer | None = None
    remembers: Effect | None = None
    """An add or a reward for the next roll, repair points, a choice, or whose table is rolled."""


Steps = tuple[Step, ...]


@dataclass
class Accepted:
    """The consequences that the player has accepted, for one entry's move and one result."""

    entry: str
    result: str
    used: list[str] = field(default_factory=list)
    rolled: str = ""
    """The result of the move's table, once that has been rolled."""
    table_of: str = ""
    """The id of the move whose table that was."""
    rolls: list[int] = field(default_factory=list)
    choices: list[str] = field(default_factory=list)
    points: int = 0
    """The repair points that are left."""
    next_moves: dict[str, str] = field(default_factory=dict)
    """The lines of the moves that what was accepted leads to, with their labels."""


@dataclass
class MadeMove:
    """The last move, with the hero, tracks and cards that its effects can change."""

    play: Play
    roller: Roller
    move: Move
    record: MoveRecord
    accepted: Accepted

    @property
    def sheet(self) -> Sheet:
        return self.roller.sheet

    @cached_property
    def text(self) -> str:
        outcome = self.move.outcomes.get(self.record.result.replace("-", "_"))
        if outcome:
            return outcome.text
        return self.move.text if self.move.roll_type == "no_roll" else ""

    @cached_property
    def rolled_track(self) -> RankedTrack | None:
        """The track of a progress move, while it is open."""
        among = tracks.open_tracks(self.play.db)
        return next((track for track in among if track.uid == self.record.track), None)

    @cached_property
    def cards(self) -> list[Card]:
        return assets.usable(self.roller.books, self.sheet, self.roller.party)

    @cached_property
    def abilities(self) -> list[Ability]:
        fitting = abilities_for(self.play, self.roller, self.move)
        return [each for each in fitting if each.fits(self.record.using)]

    def cards_with(self, key: str) -> list[Card]:
        """The cards that have this meter or box, or only the one that was rolled with."""
        cards = [card for card in self.cards if key in card.fields]
        if key == "broken":  # a few other cards have this box too
            return [card for card in cards if card.asset.category.casefold() == "module"]
        return [card for card in cards if self.record.using.startswith(f"{card.name} ")] or cards

    @cached_property
    def facts(self) -> set[str]:
        """What the conditions of effects can ask about."""
        record, foes = self.record, tracks.in_the_fight(self.play.db)
        facts = {record.result, f"using {record.using}", f"die {record.action_die}"}
        facts |= {*record.abilities, *self.accepted.choices}
        facts |= {*assets.marked_impacts(self.roller.books, self.sheet)}
        facts |= {f"{key} {self.sheet.number(key)}" for key in self.sheet.meters}
        for meter in ("health", "integrity"):
            if len(cards := self.cards_with(meter)) == 1:
                facts |= {f"card {meter} {cards[0].fields[meter].value}"}
                facts |= {cards[0].asset.category.casefold()}
                facts |= {box.key for box in cards[0].ticked}
        others = {
            "hit": record.result.endswith("hit"),
            "match": record.is_a_match,
            "burned": record.burned is not None,
            "rerolled": bool(record.amended_by),
            "damage": any(box.key in ("battered", "broken") for c in self.cards for box in c.ticked)
            or any(card.needs_repair(key) for card, key in product(self.cards, _REPAIRED)),
            "fight": bool(foes),
            "several foes": len(foes) > 1,
        }
        return facts | {fact for fact, is_so in others.items() if is_so}

    @cached_property
    def lacking_track(self) -> str:
        """The kind of track that the move has progress for, if there is none to mark."""
        for each, _ in _consequences(self):
            if any(
                use.startswith(f"{each.key}: ") and _is_a_mark(use) for use in self.accepted.used
            ):
                continue
            for effect in filter(_gives_progress, each.effects):
                kind = "combat" if effect.kind == "harm" else effect.key
                kind = progress.usual_kind(kind or kind_marked_by(self.move.id))
                if kind in _STARTING and not track_lookup.fitting(self.play, kind):
                    return kind
        return ""

    def tracks_for(self, kind: str, times: int = 1) -> list[RankedTrack]:
        """The open tracks that the move could mark or rub out, the likeliest first."""
        among = track_lookup.fitting(self.play, kind or kind_marked_by(self.move.id))
        among = [track for track in among if track.ticks != (FULL if times > 0 else 0)]
        if self.record.track and not self.record.result:  # the move named its connection
            return [track for track in among if track is self.rolled_track]
        likeliest = track_lookup.most_fitting(self.play)
        among.sort(key=lambda track: (not track.kind, track is not likeliest, -track.id))
        return among[:_MOST_TRACKS]

    def ways(self, effect: Effect, card: Card | None = None) -> list[Steps]:
        """Each way to play an effect. There is none if it has nothing to change."""
        if effect.by == "die":
            effect = replace(effect, amount=self.record.action_die or 0)
        elif effect.by:
            effect = replace(effect, amount=number_meant(effect.by, self.roller, card))
        found = (*self._on_the_hero(effect), *self._on_cards(effect, card))
        return [*found, *self._on_tracks(effect), *((step,) for step in self._next(effect))]

    def _own(self, label: str, command: str, **values: str) -> Step:
        return Step(label, Call(command, {**values, "who": self.sheet.name}))

    def _count(self, key: str, amount: int, before: str = "") -> Step:
        return self._own(f"{before}{amount:+} {key}", "count", name=key, change=f"{amount:+}")

    def _on_the_hero(self, effect: Effect) -> Iterator[Steps]:
        key, amount, books, sheet = effect.key, effect.amount, self.roller.books, self.sheet
        match effect.kind:
            case "meter" if key in (*sheet.stats, "xp") and amount:
                yield (self._count(key, amount),)
            case "reset":
                reset = str(assets.momentum_reset(books, sheet, self.roller.party))
                yield (self._own("reset momentum", "count", name="momentum", change=reset),)
            case "mark" | "clear" if (key in self.facts) == (effect.kind == "clear"):
                text = f"{quoted(sheet.name)} {key}{' off' if effect.kind == 'clear' else ''}"
                yield (Step(f"{effect.kind} {key}", Call("condition", {"text": text})),)
            case "die" if sheet.status != "dead":
                call = Call("hero", {"name": sheet.name, "status": "dead"})
                yield (Step(f"{sheet.name}'s story ends", call),)
            case "position":
                now: Position = "in control" if key == "control" else "in a bad spot"
                if sheet.state[IronswornSheet].position != now:
                    yield (self._own(books.position_words(now), "position", position=key),)
            case "foe":
                for foe in tracks.in_the_fight(self.play.db):
                    harm, name = reward_level(foe.rank, "full"), shorten(foe.name, 24)
                    yield self._count("health", -harm, f"{name}: "), *self._move("endure_harm")

    def _write(self, card: Card, key: str, typed: str, label: str = "") -> Step:
        label = f"{card.given_name or card.name} {label or f'{typed} {key}'}".replace("_", " ")
        return self._own(label, "asset", **{"card": card.name, key: typed})

    def _on_cards(self, effect: Effect, own: Card | None) -> Iterator[Steps]:
        key, amount, change = effect.key, effect.amount, f"{effect.amount:+}"
        match effect.kind:
            case "card":
                for card in self.cards_with(key):
                    if amount < 0 or not card.box_that_stops(key):
                        yield (self._write(card, key, change),)
            case "companions":
                cards = [c for c in self.cards if c.asset.category.casefold() == "companion"]
                if cards := [card for card in cards if key in card.fields]:
                    yield tuple(self._write(card, key, change) for card in cards)
            case "treat":
                for card in self.cards_with(key):
                    is_hurt = card.fields[key].value != card.fields[key].most
                    if is_hurt and not card.needs_repair(key):
                        yield (self._write(card, key, change),)
            case "mend":
                yield from ((self._write(c, key, "+1"),) for c in self.cards if c.needs_repair(key))
            case "own" if own and key in own.fields:
                yield (self._write(own, key, change),)
            case "set" if own and key in own.fields:
                yield (self._write(own, key, str(amount), f"{key} {amount}"),)
            case "tick" | "untick":
                ticks = effect.kind == "tick"
                for card in [own] if own and key in own.fields else self.cards_with(key):
                    if card.fields[key].value != ticks:
                        label = key if ticks else f"no longer {key}"
                        yield (self._write(card, key, "yes" if ticks else "no", label),)
            case "discard":
                for card in self.cards_with(key) if key else self.cards:
                    if not key or card.fields[key].value is not False:
                        xp = amount * len(card.held.abilities)
                        step = self._own(f"discard {card.title}", "asset", card=f"{card.name} off")
                        yield (step, self._count("xp", xp)) if xp else (step,)

    def _mark(self, track: RankedTrack, times: int, aside: str = "") -> Step:
        verb, often = "mark" if times > 0 else "rub out on", f" ×{times}" if times > 1 else ""
        call = Call("mark", {"name": track.name, "times": str(times)})
        return Step(f"{verb} {shorten(track.name, 24)}{often}{aside}", call)

    def _on_tracks(self, effect: Effect) -> Iterator[Steps]:
        key, amount, play, rolled = effect.key, effect.amount, self.play, self.rolled_track
        match effect.kind:
            case "progress":
                yield from ((self._mark(t, amount),) for t in self.tracks_for(key, amount))
            case "harm":
                for track, (how, harm) in product(self.tracks_for("combat"), _HARM.items()):
                    yield (self._mark(track, harm + amount, f" ({how})"),)
            case "ticks":
                ticks = f"{'rub out ' * (amount < 0)}{counted(abs(amount), 'tick')}"
                for word in {key, f"{key}s"} & set(track_lookup.keys_by_word(play)):
                    yield (self._own(f"{ticks} on {word}", "mark", name=word, ticks=str(amount)),)
            case "empty" if (word := self.record.using) in track_lookup.keys_by_word(play):
                yield (self._own(f"clear {word}", "mark", name=word, ticks=str(-FULL)),)
            case "clock":
                for track in track_lookup.fitting(play, progress.SCENE_CHALLENGE)[-1:]:
                    clock = track_lookup.tension_clock(play, track)
                    if clock and clock.value != clock.size:
                        call = Call("clock", {"name": clock.name, "change": f"+{amount}"})
                        yield (Step(f"{clock.name} +{amount}", call),)
            case "recommit" if rolled:
                call = Call("track", {"name": rolled.name, "ending": "recommit"})
                yield (Step("recommit: less progress, and a higher rank", call),)
            case "raise":
                bond = tracks.with_uid(play.db, self.record.track)
                if bond and (rank := progress.raised(bond.rank)) != bond.rank:
                    call = Call("track", {"name": bond.name, "rank": rank})
                    yield (Step(f"raise {shorten(bond.name, 24)} to {rank}", call),)
            case "close" if rolled:
                rewards: dict[str, Reward] = {"lower": "lower", "none": "none"}
                yield (self._close(rolled, rewards.get(key, "full")),)
                yield from self._closings_for_more(rolled, rewards.get(key, "full"))
            case "forsake":
                for track in track_lookup.fitting(play, key):
                    stress = amount * reward_level(track.rank, "full")
                    step = self._close(track, "none", "forsake" if key == "vow" else "give up")
                    yield (step, self._count("spirit", -stress)) if stress else (step,)

    def _close(self, track: RankedTrack, reward: Reward, verb: str = "close") -> Step:
        earned = track_lookup.reward_in_words(self.play, track, reward)
        label = f"{verb} {shorten(track.name, 24)}" + (f" for {earned}" if earned else "")
        if reward == "none" and track.kind == "connection":  # a closed one would be a bond
            return Step(label, Call("track", {"name": track.name, "ending": "off"}))
        return self._own(label, "track", name=track.name, ending="done", reward=reward)

    def _closings_for_more(self, track: RankedTrack, usual: Reward) -> Iterator[Steps]:
        """A few cards make a legacy reward one rank higher, if the story fits."""
        roller = self.roller
        for touch in assets.touching(roller.books, self.sheet, self.move, roller.party):
            if usual != "none" and "legacy reward one rank higher" in touch.text:
                step = self._close(track, "full" if usual == "lower" else "higher")
                yield (replace(step, label=f"{touch.title}: {step.label}"),)

    def _next(self, effect: Effect) -> Iterator[Step]:
        """The effects that lead to another move or roll, or that wait for one."""
        key, amount = effect.key, effect.amount
        match effect.kind:
            case "add":
                move = self.roller.books.move_by_key(key) if key else None
                label = f"{amount:+} on the next {move.name if move else 'move'}"
                yield Step(label, remembers=effect)
            case "reward":
                yield Step("", remembers=effect)
            case "points" if self.accepted.points + amount >= 0:
                points = f"{counted(abs(amount), 'repair point')}"
                label = f"for {-amount} of {self.accepted.points}" if amount < 0 else points
                yield Step(label, remembers=effect)
            case "choice":
                yield Step(key, remembers=effect)
            case "line":
                line, label = effects.table("moves")["lines"][key]
                is_for_one = len(self.roller.party) > 1 and not line.endswith(" ")
                who = f" who:{quoted(self.sheet.name)}" if is_for_one else ""
                yield Step(label, then=Offer(line + who, label))
            case "move":
                yield from self._move(key, amount)
            case "table":
                yield from self._tables(self.move, self.text)

    def _move(self, key: str, add: int = 0) -> list[Step]:
        move = self.roller.books.move_by_key(key)
        if move is None or move is self.move:
            return []
        if key in _ONLY_A_TABLE and (rolls := self._tables(move, move.text)):
            return [replace(rolls[0], label=move.name)]
        offer = move_offer(self.play, move, self.sheet)
        if add:
            offer = Offer(f"{offer.line.rstrip()} {add:+} ", f"{move.name} {add:+}")
        return [Step(offer.label, then=offer)]

    def _tables(self, move: Move, text: str) -> list[Step]:
        """The tables in the text. If each stat has one, only that of the stat that was rolled."""
        found = list(filter(None, map(self.play.tables.get, embedded_tables(text))))
        if not found:
            own = [each for each in move.oracles if last_part(each) == self.record.using]
            found = list(filter(None, map(self.play.tables.get, own or move.oracles)))
        whose = Effect("table", move.id)
        was_rolled = self.move.name if self.record.result else ""
        labels = ["roll on its table" if t.name == was_rolled else f"roll {t.name}" for t in found]
        return [
            Step(label, Call("table", {"name": table.id}), None, whose)
            for label, table in zip(labels, found, strict=True)
        ]


def _gives_progress(effect: Effect) -> bool:
    return effect.kind == "harm" or (effect.kind == "progress" and effect.amount > 0)


def _is_a_mark(use: str) -> bool:
    return not {"progress", "harm"}.isdisjoint(use.split())


def _of_the_move(made: MadeMove) -> list[Consequence]:
    """What our table says of an official move, or else what the outcome's English plainly says."""
    record, books = made.record, made.roller.books
    given = effects.of_outcome(made.move.id, record.result)
    if given is None:
        written = english.outcome(made.text, frozenset(assets.known_impacts(books)))
        if record.track and made.move.roll_type == "progress_roll":
            written = f"{english.closing(made.text, record.result)}; {written}"
        elif not record.result and record.track:  # a connection developed with no roll
            written = "progress connection"
        elif not record.result and embedded_tables(made.text) and "table" not in written:
            written += "; table"
        given = list(effects.consequences(written, "text"))
    if whose := made.accepted.table_of:
        if effects.entry_for(whose) is None:
            given += effects.consequences(english.outcome(made.accepted.rolled, ()), "row")
        for roll in made.accepted.rolls:
            given += effects.of_row(whose, record.using, roll)
    return given


def _led_to_the_fight(made: MadeMove) -> bool:
    """Whether the foe was named after this move, so that Enter the Fray settles the initiative."""
    if made.sheet.state[IronswornSheet].position or "/combat/" in made.move.id:
        return False
    db, last = made.play.db, track_lookup.last_move(made.play)
    named = tracks.last_changed(db, tracks.in_the_fight(db))
    return bool(last and named and (named.after or 0) >= last[0].id)


def _of_classic(made: MadeMove, given: list[Consequence]) -> Iterator[Consequence]:
    """Classic's rules that no single move states: initiative, a foe's harm, and failures."""
    record, named = made.record, {(e.kind, e.key) for each in given for e in each.effects}
    if "fight" in made.facts:
        is_open = all(kind != "position" for kind, _ in named)
        if made.move.roll_type == "action_roll" and is_open and not _led_to_the_fight(made):
            yield from effects.consequences("?strong-hit, @lead | ?!strong-hit, @behind", "fight")
        if ("move", "pay_the_price") in named or last_part(made.move.id) == "pay_the_price":
            yield from effects.consequences("may: foe", "foe")
    key = track_lookup.keys_by_word(made.play).get("failure")
    if key and record.result == "miss" and record.using != "failure":
        hero = Party.of(made.play.db).stored_heroes.row_of(made.sheet)
        if tracks.special(made.play.db, hero.id, key):  # the track is optional until it is marked
            ticks = 1 if made.move.roll_type == "action_roll" else 2
            yield from effects.consequences(f"may: ticks failure {ticks}", "failure")


def _was_used(made: MadeMove, ability: Ability) -> bool:
    record, use = made.record, ability.use
    if ability.id in (*record.abilities, *record.amended_by) or ability.is_automatic:
        return True
    # An add that was typed as a number may have been this ability's.
    is_unexplained = record.adds > 0 and not (record.abilities or record.amended_by)
    return is_unexplained and bool(use.add) and ability.names_the_move and not use.costs


def _consequences(made: MadeMove) -> Iterator[tuple[Consequence, Card | None]]:
    """What applies now, each with the card that it belongs to. An ability's cost comes first."""
    given = _of_the_move(made)
    if not made.roller.books.has_legacies:
        given += _of_classic(made, given)
    if reward := made.record.reward:
        earned = effects.consequences(f"may, ?hit: momentum {reward:+}", "reward")
        given += [replace(each, source="Earlier move") for each in earned]
    own = next((card for card, move in made.roller.own_moves() if move.id == made.move.id), None)
    found = [(each, Card.of(made.roller.books, own) if own else None) for each in given]
    for ability in (each for each in made.abilities if _was_used(made, each)):
        for each in ability.use.gives:
            titled = replace(each, key=f"{ability.id} {each.key}", source=ability.title)
            found.insert(0 if each in ability.use.costs else len(found), (titled, ability.card))
    for each, card in found:
        yield from ((applying, card) for applying in effects.that_apply([each], made.facts))


@dataclass(frozen=True, slots=True)
class Choice:
    """The steps of one offer. `uses` lists the options it uses up, as `consequence: option`."""

    steps: Steps
    uses: tuple[str, ...]
    source: str = ""
    is_owed: bool = False
    """The rules leave no choice about it, so it stands before any move that would end it."""

    @property
    def label(self) -> str:
        said = ", ".join(step.label for step in self.steps if step.label)
        return f"{self.source}: {said}" if self.source else said


def _is_stopped(made: MadeMove, effect: Effect, together: Sequence[Effect]) -> bool:
    """Whether an impact stops this gain, and is not cleared along with it."""
    if effect.kind != "meter" or effect.amount < 0:
        return False
    impact = assets.preventing_recovery(made.roller.books, made.sheet, effect.key)
    return bool(impact) and all((e.kind, e.key) != ("clear", impact) for e in together)


def _is_wasted(made: MadeMove, option: Option) -> bool:
    """Whether all that an option gives goes to meters that are full."""

    def is_full(gain: Effect) -> bool:
        key, sheet = gain.key, made.sheet
        if gain.kind in ("card", "companions") and gain.amount > 0:
            return all(c.fields[key].value == c.fields[key].most for c in made.cards_with(key))
        bounds = sheet.meters.get(key) if gain.kind == "meter" else None
        return bounds is not None and sheet.number(key) == bounds.most

    gains = [effect for effect in option if not _is_a_cost(effect)]
    return bool(gains) and all(map(is_full, gains))


def _is_a_cost(effect: Effect) -> bool:
    return effect.kind == "meter" and effect.amount < 0


def _ways(made: MadeMove, option: Option, card: Card | None) -> Iterator[Steps]:
    """The steps of an option, once for each track or card that it could change."""
    each_way = []
    for effect in option:
        ways = made.ways(effect, card)
        if not ways and effect.kind in _NEEDS_A_TARGET:
            return
        each_way += [ways] if ways else []
    if each_way:
        yield from (tuple(chain(*way)) for way in islice(product(*each_way), _MOST_WAYS))


def _certain(made: MadeMove, given: list[Consequence], card: Card | None) -> Iterator[Choice]:
    """One choice that makes all the certain changes, then one for each table or next move."""
    used = made.accepted.used
    left = {
        f"{each.key}: {effect.kind} {effect.key}": effect
        for each in given
        if not any(use.startswith(f"{each.key}: option") for use in used)
        for effect in each.options[0]
    }
    together = list(left.values())
    left = {
        use: effect
        for use, effect in left.items()
        if use not in used and not _is_stopped(made, effect, together) and made.ways(effect, card)
    }
    changes = {use: e for use, e in left.items() if e.kind not in ("move", "table")}
    for steps in _ways(made, tuple(changes.values()), card):
        yield Choice(steps, tuple(changes), is_owed=True)
    for use, effect in left.items():
        if use not in changes:
            yield from (Choice(steps, (use,), is_owed=True) for steps in made.ways(effect))


def _chosen(made: MadeMove, each: Consequence, card: Card | None) -> Iterator[Choice]:
    used = made.accepted.used
    if sum(use.startswith(f"{each.key}: ") for use in used) >= each.picks:
        return
    for option in sorted(each.options, key=lambda option: _is_wasted(made, option)):
        if any(map(_gives_progress, option)) and made.lacking_track:
            continue  # it waits for its track, or else its progress would be lost
        if any(map(_is_a_cost, option)) and _is_wasted(made, option):
            continue
        use = f"{each.key}: option " + ", ".join(f"{e.kind} {e.key} {e.amount}" for e in option)
        is_left = each.repeats or use not in used
        if is_left and not any(_is_stopped(made, effect, option) for effect in option):
            is_owed = each.picks > 1 and not each.is_optional
            for steps in _ways(made, option, card):
                yield Choice(steps, (use,), each.source, is_owed)


def choices(made: MadeMove) -> list[Choice]:
    """The choices that are left. Those that start another move come last, as it ends them all."""
    given = list(_consequences(made))
    certain = [(each, card) for each, card in given if each.is_certain]
    found = list(_certain(made, [each for each, _ in certain], certain[0][1])) if certain else []
    found += [c for each, card in given if not each.is_certain for c in _chosen(made, each, card)]
    return sorted(found, key=lambda choice: choice.steps[0].then is not None)


_STARTING = {
    "vow": Offer("/vow ", "write down the vow"),
    "combat": Offer("/foe ", "name the foe"),
    "expedition": Offer("/track kind:expedition ", "start its track"),
    "journey": Offer("/track kind:journey ", "start its track"),
    "connection": Offer("/track kind:connection ", "name the connection"),
    "delve": Offer("/site ", "start the site"),
    progress.SCENE_CHALLENGE: Offer("/track kind:scene-challenge ", "name the objective"),
}
"""The offer that starts a track of each kind."""
_STARTS = {
    "swear_an_iron_vow": "vow",
    "enter_the_fray": "combat",
    "undertake_an_expedition": "expedition",
    "undertake_a_journey": "journey",
    "make_a_connection": "connection",
    "begin_the_scene": progress.SCENE_CHALLENGE,
}
"""The moves of any book that call for a track whatever their result, and its kind."""


def track_to_start(made: MadeMove) -> Offer | None:
    kind = _STARTS.get(last_part(made.move.id))
    if kind is None:
        return _STARTING.get(made.lacking_track)
    if kind == "connection" and made.record.result == "miss":
        return None
    among = track_lookup.fitting(made.play, kind)
    if kind == "connection":  # one whose bond has been forged since then is closed
        among = [track for track in tracks.ranked(made.play.db) if track.kind == kind]
    if kind in ("vow", "connection"):  # each of these moves is about a new one
        among = [track for track in among if track_lookup.is_new(made.play, track)]
    return None if among else _STARTING[kind]
