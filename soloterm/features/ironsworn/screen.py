"""Ironsworn on the screen: the rows of the Combat pane and of the open sheet."""

from dataclasses import replace
from functools import partial

from rich.text import Text

from soloterm.engine.voyages import chart_here
from soloterm.features.ironsworn import views
from soloterm.features.ironsworn.rules.hero import STATS
from soloterm.features.ironsworn.rules.progress import boxes
from soloterm.rules.names import quoted
from soloterm.rules.text import shorten
from soloterm.store.campaign import Db
from soloterm.story.party.views.party import CounterView, Figure, makes_moves
from soloterm.tui import sheet_text
from soloterm.tui.keys import Key
from soloterm.tui.layout import Placements, Slot
from soloterm.tui.panes.game_screen import GAME_SCREENS, Entry, GameScreen, OwnParty
from soloterm.tui.panes.pane import Row, advice, height_of
from soloterm.tui.styled_text import clipped, line, packed, spread, to_width, wrap


def drawn_track(track: views.TrackView, role: str = "accent") -> Text:
    """Its boxes, with the empty ones quiet, and how many are full."""
    marked = track.drawn.rstrip("□")
    empty = track.drawn[len(marked) :]
    return line((marked, role), (empty, "quiet"), (f" {boxes(track.ticks):>2}", "ink"))


def meter_value(figure: Figure, key: str) -> str:
    """`3/5`, or with its sign for a meter that can fall below 0: `+2/10`."""
    value, spelt = figure.values[key], figure.shown[key]
    is_signed = figure.meters[key].least < 0 and isinstance(value, int) and value > 0
    return f"+{spelt}" if is_signed else spelt


def _marks(hero: views.IronHero) -> list[Text]:
    """Impacts and any other conditions."""
    return [line((mark, "strange")) for mark in hero.figure.marks]


def _pin(hero: views.IronHero, key: str, with_bar: bool) -> Text:
    figure = hero.figure
    if key not in figure.meters:
        return sheet_text.stat(figure, key)
    if key == "momentum":
        value = line((meter_value(figure, key), "ink"), (f" reset {hero.reset}", "quiet"))
    else:
        value = line((str(figure.stats[key]), "ink" if figure.stats[key] else "bad"))
    drawn = line(sheet_text.meter_bar(figure, key, 9), " ") if with_bar else line()
    return line((f"{key} ", "quiet"), drawn, value)


def card_meters(hero: views.IronHero, short: bool = False) -> list[Text]:
    """Such as `Banshee health 4/4`, or `Echo 4` if it is `short` and the card has one meter."""
    found = []
    for card in hero.cards:
        meters = [meter for meter in card.meters if meter.most]
        for meter in meters:
            label, value = f"{card.name} {meter.label}", f"{meter.value}/{meter.most}"
            if short and len(meters) == 1:
                label, value = card.given_name or card.name, str(meter.value)
            found.append(line((f"{label} ", "quiet"), (value, "ink" if meter.value else "bad")))
    return found


def _dial(clock: CounterView) -> Text:
    size = clock.size or 0
    dial = "●" * clock.value + "○" * (size - clock.value) if size <= 10 else ""
    return line(
        (dial, "bad" if clock.value == size else "accent"), (f" {clock.value}/{size}", "ink")
    )


def _challenge_rows(challenge: views.ChallengeView, width: int) -> list[Row]:
    """A scene challenge's objective and boxes, and then its clock."""
    track, clock, name = challenge.track, challenge.clock, quoted(challenge.track.name)
    lines = [
        to_width(line((track.name, "strong")), width),
        spread(line(" ", drawn_track(track)), line((track.rank, "soft")), width),
    ]
    keys = {"+": Key("mark", f"/mark {name}"), "-": Key("rub out", f"/mark {name} -1")}
    keys |= {"r": Key("finish", challenge.ending)} if challenge.ending else {}
    rows = [Row(lines, keys, f"challenge {track.uid}", vital=True)]
    if clock:
        command = f"/count {quoted(clock.name)}"
        keys = {"-": Key("less", f"{command} -1"), "+": Key("more", f"{command} +1")}
        shown = spread(line((f" {clock.name}", "soft")), _dial(clock), width)
        rows.append(Row([shown], keys, f"counter {clock.name}", vital=True))
    return rows


