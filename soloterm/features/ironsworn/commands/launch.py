"""The steps by which each official book starts a campaign, beyond the truths, a hero and a vow."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Annotated

from soloterm.engine import parser
from soloterm.engine.arguments import Args, Option, Text, Word, unquoted
from soloterm.engine.play import Play
from soloterm.engine.registry import Call
from soloterm.engine.reply import Item, Listing, Offer, Reply, shown
from soloterm.engine.voyages import chart_here
from soloterm.features.ironsworn.commands import track_lookup
from soloterm.features.ironsworn.commands.assets import assets_by_name, card_text
from soloterm.features.ironsworn.commands.generators import worlds
from soloterm.features.ironsworn.commands.ranked_tracks import ask_rank
from soloterm.features.ironsworn.commands.truths import quest_starters
from soloterm.features.ironsworn.models import tracks
from soloterm.features.ironsworn.models.books import in_use
from soloterm.features.ironsworn.rules.book_text import without_markup
from soloterm.features.ironsworn.rules.cards import Card, cards_of, starting_cards_left
from soloterm.features.ironsworn.rules.progress import RANKS, rank_named
from soloterm.features.ironsworn.rules.schema import Asset
from soloterm.features.ironsworn.rules.worlds import Launch
from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.errors import Refusal
from soloterm.rules.games.generator_schema import NAME
from soloterm.rules.games.generators import Values, head
from soloterm.rules.names import choose, either, name_key, quoted
from soloterm.rules.tables.model import Table
from soloterm.rules.tables.rolling import draw
from soloterm.rules.text import MAX_NAME, shorten, unmarked
from soloterm.store.models import lists
from soloterm.store.models.fields import fields_of, set_field
from soloterm.store.models.fights import Party
from soloterm.store.models.journal import GENERATED, Part
from soloterm.store.models.lists import Element
from soloterm.store.models.state import State
from soloterm.story.generators import making
from soloterm.story.generators.catalogue import generator_for, generators
from soloterm.story.generators.commands import name_and_values
from soloterm.story.party.commands import lookup

ROLL = "roll"
MOST_BONDS = 3
_LATEST = 8
_BEFORE_A_STEP = ("a", "my", "the", "background", "inciting", "local", "first", "starting")
_BACKGROUND_RANKS = ("extreme", "epic")


@dataclass(frozen=True)
class Launched:
    """What the launch has settled so far. All but `incident` are the uids of rows."""

    vow: str = ""
    ship: str = ""
    home: str = ""
    incident: str = ""


_LAUNCHED = State("launch", Launched, passing=True)


def so_far(play: Play) -> Launched:
    return _LAUNCHED.get(play.db) or Launched()


def plan(play: Play) -> Launch:
    return worlds(play.db).launch


def _step_names(play: Play, _: str) -> list[str]:
    return [step for step in plan(play).steps if step in STEPS]


class LaunchArgs(Args):
    step: Annotated[str, Word(choices=_step_names)] = ""
    words: Annotated[str, Text("roll|TEXT", limit=300)] = ""
    rank: Annotated[str, Option("RANK", lambda *_: RANKS)] = ""
    card: Annotated[str, Option("ASSET", lambda play, _: plan(play).vehicles)] = ""
    who: Annotated[str, Option("HERO", lookup.hero_names)] = ""

    @property
    def text(self) -> str:
        return unquoted(" ".join(self.words.split()))

    @property
    def rolls(self) -> bool:
        return self.text.lower() == ROLL

    def line(self, *words: str) -> str:
        who = self.who and f"who:{quoted(self.who)}"
        return " ".join(filter(None, ["/launch", self.step, who, *words]))


def _hero(play: Play, args: LaunchArgs) -> Sheet:
    if not Party.of(play.db).heroes:
        raise Refusal("That step needs a hero. Make one first: /hero Kira 3 2 2 1 1")
    return lookup.hero(lookup.party_of(play), args.who)


def _element(play: Play, uid: str) -> Element | None:
    found = lists.with_uid(play.db, uid) if uid else None
    return found if isinstance(found, Element) else None


def _table(play: Play, step: str) -> Table | None:
    table_id = plan(play).tables.get(step)
    return play.tables.get(table_id) if table_id else None


def _need_table(play: Play, step: str) -> Table:
    table = _table(play, step)
    if table is None:
        raise Refusal(f"Your book has no table for the {step}. Give it in your own words.")
    return table


def _rows_to_choose(table: Table | None, args: LaunchArgs) -> list[Item]:
    """A row that rolls the table, and then each of its results that needs no further roll."""
    if table is None:
        return []
    plain = [without_markup(row.text) for row in table.rows if "{" not in (row.template or "")]
    rolled = Item("Roll one", "", f"Let the dice choose, with {table.dice}.", args.line(ROLL))
    return [rolled, *(Item(words, "", words, args.line(words)) for words in plain)]


def _own_words(args: LaunchArgs) -> Item:
    return Item("Write your own", "", "Say it in a line.", args.line() + " ")


def _take(play: Play, hero: Sheet, card: str, **values: str) -> str:
    return parser.perform(play, Call("asset", {"card": card, "who": hero.name, **values})).text


def _paths(play: Play, note: str) -> list[Asset]:
    """The assets that a background's second column names."""
    known = {name_key(name): asset for name, asset in assets_by_name(in_use(play.db)).items()}
    named = (name_key(part.strip()) for part in re.split("[;,]", note))
    return [known[name] for name in named if name in known]


