"""Delve's sites: starting one, returning to one, and rolling what the heroes find there."""

import json
import re
from dataclasses import dataclass
from typing import Annotated

from soloterm.engine.arguments import Args, Choice, NewName, Option
from soloterm.engine.game_rules import game_rules
from soloterm.engine.play import Play
from soloterm.engine.registry import action, rereading
from soloterm.engine.reply import Offer, Reply
from soloterm.features.ironsworn.commands import plays_ironsworn, track_lookup
from soloterm.features.ironsworn.commands.move_reading import offer_by_key
from soloterm.features.ironsworn.models import tracks
from soloterm.features.ironsworn.models.books import in_use
from soloterm.features.ironsworn.models.tracks import RankedTrack
from soloterm.features.ironsworn.rules import book_tables
from soloterm.features.ironsworn.rules.book_text import last_part, without_markup
from soloterm.features.ironsworn.rules.move_lines import words_in
from soloterm.features.ironsworn.rules.progress import RANKS, drawn, rank_named
from soloterm.features.ironsworn.rules.schema import Site, SiteCard
from soloterm.rules.answer import Answer
from soloterm.rules.errors import Refusal
from soloterm.rules.names import choose, name_key, quoted
from soloterm.rules.records import TableRecord
from soloterm.rules.tables.model import Table
from soloterm.rules.text import shorten
from soloterm.store.models import lists
from soloterm.store.models.lists import Element
from soloterm.store.models.notes import add_note
from soloterm.store.models.state import State

ROLLS = {
    each: Offer(f"/site {each}", f"roll a {each}") for each in ("feature", "danger", "denizen")
}


@dataclass(frozen=True)
class Entered:
    track: str
    """The uid of the track of the site that was last started or named."""


ENTERED = State("site", Entered, passing=True)


def no_cards(play: Play) -> str | None:
    if not plays_ironsworn(play):
        return "Sites belong to Ironsworn: Delve. /set rules ironsworn plays by it."
    books = in_use(play.db)
    if books.themes and books.domains:
        return None
    return "Sites need themes and domains. /import Delve's Datasworn file."


def open_sites(play: Play) -> list[RankedTrack]:
    return [track for track in tracks.open_tracks(play.db) if track.kind == "delve"]


def current_site(play: Play) -> RankedTrack | None:
    sites, entered = open_sites(play), ENTERED.get(play.db)
    named = [track for track in sites if entered and track.uid == entered.track]
    return (named or sites)[-1] if sites else None


def cards_of(play: Play, track: RankedTrack) -> book_tables.Cards:
    books, about = in_use(play.db), json.loads(track.about)
    theme, domain = books.themes.get(about.get("theme")), books.domains.get(about.get("domain"))
    if theme is None or domain is None:
        line = f"/site {quoted(track.name)} theme:THEME domain:DOMAIN"
        raise Refusal(f"{track.name} needs a theme and a domain from your books: {line}")
    return book_tables.Cards(theme, domain)


def roll_title(track: RankedTrack, what: str) -> str:
    return f"{track.name} › {what.title()}"


def _record(play: Play, title: str, answer: Answer, own_dice: int | None = None) -> Reply:
    return play.consult("table", title, "1d100", answer, own_dice, TableRecord("1d100"))


def roll_on_cards(play: Play, track: RankedTrack, what: str) -> Reply:
    cards = cards_of(play, track)
    if what == "feature":
        found = book_tables.roll_feature(cards, play.tables, play.dice)
    else:
        found = book_tables.roll_danger(cards, in_use(play.db), play.tables, play.dice)
    answer = Answer(found.text, (), found.total, found.note)
    reply = _record(play, roll_title(track, what), answer, found.own_dice)
    # A book says only in its words that a row calls for a denizen, or for another card.
    words = found.text.lower()
    reply.offers = offers = [ROLLS["denizen"]] if "denizen" in words else []
    for kind in ("theme", "domain"):
        if f"new {kind}" in words:
            offers.append(Offer(f"/site {quoted(track.name)} {kind}:", f"choose the new {kind}"))
    if "unusual or unexpected" in words and game_rules(play).open_tables("focus"):
        offers.append(Offer("/open What is it? using:focus", "roll what it is"))
    return reply


