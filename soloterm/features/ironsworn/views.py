"""Ironsworn's tracks, cards, heroes and foes, as plain data for the screen and the exports."""

import json
from dataclasses import dataclass

from soloterm.features.ironsworn.models import books, tracks
from soloterm.features.ironsworn.models.tracks import RankedTrack, belonging_to
from soloterm.features.ironsworn.rules import assets, book, progress
from soloterm.features.ironsworn.rules.book import with_rules
from soloterm.features.ironsworn.rules.book_text import without_markup
from soloterm.features.ironsworn.rules.cards import Card, CardField, cards_of
from soloterm.features.ironsworn.rules.hero import IronswornSheet
from soloterm.features.ironsworn.rules.progress import special_score
from soloterm.features.ironsworn.rules.schema import Ability
from soloterm.rules.characters.layout import SheetLayout
from soloterm.rules.names import quoted
from soloterm.store import named_rows
from soloterm.store.campaign import Db
from soloterm.store.models import settings
from soloterm.store.models.fights import Party
from soloterm.store.models.heroes import Hero
from soloterm.store.models.lists import Listed
from soloterm.story.lists.views.dossier import DETAILS, Detail, Section
from soloterm.story.lists.views.lists import TRACK_VIEWS, ListedTrack, TrackViews
from soloterm.story.party.views import party
from soloterm.story.party.views.party import PARTY_VIEWS, CounterView, Figure, PartyView, heroes


@dataclass(frozen=True, slots=True)
class TrackView:
    """A special track has a `hero` and no rank. Its `name` is one word, and `kind` its key."""

    name: str
    kind: str = ""
    rank: str = ""
    ticks: int = 0
    status: str = "open"
    hero: str = ""
    cleared: int = 0
    uid: str = ""

    @property
    def drawn(self) -> str:
        return progress.drawn(self.ticks)

    @property
    def score(self) -> int:
        """What a progress roll sets against the challenge dice."""
        return special_score(self.ticks, self.cleared)

    @property
    def described(self) -> str:
        """`dangerous vow`. For a special track, only whether it has been filled."""
        if self.rank:
            return f"{self.rank} {self.kind}".strip().replace("-", " ")
        return f"filled ×{self.cleared}" if self.cleared else ""

    @property
    def standing(self) -> str:
        """`■■=□□□□□□□ 2 boxes 2 ticks · formidable vow`."""
        filled = f"{self.drawn} {progress.in_words(self.ticks)}"
        return " · ".join(filter(None, [filled, self.described, self.ended_as]))

    @property
    def ended_as(self) -> str:
        """`closed`, or `bond forged` for a connection. An open track has nothing here."""
        if self.status == "open":
            return ""
        return "closed, bond forged" if self.kind == "connection" else self.status


def view_of(track: RankedTrack, status: str = "") -> TrackView:
    status = status or track.status
    return TrackView(track.name, track.kind, track.rank, track.ticks, status, uid=track.uid)


def all_tracks(db: Db) -> list[TrackView]:
    """Every ranked track, oldest first. A vow whose thread is put away counts as closed."""
    under_way = {track.id for track in tracks.open_tracks(db)}
    return [view_of(t, "open" if t.id in under_way else "closed") for t in tracks.ranked(db)]


def legacies(db: Db, hero_name: str) -> list[TrackView]:
    """A hero's special tracks: all those of the books in use, and any other that is marked."""
    hero = named_rows.named(db, Hero, hero_name)
    if hero is None:
        return []
    found = []
    for key, word in tracks.special_in_use(db, hero.id).items():
        row = tracks.special(db, hero.id, key)
        ticks, cleared = (row.ticks, row.cleared) if row else (0, 0)
        found.append(TrackView(word, key, ticks=ticks, hero=hero.name, cleared=cleared))
    return found


def progress_move(db: Db, track: TrackView) -> str:
    """The name of a track's progress move. Empty if the books have none for its kind."""
    if settings.setting(db, "rules") != "ironsworn":
        return ""
    in_use, kind = books.in_use(db), progress.usual_kind(track.kind)
    for move in in_use.moves.values():
        if move.tracks and progress.usual_kind(move.tracks.category) == kind:
            return move.name
    return "" if in_use else "Progress"


def progress_line(db: Db, track: TrackView) -> str:
    """The line that makes that move, if there is one."""
    move = progress_move(db, track)
    return f"/make {move.lower()} {quoted(track.name)}" if move else ""


@TRACK_VIEWS.add
class _InTheLists(TrackViews):
    def under_way(self, db: Db) -> list[ListedTrack]:
        """A fight's tracks are left to the Combat pane, which shows a scene challenge too."""
        minor = ("connection", progress.SCENE_CHALLENGE)
        return [
            ListedTrack(
                t.name,
                t.kind,
                t.rank,
                progress.drawn(t.ticks),
                t.thread,
                progress.usual_kind(t.kind) in minor,
            )
            for t in tracks.open_tracks(db)
            if t.thread or progress.usual_kind(t.kind) != tracks.COMBAT
        ]

    def ending_line(self, db: Db, track: ListedTrack) -> str:
        return progress_line(db, TrackView(track.name, track.kind))


def has_ironsworn_sheets(db: Db) -> bool:
    """Whether heroes are shown with momentum, cards and legacies, and foes as tracks."""
    return party.makes_moves(db) or not party.fights_have_turns(db)