def _background(play: Play, args: LaunchArgs) -> Reply:
    hero, table = _hero(play, args), _need_table(play, "background")
    if not args.text:
        items = [Item("Roll one", "", "Roll a background, and take its paths.", args.line(ROLL))]
        for row in table.rows:
            cards = "\n\n".join(f"# {card_text(Card.new(path))}" for path in _paths(play, row.note))
            items.append(Item(row.text, row.note, cards, args.line(row.text)))
        own = Item("Choose any assets", "", "Browse every card, with no background.", "/asset")
        return shown(Listing("Backgrounds", [*items[:1], own, *items[1:]], "take", asks=True))
    if args.rolls:
        drawn = draw(play.tables, table.id, play.dice)
        name, note = drawn.text, drawn.note
    else:
        row = choose(args.text, table.rows, lambda each: each.text, "background")
        name, note = row.text, row.note
    books = in_use(play.db)
    held = [card.asset.id for card in cards_of(books, hero)]
    paths = [path.name for path in _paths(play, note) if path.id not in held]
    if len(paths) > (left := starting_cards_left(books, hero)):
        raise Refusal(
            f"{name} brings {' and '.join(paths)}, and {hero.name} has {left} free "
            f"{'asset' if left == 1 else 'assets'} left. Choose with /asset, or give one up there."
        )
    reply = _note_on_the_hero(play, hero, "background", name)
    return replace(reply, text="\n".join([reply.text, *(_take(play, hero, p) for p in paths)]))


def _note_on_the_hero(play: Play, hero: Sheet, key: str, value: str) -> Reply:
    set_field(play.db, play.bring_in(Element, hero.name).id, key, unmarked(value))
    return play.record(Part.ORACLE, f"{hero.name}'s {key}", kind=GENERATED, answer=value)


def has_a_backstory(play: Play, hero: Sheet) -> bool:
    element = making.element_called(play, hero.name)
    return element is not None and "backstory" in fields_of(play.db, element.id)


def _backstory(play: Play, args: LaunchArgs) -> Reply:
    hero = _hero(play, args)
    if not args.text:
        rows = _rows_to_choose(_table(play, "backstory"), args)
        items = [*rows[:1], _own_words(args), *rows[1:]]
        return shown(Listing(f"{hero.name}'s backstory", items, "take", asks=True))
    words = _rolled(play, "backstory") if args.rolls else args.text
    return _note_on_the_hero(play, hero, "backstory", words)