def roll_denizen(play: Play, track: RankedTrack) -> Reply:
    books = in_use(play.db)
    own = books.sites.get(json.loads(track.about).get("site"))
    source = own if own and own.denizens else book_tables.most_alike(cards_of(play, track), books)
    if source is None:
        raise Refusal("No site in your books lists denizens. Choose one: /foe NAME")
    total = play.dice.roll(100, "the denizen")
    row = next((row for row in source.denizens if row.holds(total)), None)
    npc = book_tables.npc_of(row, books) if row else None
    name = (row.name if row else "") or (npc.name if npc else "")
    if row and row.npc and not name:  # it is in a book that the campaign lacks
        name = last_part(row.npc).replace("_", " ").capitalize()
    notes = [
        npc.name if npc and npc.name != name else "",
        row.frequency.replace("_", " ") if row else "",
        RANKS[npc.rank - 1] if npc else "",
        "" if source is own else f"borrowed from {source.name}",
    ]
    note = " · ".join(filter(None, notes))
    answer = Answer(name or "A denizen of your choice", (), total, note)
    reply = _record(play, roll_title(track, "denizen"), answer)
    foe = npc.name if npc else name
    reply.offers = [
        Offer(f"/foe {quoted(foe)}", f"fight: {foe}") if foe else Offer("/foe ", "choose it")
    ]
    return reply


def danger_in_place_of(play: Play, table: Table) -> Reply | None:
    """In a site, a roll on Reveal a Danger's table reads the site's cards, as the table says to."""
    if last_part(table.id) != "reveal_a_danger" or no_cards(play):
        return None
    track = current_site(play)
    has_cards = track is not None and "theme" in json.loads(track.about)
    return roll_on_cards(play, track, "danger") if track and has_cards else None


def _names(play: Play, _: str) -> list[str]:
    own = [track.name for track in open_sites(play)]
    in_the_book = [site.name for site in in_use(play.db).sites.values()]
    return list(dict.fromkeys([*(ROLLS if own else ()), "new", *own, *in_the_book]))


def _themes(play: Play, _: str) -> list[str]:
    return [card.name for card in in_use(play.db).themes.values()]


def _domains(play: Play, _: str) -> list[str]:
    return [card.name for card in in_use(play.db).domains.values()]


class SiteArgs(Args):
    name: Annotated[str, NewName("NAME|new|feature|danger|denizen", _names)] = ""
    theme: Annotated[str, Option("THEME", _themes)] = ""
    domain: Annotated[str, Option("DOMAIN", _domains)] = ""
    rank: Annotated[str, Choice("RANK", lambda *_: RANKS)] = ""

    @property
    def has_options(self) -> bool:
        return bool(self.theme or self.domain or self.rank)


def _chosen(play: Play, args: SiteArgs) -> dict[str, SiteCard]:
    """The cards that the line names, by `theme` and `domain`."""
    books = in_use(play.db)
    typed = {"theme": (args.theme, books.themes), "domain": (args.domain, books.domains)}
    return {
        kind: choose(name, cards.values(), lambda card: card.name, kind)
        for kind, (name, cards) in typed.items()
        if name
    }


def _in_the_name(play: Play, name: str) -> dict[str, SiteCard]:
    """The cards that a new site's own name says, such as the domain of `Old Barrow`."""
    books, words = in_use(play.db), f" {' '.join(words_in(name))} "
    return {
        kind: card
        for kind, deck in (("theme", books.themes), ("domain", books.domains))
        for card in sorted(deck.values(), key=lambda card: words.rfind(card.name.lower()))
        if f" {card.name.lower()} " in words
    }


@rereading("site")
def _with_its_cards(play: Play, words: str) -> str | None:
    """`/site Old Hill haunted barrow epic` ends in a theme, a domain and a rank."""
    cards = _in_the_name(play, words[:200]) if plays_ironsworn(play) else {}
    if len(cards) < 2 or "theme:" in words or "domain:" in words:
        return None
    theme, domain = (cards[kind].name.lower() for kind in ("theme", "domain"))
    pattern = (
        rf"(.+?),? {re.escape(theme)} {re.escape(domain)},?(?: (?:rank:)?({'|'.join(RANKS)}))?"
    )
    found = re.fullmatch(pattern, words.strip())
    if found is None or found[1].lower() in ("a", "the"):
        return None
    rank = f" rank:{found[2]}" if found[2] else ""
    return f"/site {found[1]} theme:{quoted(theme)} domain:{quoted(domain)}{rank}"


def _is_called(typed: str, name: str) -> bool:
    """Whether the names match. Apostrophes are ignored, since keyboards and books differ."""
    return re.sub("['’]", "", name_key(typed)) == re.sub("['’]", "", name_key(name))


def _open_site_meant(play: Play, args: SiteArgs) -> RankedTrack | None:
    if not args.name:
        return None if args.has_options else current_site(play)
    return next((track for track in open_sites(play) if _is_called(args.name, track.name)), None)