@dataclass(frozen=True, slots=True)
class CardView:
    name: str
    given_name: str
    title: str
    category: str
    abilities: tuple[str, ...]
    """The plain text of those that are enabled."""
    dots: str
    """`●○○`: which abilities are enabled."""
    options: tuple[tuple[str, str], ...]
    """The label and the words of everything that is filled in or chosen, except the given name."""
    meters: tuple[CardField, ...]
    ticked: tuple[str, ...]
    disabled: bool

    @property
    def brief(self) -> str:
        """`Otter (Pip) ●○○ · health 2/3 · out of action`."""
        head = f"{self.title} {self.dots}".strip()
        return " · ".join([head, *map(str, self.meters), *self.ticked])


def ability_text(ability: Ability) -> str:
    return ": ".join(filter(None, [ability.name, without_markup(ability.text)]))


def card_view(card: Card) -> CardView:
    fields = card.fields.values()
    words = [f for f in fields if f.value and not (f.is_a_number or f.is_a_box or f.key == "name")]
    options = [(field.label, field.spelt) for field in words]
    if card.rarity:
        options.append(("rarity", card.rarity))
    places = range(len(card.asset.abilities))
    return CardView(
        card.name,
        card.given_name,
        card.title,
        card.asset.category,
        tuple(map(ability_text, card.enabled)),
        "".join("●" if place in card.held.abilities else "○" for place in places),
        tuple(options),
        tuple(field for field in fields if field.is_a_number),
        tuple(field.label for field in fields if field.is_a_box and field.value),
        card.is_disabled,
    )


def cards(db: Db, hero_name: str) -> list[CardView]:
    """The cards of the hero with exactly this name."""
    sheet = next((each for each in Party.of(db).heroes if each.name == hero_name), None)
    if sheet is None or not sheet.state[IronswornSheet].assets:
        return []
    return [card_view(card) for card in cards_of(books.in_use(db), sheet)]


@PARTY_VIEWS.add
class IronswornView(PartyView):
    def layout(self, layout: SheetLayout) -> SheetLayout:
        if not (layout.rules and (in_use := books.in_use(self.db))):
            return layout
        return with_rules(layout, in_use.rules)

    def sheet_lines(self, hero_name: str) -> list[str]:
        return [card.brief for card in cards(self.db, hero_name)]

    def sample_move(self) -> str:
        return "/make face danger edge" if settings.setting(self.db, "rules") == "ironsworn" else ""


@dataclass(frozen=True, slots=True)
class IronHero:
    """`position` is in the book's words, and `reset` is where momentum goes after a burn."""

    figure: Figure
    position: str
    in_control: bool
    reset: int
    legacies: list[TrackView]
    cards: list[CardView]


@dataclass(frozen=True, slots=True)
class FoeView:
    """A combat track. `npc` is its name in the book, if it came from there."""

    track: TrackView
    npc: str
    tactics: tuple[str, ...]
    ending: str
    """The line that makes the progress move against it."""


@dataclass(frozen=True, slots=True)
class ChallengeView:
    """A scene challenge, with its clock unless the player has dropped that."""

    track: TrackView
    clock: CounterView | None
    ending: str


@dataclass(frozen=True, slots=True)
class IronParty:
    """There is a fight while there are `foes`."""

    heroes: list[IronHero]
    foes: list[FoeView]
    challenges: list[ChallengeView]


def ending_line(db: Db, track: TrackView) -> str:
    """The line that ends the fight. If the book has no move for that, the usual name is used."""
    usual = books.in_use(db).ending_move.lower()
    return progress_line(db, track) or f"/make {usual} {quoted(track.name)}"


def _foes(db: Db) -> list[FoeView]:
    rows = tracks.in_the_fight(db)
    npcs = {npc.id: npc for npc in book.foes(books.in_use(db))} if rows else {}
    found = []
    for row in rows:
        npc = npcs.get(json.loads(row.about).get("npc"))
        tactics = tuple(map(without_markup, npc.tactics)) if npc else ()
        track = view_of(row)
        found.append(FoeView(track, npc.name if npc else "", tactics, ending_line(db, track)))
    return found


def _challenges(db: Db) -> list[ChallengeView]:
    found = []
    for row in tracks.open_tracks(db):
        if progress.usual_kind(row.kind) == progress.SCENE_CHALLENGE:
            clock, track = tracks.clock_of(db, row), view_of(row)
            seen = CounterView(clock.name, clock.value, clock.size) if clock else None
            found.append(ChallengeView(track, seen, progress_line(db, track)))
    return found


def iron_party(db: Db) -> IronParty:
    in_use, found = books.in_use(db), []
    for sheet, figure in zip(Party.of(db).heroes, heroes(db), strict=True):
        position = sheet.state[IronswornSheet].position
        words, in_control = in_use.position_words(position), position == "in control"
        reset = assets.momentum_reset(in_use, sheet, Party.of(db).heroes)
        special, held = legacies(db, sheet.name), cards(db, sheet.name)
        found.append(IronHero(figure, words, in_control, reset, special, held))
    return IronParty(found, _foes(db), _challenges(db))


@DETAILS.add
def _tracks_in_a_dossier(db: Db, item: Listed) -> list[Detail]:
    return [Detail(Section.TRACK, "", view_of(each).standing) for each in belonging_to(db, item)]