def _rolled(play: Play, step: str) -> str:
    return making.roll_table(play, _need_table(play, step).id)


def background_vow(play: Play) -> str:
    """The uid of its track. Before the incident, any extreme or epic vow is taken for it."""
    launched = so_far(play)
    if launched.vow or launched.incident or "vow" not in plan(play).steps:
        return launched.vow
    high = (t for t in tracks.ranked(play.db) if t.kind == "vow" and t.rank in _BACKGROUND_RANKS)
    return next((track.uid for track in high), "")


def has_a_first_vow(play: Play) -> bool:
    background = background_vow(play)
    return any(t.kind == "vow" and t.uid != background for t in tracks.ranked(play.db))


def _background_vow(play: Play, args: LaunchArgs) -> Reply:
    if not args.text or args.rolls:
        raise Refusal("Give the words of your background vow, as in /launch vow Avenge my crew")
    rank = rank_named(args.rank or "epic")
    if rank not in _BACKGROUND_RANKS:
        raise Refusal("A background vow is extreme or epic. /vow swears one of any rank.")
    reply = parser.perform(play, Call("vow", {"text": args.text, "rank": rank}))
    if track := track_lookup.exactly(play, args.text):
        _LAUNCHED.set(play.db, replace(so_far(play), vow=track.uid))
    said = f"{reply.text}\nYou swore it long ago, so it needs no move."
    return replace(reply, text=said, offers=())


def ship(play: Play) -> Element | None:
    return _element(play, so_far(play).ship)


def _own_ship(play: Play, args: LaunchArgs) -> Reply:
    """Take the vehicle's card, and keep the ship with its name and its past."""
    hero, books, launch = _hero(play, args), in_use(play.db), plan(play)
    if known := ship(play):
        raise Refusal(f"You have a ship. To roll a part of it again: /generate {known.name}")
    on_offer = {name: a for name, a in assets_by_name(books).items() if name in launch.vehicles}
    held = [card for card in cards_of(books, hero) if card.name in on_offer]
    if args.card:
        vehicle = choose(args.card, list(on_offer), str, "vehicle")
    elif held or len(on_offer) < 2:
        vehicle = held[0].name if held else next(iter(on_offer), "")
    else:
        items = [
            Item(
                n,
                a.category,
                f"# {card_text(Card.new(a))}",
                args.line(f"card:{quoted(n)}", args.words),
            )
            for n, a in on_offer.items()
        ]
        return shown(Listing("Which ship?", items, "take", asks=True))
    name = ("" if args.rolls else unmarked(args.text)) or (held[0].given_name if held else "")
    _refuse_if_taken(play, name)
    made = making.generate(play, args.step, name, wanted=[NAME, *launch.of_the_ship])
    _LAUNCHED.set(play.db, replace(so_far(play), ship=made.element.uid))
    reply = making.tell(play, made)
    taken = _take(play, hero, vehicle, name=made.name) if vehicle else ""
    return replace(reply, text=f"{reply.text}\n{taken}".strip())


def _refuse_if_taken(play: Play, name: str) -> None:
    element = making.element_called(play, name) if name else None
    if len(name) > MAX_NAME:
        raise Refusal(f"A name has at most {MAX_NAME} characters.")
    if element and (element.hero or element.kind != "npc" or fields_of(play.db, element.id)):
        raise Refusal(f"The name “{shorten(name)}” is taken. Choose another.")


def home(play: Play) -> Element | None:
    return _element(play, so_far(play).home)