def _challenge_in_brief(challenge: views.ChallengeView) -> Text:
    clock, name = challenge.clock, shorten(challenge.track.name, 30)
    dial = line((f"  {clock.name} ", "quiet"), _dial(clock)) if clock else line()
    return line((f"{name} ", "strong"), drawn_track(challenge.track), dial)


def in_brief(hero: views.IronHero, with_bars: bool = False, short: bool = False) -> list[Text]:
    """What is pinned, the impacts, and the meters on cards."""
    pins = [_pin(hero, key, with_bars) for key in hero.figure.pins]
    return [*pins, *_marks(hero), *card_meters(hero, short)]


def _brief_vitals(party: views.IronParty, width: int) -> list[Text]:
    """Each living hero's name and `in_brief`. Bars and long labels go if that saves a line.

    A scene challenge follows, so that its clock is always in sight.
    """
    parts = []
    for hero in party.heroes:
        if hero.figure.status != "dead" and in_brief(hero):
            name = line((hero.figure.name, "strong"))
            ways = in_brief(hero, with_bars=True), in_brief(hero), in_brief(hero, short=True)
            shortest = min((packed([name, *way], width) for way in ways), key=len)
            parts += shortest
    return [*parts, *map(_challenge_in_brief, party.challenges)]


def _card_entries(card: views.CardView, who: str) -> list[Entry]:
    command = f"/asset {quoted(card.name)}"
    read = {"enter": Key("card", f"{command} {who}")}
    name = line((card.title, "quiet" if card.disabled else "ink"))
    entries = [Entry("drawn", "Assets", card.name, name, line((card.dots, "accent")), read)]
    for meter in card.meters:
        most = meter.most
        bar = sheet_text.bar(int(meter.value), most, min(most, 6)) if most else line()
        value = line(bar, (f" {meter.spelt if most else meter.value}", "ink"))
        keys = read | {
            "-": Key("less", f"{command} {meter.key}:-1 {who}"),
            "+": Key("more", f"{command} {meter.key}:+1 {who}"),
        }
        label = line((f" {meter.label}", "soft"))
        entries.append(Entry("drawn", "Assets", f"{card.name} {meter.key}", label, value, keys))
    for words in card.ticked:
        label = line((f" {words}", "strange"))
        entries.append(Entry("drawn", "Assets", f"{card.name} {words}", label, line(), read))
    return entries


def own_entries(hero: views.IronHero) -> list[Entry]:
    """The rows that only an Ironsworn sheet has: cards, legacies and experience."""
    who = f"who:{quoted(hero.figure.name)}"
    entries = [entry for card in hero.cards for entry in _card_entries(card, who)]
    if not hero.cards:
        keys = {"enter": Key("choose", f"/asset {who}")}
        entries.append(Entry("drawn", "Assets", "", line(("no assets yet", "quiet")), line(), keys))
    for track in hero.legacies:
        keys = {
            "-": Key("rub out", f"/mark {track.name} ticks:-1 {who}"),
            "+": Key("tick", f"/mark {track.name} ticks:1 {who}"),
        }
        name = line((track.name, "soft"), (f" ×{track.cleared}" if track.cleared else "", "accent"))
        entries.append(Entry("drawn", "Legacies", track.name, name, drawn_track(track), keys))
    xp, keys = hero.figure.xp, {"+": Key("more", f"/hero {quoted(hero.figure.name)} xp:+1")}
    if xp:
        keys["-"] = Key("less", f"/count xp -1 {who}")
    value = line((f"{xp:,}", "ink"))
    return [*entries, Entry("drawn", "Legacies", "xp", line(("xp", "soft")), value, keys)]


_LABEL = len(" momentum ")
_VALUE = len(" +10/10")
_LONGEST_BAR = 17


