"""How Ironsworn's books change questions, table rolls and encounters, and Ironsworn's help."""

from collections.abc import Iterator
from dataclasses import replace

from soloterm.engine.game_rules import GAME_RULES, GameRules
from soloterm.engine.help_pages import OWN_HELP
from soloterm.engine.play import Play
from soloterm.engine.ranks import Rank
from soloterm.engine.registry import instead_of, topic
from soloterm.engine.relevance import RELEVANCE, Hide, Lead
from soloterm.engine.reply import Offer, Reply
from soloterm.engine.table_catalogue import REPLACED
from soloterm.features.ironsworn.commands import plays_ironsworn
from soloterm.features.ironsworn.commands.importing import bring_in_ruleset
from soloterm.features.ironsworn.commands.move_reading import offer_by_key
from soloterm.features.ironsworn.commands.progress_fights import AnyWords, book_foe, by_tracks
from soloterm.features.ironsworn.commands.sites import danger_in_place_of
from soloterm.features.ironsworn.models import tracks
from soloterm.features.ironsworn.models.books import in_use
from soloterm.features.ironsworn.rules import book_tables
from soloterm.importers.tables.markup import datasworn_table, without_markdown
from soloterm.rules.answer import Answer
from soloterm.rules.names import either
from soloterm.rules.tables.model import Table
from soloterm.rules.tables.rolling import Drawn, draw, read
from soloterm.store.campaign import Db
from soloterm.story.oracles.commands.help import oracle_section, question_tables
from soloterm.story.oracles.commands.oracles import names_of
from soloterm.story.party.commands.clocks import CLOCK_ORACLES
from soloterm.story.party.views.party import fights_have_turns


def table_pair(play: Play, first: str, second: str) -> list[str]:
    """The ids of two tables of the book that are read together, if it has both."""
    if not plays_ironsworn(play):
        return []
    pair = book_tables.tables_of(in_use(play.db)).pair(first, second)
    return pair if all(map(play.tables.get, pair)) else []


def cursed_twin(play: Play, table: Table) -> book_tables.BookTable | None:
    """The table that the cursed die can lead to from this one, unless the die is off."""
    if not datasworn_table(table.id) or play.setting("cursed-die") == "off":
        return None
    twin = book_tables.tables_of(in_use(play.db)).cursed_twin(table.id)
    return twin if twin and play.tables.get(twin.id) else None


@REPLACED.add
def _replaced(db: Db) -> dict[str, str]:
    return book_tables.replaced_tables(in_use(db))


_ORACLES = ("ironsworn", "ironsworn-high")


def _noted(drawn: Drawn, outcome: str, note: str) -> Drawn:
    return replace(drawn, id=outcome, note=f"{drawn.note}\n{note}".strip())


@CLOCK_ORACLES.add
def _oracle_for_clocks() -> str:
    return "ironsworn"


@GAME_RULES.add
class ByTheBook(GameRules):
    def after_choosing_rules(self, book: str) -> None:
        self.play.remarks += bring_in_ruleset(self.play, book)

    def oracle_for(self, oracle_id: str) -> str:
        """Use the oracle `ironsworn-high` for `ironsworn`, if high rolls mean yes in the book."""
        if oracle_id != "ironsworn":
            return oracle_id
        table_id = book_tables.tables_of(in_use(self.play.db)).ending("ask_the_oracle", "likely")
        likely = self.play.tables.get(table_id) if table_id else None
        if likely:  # yes is its wider row, in any language
            is_high = any(low < 50 and high == 100 for low, high, _ in likely.spans())
        else:
            is_high = any(book.ruleset == "classic" for book in in_use(self.play.db).books)
        return "ironsworn-high" if is_high else oracle_id

    def open_tables(self, using: str) -> list[str]:
        """Action and Theme, or Descriptor (which Delve calls Aspect) and Focus."""
        if using == "focus":
            return table_pair(self.play, "descriptor", "focus") or table_pair(
                self.play, "aspect", "focus"
            )
        return table_pair(self.play, "action", "theme") if using == "game" else []

    def offers_after_open(self, question: str, tables: list[str]) -> list[Offer]:
        pair = self.open_tables("focus")
        line = " ".join(["/open", *question.split(), "using:focus"])
        return [Offer(line, f"roll {names_of(self.play, pair)}")] if pair and pair != tables else []

    def roll_instead_of(self, table: Table) -> Reply | None:
        return danger_in_place_of(self.play, table)

    def further_dice(self, table: Table) -> str:
        is_cursed = cursed_twin(self.play, table)
        return f", then a cursed {self.play.setting('cursed-die')}" if is_cursed else ""

    def after_table_roll(self, table: Table, drawn: Drawn) -> Drawn:
        """The book can add a match, and the cursed die, which comes after all other dice."""
        if not datasworn_table(table.id):
            return drawn
        known = book_tables.tables_of(in_use(self.play.db)).by_id.get(table.id)
        is_a_double = drawn.total % 11 == 0 or drawn.total == 100
        if known and known.match and is_a_double and table.dice in ("1d100", "d100"):
            matched = replace(drawn, text=f"{drawn.text} · a match")
            drawn = _noted(matched, "match", without_markdown(known.match.text))
        return self.with_the_cursed_die(table, drawn)

    def with_the_cursed_die(self, table: Table, drawn: Drawn) -> Drawn:
        twin = cursed_twin(self.play, table)
        if twin is None:
            return drawn
        sides = int(self.play.setting("cursed-die").removeprefix("d"))
        if self.play.dice.roll(sides, "the cursed die") < sides:
            return drawn
        why = f"Cursed: the d{sides} shows {sides}."
        if twin.adds_its_result:
            added = draw(self.play.tables, twin.id, self.play.dice)
            notes = " / ".join(filter(None, [drawn.note, added.note]))
            return _noted(
                replace(drawn, text=f"{drawn.text} + {added.text}", note=notes), "cursed", why
            )
        cursed = read(self.play.tables, twin.id, drawn.total, self.play.dice)
        cursed = replace(cursed, own_dice=drawn.own_dice)
        return _noted(cursed, "cursed", f"{why} Otherwise: {drawn.text}")

    def own_foe(self) -> tuple[Answer, list[Offer]] | None:
        return book_foe(self.play) if by_tracks(self.play) and in_use(self.play.db).npcs else None

    @property
    def foes_need(self) -> str:
        return "rank:" if by_tracks(self.play) else ""