def likely_home(play: Play) -> Element | None:
    """Where a map has the heroes, or else the last settlement that was generated."""
    chart = chart_here(play.db)
    here = making.element_called(play, chart.place) if chart and chart.place else None
    for element in filter(None, [here, *lists.newest(play.db, Element, _LATEST)]):
        had = fields_of(play.db, element.id) if element.kind == "place" else {}
        made_by = generator_for(play.db, element.kind, had) if had else None
        if made_by and made_by.title == "Settlement":
            return element
    return None


def _name_and_fields(play: Play, args: LaunchArgs, kind: str) -> tuple[str, Values]:
    """The words as /generate reads them, where `orbital` or `elf` is a field and no name."""
    if args.rolls or making.element_called(play, unmarked(args.text)):
        return "" if args.rolls else unmarked(args.text), {}
    name, count, given = name_and_values(generators(play.db)[kind], args.text.split())
    if count is not None:
        raise Refusal(f"This step makes one {kind}. /generate {count} {kind}s makes several.")
    return name, given


def _settlement(play: Play, args: LaunchArgs) -> Reply:
    """Look closer at the settlement where the story starts, which is rolled if there is none."""
    name, given = _name_and_fields(play, args, "settlement")
    element = making.element_called(play, name) if name else None
    element = element if args.text else home(play) or likely_home(play)
    if element and element.kind != "place":
        _refuse_if_taken(play, element.name)
    generator = generators(play.db)["settlement"]
    at_once = [key for key, recipe in generator.fields.items() if not recipe.later]
    wanted = [*at_once, *plan(play).of_the_settlement]
    made = making.generate(play, "settlement", element.name if element else name, given, wanted)
    _LAUNCHED.set(play.db, replace(so_far(play), home=made.element.uid))
    return making.tell(play, made)


def _someone_local(play: Play, args: LaunchArgs) -> making.Made:
    name, given = _name_and_fields(play, args, "character")
    element = making.element_called(play, name) if name else None
    if element and (element.hero or element.kind != "npc"):
        what = "a hero" if element.hero else f"of the kind {element.kind}"
        raise Refusal(f"{shorten(element.name)} is {what}. Name a person, or leave the name out.")
    fields = generators(play.db)["character"].fields
    wanted = [key for key in fields if key == "goal" or not fields[key].later]
    made = making.generate(play, "character", name, given, wanted)
    if (place := home(play)) and "home" not in fields_of(play.db, made.element.id):
        set_field(play.db, made.element.id, "home", place.name)
    return made


def _connection(play: Play, args: LaunchArgs) -> Reply:
    """The first connection needs no move, as if Make a Connection were a strong hit."""
    name, _, last = args.words.rpartition(" ")
    if last.lower() in RANKS and not args.rank:
        args = args.model_copy(update={"words": name, "rank": last.lower()})
    if not args.rank:
        asking = ask_rank(args.line(args.words)).show
        assert isinstance(asking, Listing)
        return shown(replace(asking, title="The rank of your connection"))
    made = _someone_local(play, args)
    reply = making.tell(play, made)
    track = track_lookup.start(play, made.name, args.rank, "connection")
    return replace(reply, text=f"{reply.text}\n{track.name} is a {track.described}.")


def bonds_marked(play: Play, hero: Sheet) -> int:
    key = track_lookup.keys_by_word(play).get("bonds", "")
    row = tracks.special(play.db, Party.of(play.db).stored_heroes.row_of(hero).id, key)
    return row.ticks if row else 0