def _hero_keys(hero: views.IronHero, in_a_fight: bool) -> dict[str, Key]:
    who = quoted(hero.figure.name)
    keys = {"enter": Key("sheet", f"/sheet {who}"), "c": Key("impact", f"/condition {who} ")}
    if in_a_fight:
        other = "bad-spot" if hero.in_control else "control"
        keys["p"] = Key("position", f"/position {other} who:{who}")
    return keys | {"e": Key("edit", f"/hero {who} "), "g": Key("gear", f"/gear {who} ")}


def _meter(hero: views.IronHero, key: str, width: int, keys: dict[str, Key]) -> Row:
    figure = hero.figure
    bar = sheet_text.meter_bar(figure, key, min(width - _LABEL - _VALUE, _LONGEST_BAR))
    left = line(to_width(line((f" {key}", "soft")), max(_LABEL, len(key) + 2)), bar)
    lines = [spread(left, line((meter_value(figure, key), "ink")), width)]
    if key == "momentum":
        lines.append(line(" " * _LABEL, (f"resets to {hero.reset}", "quiet")))
    who = f"who:{quoted(figure.name)}"
    changes = {
        "-": Key("less", f"/count {key} -1 {who}"),
        "+": Key("more", f"/count {key} +1 {who}"),
    }
    return Row(lines, changes | keys, f"{figure.name} {key}", vital=True)


def _vitals(hero: views.IronHero, width: int, in_a_fight: bool, roomy: bool) -> list[Row]:
    """The name, position, meters and impacts. With room, each meter is a row with keys."""
    figure, keys = hero.figure, _hero_keys(hero, in_a_fight)
    right = line((hero.position, "good" if hero.in_control else "bad")) if in_a_fight else line()
    if figure.status != "up":
        right = line((figure.status, "bad"))
    heading = spread(line((figure.name, "strong")), right, width)
    if figure.status == "dead":
        return [Row([heading], keys, figure.name)]
    if not roomy:
        brief = packed(in_brief(hero), width, 1)
        return [Row([heading, *brief], keys, figure.name, vital=True)]
    meters = [_meter(hero, key, width, keys) for key in figure.pins if key in figure.meters]
    others = [sheet_text.stat(figure, key) for key in figure.pins if key not in figure.meters]
    if in_a_fight:  # the cards themselves are then below the foes
        others += card_meters(hero)
    beneath = packed([*_marks(hero), *others], width, 1)
    return [Row([heading], keys, figure.name), *meters, Row(beneath, vital=True)]


def _foe(foe: views.FoeView, width: int, spare: int) -> Row:
    """Two lines, and as many whole tactics as `spare` lines hold."""
    track, name = foe.track, quoted(foe.track.name)
    boxes = line(" ", drawn_track(track, "bad"))
    lines = [
        to_width(line((track.name, "strong")), width),
        spread(boxes, line((track.rank, "soft")), width),
    ]
    for tactic in foe.tactics:
        wrapped = wrap(line((tactic, "quiet")), width, (" · ", "quiet"))
        if len(lines) + len(wrapped) <= 2 + spare:
            lines += wrapped
    keys = {
        "+": Key("mark", f"/mark {name}"),
        "-": Key("rub out", f"/mark {name} -1"),
        "r": Key("progress roll", foe.ending),
        "d": Key("done", f"/track {name} done"),
        "delete": Key("drop", f"/track {name} off"),
    }
    if foe.npc:
        keys["enter"] = Key("read", f"/bestiary {quoted(foe.npc)}")
    return Row(lines, keys, f"foe {track.uid}")


def _details(hero: views.IronHero, width: int, in_a_fight: bool) -> list[Row]:
    """Stats, gear, cards and, out of a fight, legacies."""
    figure = hero.figure
    if figure.status == "dead":
        return []
    unpinned = [key for key in figure.other_stats if key != "xp"]
    unpinned.sort(key=lambda key: key not in STATS)
    lines = packed([sheet_text.stat(figure, key) for key in unpinned], width, 1)
    for name, items in (figure.lists | {"gear": figure.gear}).items():
        if items and name not in figure.pins:
            lines += clipped(wrap(line((", ".join(items), "soft")), width, " "), 2, width)
    rows = [Row(lines, _hero_keys(hero, in_a_fight), f"{figure.name} stats")] if lines else []
    for entry in own_entries(hero):
        if not in_a_fight or (entry.heading == "Assets" and entry.key):
            text = spread(line(" ", entry.label), entry.value, width)
            rows.append(Row([text], entry.keys, f"{figure.name} {entry.heading} {entry.key}"))
    return rows