def _how_to_rest(play: Play, _: AnyWords) -> str:
    names = either([offer.label for offer in _recoveries(play)] or ["Sojourn"])
    return f"Make a move to recover: {names}"


def _recoveries(play: Play) -> list[Offer]:
    keys = ("make_camp", "sojourn", "heal", "hearten", "resupply")
    return [offer for key in keys for offer in offer_by_key(play, key)]


@instead_of("rest", when=plays_ironsworn, preview=_how_to_rest)
def rest(play: Play, args: AnyWords) -> Reply:
    """Offer the moves by which a hero recovers."""
    return Reply(_how_to_rest(play, args), offers=_recoveries(play))


@OWN_HELP.add
def _own_help(play: Play, name: str) -> str:
    if not plays_ironsworn(play):
        return ""
    rules = ByTheBook(play)
    if name == "oracles" and (asked := rules.oracle_for(play.setting("oracle"))) in _ORACLES:
        return f"{oracle_section(play.oracles.choose(asked), {})}\n\n/set oracle lists the others."
    if name != "questions" or play.setting("open") != "game":
        return ""
    if pair := rules.open_tables("game"):
        return f"""\
This campaign answers ?? with its book's {names_of(play, pair)}. /set open changes that.

Read the two words together, and take the first meaning that fits. Where the book has a \
Descriptor and a Focus, they are offered next, and /open using:focus rolls them at once."""
    lead = "Until you /import a book, ?? rolls two of soloterm's own prompts."
    return f"{lead}\n\n{question_tables(play)}".strip()


@topic("ironsworn")
def _ironsworn(_: Play) -> str:
    """Ironsworn and Starforged: the first evening, moves and tracks."""
    return """\
# The first evening, after /set rules ironsworn
| /import starforged.json        your Datasworn book; /begin says where
| /launch                        every step; /truths chooses the world
| /hero Kira 3 2 2 1 1           edge heart iron shadow wits; ? rolls a name
| /asset                         take three cards; /asset NAME shows one
| /vow find Tam                  choose its rank, then /make swear
# Playing
| /make face danger edge +1      a few letters do; /make alone lists them
| /make strike iron +gunner      use an ability; Tab lists those that fit
| /burn                          burn momentum on the roll just made
| momentum +1                    or health -2, /condition wounded
| Is it a trap?+                 Ask the Oracle; ?? is Action and Theme
| /generate settlement           or a character; /generate lists the rest
| /foe Raiders                   start a fight; /track starts other tracks
| /mark tam                      mark progress
| /make fulfill tam              a progress move takes a track
A move's gains and costs are offered, and apply only if you take them.
Unofficial, after Shawn Tomkin's Ironsworn and Starforged (CC BY 4.0)."""


@RELEVANCE.add
def _relevance(play: Play) -> Iterator[Hide | Lead]:
    if not plays_ironsworn(play):
        yield Hide(["/make", "/burn", "/asset", "/site", "/truths", "/vow", "/launch", "ironsworn"])
        yield Hide(["/set cursed-die"])
    elif not any(each.name in ("dungeons", "overland") for each in play.features):
        # Ironsworn has moves for these, unless the player has taken ours up too.
        yield Hide(["/dungeon", "/region", "/react", "/parley", "/share", "/funeral"])
        yield Hide(["delving", "treasure", "travel", "meetings"])
    yield Lead(["/make", "/vow", "ironsworn"])
    if fights_have_turns(play.db):
        yield Hide(["/position"])
    elif tracks.in_the_fight(play.db):
        yield Lead(["/make", "/mark", "/burn", "/position", "/foe", "/endfight"], Rank.FIGHT)