def _bond(play: Play, args: LaunchArgs) -> Reply:
    """One of Classic's background bonds, with a community or a person, marks a tick."""
    hero = _hero(play, args)
    if (marked := bonds_marked(play, hero)) >= MOST_BONDS:
        raise Refusal(f"{hero.name} has all three background bonds. Forge a Bond makes more.")
    element = making.element_called(play, unmarked(args.text)) if args.text else None
    said = []
    if element is None or element.hero:
        made = _someone_local(play, args)
        element, said = made.element, [making.tell(play, made).text]
    bonded = list(filter(None, fields_of(play.db, element.id).get("bond", "").split(", ")))
    if hero.name in bonded:
        raise Refusal(f"{hero.name} already shares a bond with {shorten(element.name)}.")
    set_field(play.db, element.id, "bond", ", ".join([*bonded, hero.name]))
    reply = play.record(Part.FIXED, f"{hero.name} shares a bond with {element.name}.")
    parser.perform(play, parser.read(play, f"/mark bonds ticks:1 who:{quoted(hero.name)}"))
    if left := MOST_BONDS - marked - 1:
        reply.offers = [Offer(args.line(), f"a bond with someone new ({left} left)")]
    return replace(reply, text="\n".join([*said, reply.text]))


def _incident(play: Play, args: LaunchArgs) -> Reply:
    """The problem that starts the story. Its words are offered as the first vow."""
    if not args.text:
        return shown(Listing("The inciting incident", _incidents(play, args), "take", asks=True))
    words = _rolled(play, "incident") if args.rolls else args.text
    settled = replace(so_far(play), incident=unmarked(words), vow=background_vow(play))
    _LAUNCHED.set(play.db, settled)
    return play.record(Part.FIXED, f"Inciting incident: {words}")


def _incidents(play: Play, args: LaunchArgs) -> list[Item]:
    rows, place, troubles = _rows_to_choose(_table(play, "incident"), args), home(play), []
    if place and (trouble := fields_of(play.db, place.id).get("trouble")):
        detail = f"Make the trouble of {place.name} your own: {trouble}."
        line = args.line(f"Help {place.name} with its trouble ({head(trouble).lower()})")
        troubles = [Item(f"{place.name}: {trouble}", "", detail, line)]
    starters = [replace(item, then=args.line() + " ") for item in quest_starters(play)]
    return [*rows[:1], *troubles, _own_words(args), *rows[1:], *starters]


@dataclass(frozen=True)
class Doing:
    """A step that /launch plays. `takes` names the options that mean something to it."""

    run: Callable[[Play, LaunchArgs], Reply]
    preview: str
    takes: Sequence[str] = ()


_SHIP = Doing(_own_ship, "Board your ship, and roll its past · or add its name", ("card", "who"))
STEPS = {
    "background": Doing(_background, "Take a background and its two paths", ("who",)),
    "backstory": Doing(_backstory, "Give your hero a backstory", ("who",)),
    "vow": Doing(
        _background_vow,
        "Your background vow · say what you swore, such as Avenge my crew",
        ("rank",),
    ),
    "starship": _SHIP,
    "ship": _SHIP,
    "settlement": Doing(_settlement, "Look closer at the settlement where you start"),
    "connection": Doing(_connection, "Roll a local connection · or add a name", ("rank",)),
    "bond": Doing(_bond, "Mark a background bond · add a name, or one is rolled", ("who",)),
    "incident": Doing(_incident, "Settle the problem that starts the story"),
}


def asked_for(play: Play, args: LaunchArgs) -> tuple[Doing, LaunchArgs]:
    """The step that a line names, and the line's arguments with that step spelt in full."""
    names, (second, _, rest) = _step_names(play, ""), args.words.partition(" ")
    if args.step.lower() in _BEFORE_A_STEP and second.lower() in names:
        args = args.model_copy(update={"step": second, "words": rest})
    typed = args.step.lower()
    fitting = [n for n in names if n == typed] or [n for n in names if typed in n or n in typed]
    if len(fitting) != 1:
        choice = f"Choose {either(fitting or names)}" if names else "/launch alone lists the steps"
        raise Refusal(f"“{shorten(args.step)}” is not one step of the launch. {choice}.")
    doing = STEPS[fitting[0]]
    if unused := args.model_fields_set - {"step", "words", *doing.takes}:
        raise Refusal(f"/launch {fitting[0]} takes no {min(unused)}:.")
    return doing, args.model_copy(update={"step": fitting[0]})