def _combat_rows(party: views.IronParty, width: int, height: int) -> list[Row]:
    heroes, in_a_fight = party.heroes, bool(party.foes)
    rule = Row([line(("─" * width, "rule"))])
    for_foes = 1 + 2 * len(party.foes) if in_a_fight else 0
    challenges = [row for each in party.challenges for row in _challenge_rows(each, width)]
    for_foes += 1 + height_of(challenges) if challenges else 0
    found = [row for hero in heroes for row in _vitals(hero, width, in_a_fight, roomy=True)]
    if height_of(found) + for_foes >= height:  # the last line may say that there is more
        found = [row for hero in heroes for row in _vitals(hero, width, in_a_fight, roomy=False)]
    if not heroes:
        found = [advice("`/hero Kira 3 2 2 1 1` adds a hero.", width)]
    details = []
    for hero in heroes:
        own = _details(hero, width, in_a_fight)
        if own and len(heroes) > 1:
            details.append(Row([line((hero.figure.name, "heading"))]))
        details += own
    if challenges:
        for_foes -= 1 + height_of(challenges)
        found += [rule, *challenges]
    if in_a_fight:
        # Tactics leave room for the first lines of the details, which are the stats.
        spare = height - height_of(found) - for_foes - min(height_of(details) + 1, 4)
        share = spare // len(party.foes)
        found += [rule, *(_foe(foe, width, share) for foe in party.foes)]
    return [*found, rule, *details] if details else found


@GAME_SCREENS.add
class IronswornScreen(GameScreen):
    TABLES = frozenset({"track", "book"})

    def party(self, db: Db) -> OwnParty | None:
        if not views.has_ironsworn_sheets(db):
            return None
        party = views.iron_party(db)
        rows, vitals = partial(_combat_rows, party), partial(_brief_vitals, party)
        clocks = [each.clock.name for each in party.challenges if each.clock]
        return OwnParty(bool(party.foes), rows, vitals, clocks)

    def placements(self, db: Db, usual: Placements) -> Placements:
        """Ironsworn has no steps in a scene, so vows take that room, and a chart stands by them."""
        if not makes_moves(db):
            return usual
        changed = {"scene": replace(usual["scene"], is_left_out=True)}
        if chart_here(db):
            changed["map"] = replace(usual["map"], slot=Slot.LEFT, fills=False)
        return {**usual, **changed}

    def sheet_entries(self, db: Db, hero_name: str, usual: list[Entry]) -> list[Entry]:
        """The open sheet's `usual` rows, with momentum's reset, and Ironsworn's own rows."""
        if not views.has_ironsworn_sheets(db):
            return usual
        hero = next(each for each in views.iron_party(db).heroes if each.figure.name == hero_name)
        entries, gear = [], [entry for entry in usual if entry.kind == "gear"]
        for entry in usual:
            has_no_hp = entry.kind == "health" and hero.figure.hp is None
            if has_no_hp or entry in gear or (entry.kind, entry.key) == ("stat", "xp"):
                continue
            entries.append(entry)
            if (entry.kind, entry.key) == ("stat", "momentum"):
                label, value = line((" resets to", "quiet")), line((str(hero.reset), "ink"))
                entries.append(Entry("drawn", entry.heading, "reset", label, value))
        return [*entries, *own_entries(hero), *gear]

    def first_roll(self, db: Db) -> tuple[str, str]:
        return ("/make face danger", "makes a move") if makes_moves(db) else super().first_roll(db)

    def roll_advice(self, db: Db) -> str:
        return "`/make` makes a move." if makes_moves(db) else super().roll_advice(db)