def _book_site_meant(play: Play, args: SiteArgs) -> Site | None:
    sites = in_use(play.db).sites.values()
    whole = next((site for site in sites if _is_called(args.name, site.name)), None)
    if whole or args.has_options or args.name.lower() in ("", "new"):
        return whole
    starting = [site for site in sites if name_key(site.name).startswith(name_key(args.name))]
    return choose(args.name, starting, lambda site: site.name, "site") if starting else None


def _roll_meant(play: Play, args: SiteArgs) -> tuple[str, RankedTrack] | None:
    """Which of a site's tables the line rolls, and that site."""
    fitting = [each for each in ROLLS if args.name and each.startswith(args.name.lower())]
    if not fitting:
        return None
    what = choose(args.name, fitting, str, "roll")
    track = current_site(play)
    if track is None:
        raise Refusal("No site is open. /site starts one.")
    if args.has_options:
        raise Refusal(f"/site {what} takes no options. It rolls for {track.name}.")
    return what, track


def _preview(play: Play, args: SiteArgs) -> str:
    if roll := _roll_meant(play, args):
        return f"Roll a {roll[0]} of {roll[1].name} · d100"
    chosen = _in_the_name(play, args.name) | _chosen(play, args)
    if track := _open_site_meant(play, args):
        return f"{'Change' if args.has_options else 'Show'} the site {track.name}"
    if known := _book_site_meant(play, args):
        return f"Start {known.name}, from the book · {_rank(args, known)}"
    name = "with a rolled name" if args.name.lower() in ("", "new") else f"“{shorten(args.name)}”"
    cards = (chosen[k].name if k in chosen else f"a rolled {k}" for k in ("theme", "domain"))
    return f"Start your own site {name} · {', '.join(cards)} · {_rank(args, None)}"


def _rank(args: SiteArgs, known: Site | None) -> str:
    if args.rank:
        return rank_named(args.rank)
    return RANKS[known.rank - 1] if known else "dangerous"


@action("site", example="/site", rolls=True, unavailable=no_cards, preview=_preview)
def site(play: Play, args: SiteArgs) -> Reply:
    """Start a Delve site, or roll a feature, a danger or a denizen of the one you are in.

    NAME is one of the book's sites, or your own. What you leave out is rolled: the theme, the
    domain, then the name. The rank is dangerous unless given. The name of an open site returns to
    it, and options then change it.
    """
    if roll := _roll_meant(play, args):
        what, track = roll
        return roll_denizen(play, track) if what == "denizen" else roll_on_cards(play, track, what)
    opened = _open_site_meant(play, args)
    return _return_to(play, opened, args) if opened else _start(play, args)


def _start(play: Play, args: SiteArgs) -> Reply:
    books, known, chosen = in_use(play.db), _book_site_meant(play, args), _chosen(play, args)
    chosen = chosen if known else _in_the_name(play, args.name) | chosen
    for kind, deck in (("theme", books.themes), ("domain", books.domains)):
        given = chosen.get(kind) or (deck.get(getattr(known, kind)) if known else None)
        chosen[kind] = given or book_tables.roll_card(
            kind, list(deck.values()), books, play.tables, play.dice
        )
    cards = book_tables.Cards(**chosen)
    name = known.name if known else args.name
    if name.lower() in ("", "new"):
        name = book_tables.roll_name(cards, books, play.tables, play.dice)
    about = {"theme": cards.theme.id, "domain": cards.domain.id, "site": known.id if known else ""}
    track = track_lookup.start(play, name, _rank(args, known), "delve", about)
    ENTERED.set(play.db, Entered(track.uid))
    summary = f"{cards.name} · {track.rank}"
    described = without_markup(
        known.description if known else f"{cards.theme.summary} {cards.domain.summary}"
    )
    is_new = lists.named(play.db, Element, track.name) is None
    place = play.bring_in(Element, track.name)
    if is_new:
        place.kind = "place"
        add_note(play.db, place, f"{cards.name}. {described}".strip())
    opening = described.strip().partition("\n")[0]  # the place's note has all of it
    answer = Answer(f"{track.name} · {summary}", note=opening)
    reply = play.consult("site", "Site", "", answer)
    reply.offers = [*offer_by_key(play, "delve_the_depths"), ROLLS["feature"]]
    return reply


def _return_to(play: Play, track: RankedTrack, args: SiteArgs) -> Reply:
    changed = {kind: card.id for kind, card in _chosen(play, args).items()}
    track.about = json.dumps(json.loads(track.about) | changed)
    track.rank = rank_named(args.rank or track.rank)
    ENTERED.set(play.db, Entered(track.uid))
    said = f"{track.name} · {cards_of(play, track).name} · {track.rank} {drawn(track.ticks)}"
    return Reply(said, offers=[*offer_by_key(play, "delve_the_depths"), *ROLLS.values()])
