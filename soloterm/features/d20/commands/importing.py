"""5e content from a file, a paste or a book, and in /lookup. The readers load on first use."""

import os
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Annotated, Any, cast

from soloterm.engine.arguments import Args, Text
from soloterm.engine.lookups import LOOKUPS, Findable
from soloterm.engine.play import Play
from soloterm.engine.registry import PASTES, Call, action, topic
from soloterm.engine.reply import Editor, Item, Offer, Reply
from soloterm.features.books.document import Book
from soloterm.features.books.hooks import STAT_BLOCKS
from soloterm.features.d20 import models, shapes
from soloterm.features.d20.shapes import Passage, Spell
from soloterm.importers.game_content import GAME_CONTENT
from soloterm.rules.errors import Refusal
from soloterm.rules.names import quoted
from soloterm.rules.text import MAX_TEXT, counted, shorten

_TYPED_BEFORE_A_PASTE = re.compile(r"/(?:import|paste|foe|hero)\s+")
_STARTS_A_BLOCK = re.compile(r"(?i)casting time|armou?r class|\bAC \d+.*initiative|wondrous item")
_LIKE_5E = re.compile(r"(?i)\b(?:hit.points|hp|casting.time|dex|dexterity|common|uncommon|rare)\b")


@GAME_CONTENT.add
def _import_5e(play: Play, path: Path, read_as: str, preview: bool) -> Reply | Offer | None:
    if read_as not in ("", "5e", "foes") or path.suffix.lower() in (".toml", ".csv", ".tsv"):
        if read_as == "5e":
            raise Refusal(f"5e content is read from text, Markdown, JSON or YAML, not {path.name}.")
        return None
    from soloterm.features.d20.importers import keeping, reading

    if read_as == "5e" and not os.path.lexists(path):
        raise Refusal(f"There is no file or folder called {path}.")
    try:
        content = reading.read_path(path, play.progress)
    except Refusal as refusal:
        if read_as == "5e" or isinstance(refusal, reading.OtherTool):
            raise
        return None  # the other readers have their own limits, and their own words for a fault
    is_for_other_fights = read_as == "foes" and play.setting("fights") != "d20"
    if read_as == "5e" or (content.is_plain and not is_for_other_fights):
        return keeping.keep(play, content, path.name, preview)
    if content.things:
        content.heroes.clear()  # a journal brings its own heroes
        line = f"/import {quoted(str(path))} as:5e"
        return Offer(line, f"also import {keeping.summary(content)}")
    return None


@PASTES.add
def _pasted_5e(play: Play, text: str) -> Call | None:
    if typed := _TYPED_BEFORE_A_PASTE.match(text):
        return Call("paste", {"text": text[typed.end() :]})
    if not _LIKE_5E.search(text):
        return None
    from soloterm.features.d20.importers import reading

    try:
        is_plain = reading.read_text(text).is_plain
    except Refusal as refusal:
        is_plain = isinstance(refusal, reading.OtherTool)
    return Call("paste", {"text": text}) if is_plain else None


class PasteArgs(Args):
    text: Annotated[str | None, Text(limit=MAX_TEXT)] = None


def _will_paste(play: Play, args: PasteArgs) -> str:
    if not args.text:
        return "Open a page to paste a 5e stat block, spell, item or character sheet into"
    from soloterm.features.d20.importers import keeping, reading

    found = keeping.summary(reading.read_text(args.text))
    return f"Import {found}" if found else "No stat block, spell, item or character sheet is here"


@action("paste", search="statblock homebrew monster", example="/paste", preview=_will_paste)
def paste(play: Play, args: PasteArgs) -> Reply:
    """Paste or type a 5e stat block, spell, magic item or character sheet.

    You can also paste one straight at the prompt. A monster, a spell or an item goes into your
    library, and a character sheet becomes a hero.
    """
    if args.text is None:
        editor = Editor("Paste a stat block, spell, item or character sheet", "", "paste", {})
        return Reply("In a script, use /import FILE", show=editor)
    from soloterm.features.d20.importers import keeping, reading

    return keeping.keep(play, reading.read_text(args.text), "that text")


def _kind_of(thing: Passage | shapes.Item | Spell) -> str:
    if isinstance(thing, Spell):
        return f"level {thing.level} spell" if thing.level else "cantrip"
    return thing.kind if isinstance(thing, Passage) else thing.rarity or thing.kind


def _words_of(thing: Passage | shapes.Item | Spell) -> str:
    if isinstance(thing, Passage):
        return thing.text
    if isinstance(thing, Spell):
        facts = [thing.casting_time, thing.range, thing.components, thing.duration]
        return f"{' · '.join(filter(None, facts))}\n{thing.action.text}"
    coin, worth = next(
        (each for each in (("gp", 100), ("sp", 10)) if thing.copper % each[1] == 0), ("cp", 1)
    )
    facts = [
        thing.category,
        f"{thing.damage.dice} {thing.damage.type}" if thing.damage else "",
        f"{thing.two_handed} in two hands" if thing.two_handed else "",
        f"AC {'' if thing.kind == 'armor' else '+'}{thing.ac}" if thing.ac else "",
        f"needs Str {thing.strength}" if thing.strength else "",
        "disadvantage on Stealth" if thing.noisy else "",
        ", ".join(thing.properties),
        f"{thing.copper // worth:,} {coin}" if thing.copper else "",
        f"{thing.pounds:g} lb" if thing.pounds else "",
    ]
    return f"{' · '.join(filter(None, facts))}\n{thing.text}".strip()


@LOOKUPS.add
def _spells_items_and_rules(play: Play) -> Iterator[Findable]:
    def written_out(kind: Any, name: str) -> Item:
        thing = models.find(play.db, kind, name, keep_copy=False)
        assert thing
        text = _words_of(thing) + f"\n\nFrom {thing.credit}" * bool(thing.credit)
        line = f"/cast {quoted(name)} " if kind is Spell else None
        return Item(name, _kind_of(thing), text, line)

    for kind in (Spell, shapes.Item, Passage):
        for name in models.names(play.db, cast(Any, kind)):
            yield Findable(name, partial(written_out, kind, name), "cast")


@STAT_BLOCKS.add
def _5e_in_a_book(play: Play, book: Book, preview: bool) -> list[str]:
    """Keep what is new and was read whole. A book never replaces what came from elsewhere."""
    if not any(_STARTS_A_BLOCK.search(section.text) for section in book.sections):
        return []
    from soloterm.features.d20.importers import keeping, reading

    text = "\n\n".join(section.markdown for section in book.sections)
    content, whole = reading.read_text(text, book.title), reading.Content()
    lacking, known = [], 0
    for key, thing in content.things.items():
        earlier = models.find(play.db, cast(Any, key[0]), thing.name, keep_copy=False)
        if isinstance(thing, shapes.Monster) and thing.missing:
            lacking.append(thing.name)
        elif earlier and earlier.credit != book.title:
            known += 1
        else:
            whole.things[key] = thing
    if whole.things and not preview:
        models.keep(play.db, whole.things.values())
    lines = [f"For d20 fights, it has {keeping.summary(whole)}."] * bool(whole.things)
    lines += [f"You already have {known:,} of its monsters, spells and items."] * bool(known)
    if count := len(lacking) + len(content.left_out):
        names = f": {shorten(', '.join(lacking), 120)}" * bool(lacking)
        blocks = counted(count, "stat block")
        lines.append(f"{blocks} could not be read whole, and can only be looked up{names}.")
    return lines if content.things else []


@topic("d20-imports")
def _imports(play: Play) -> str:
    """Bringing in 5e monsters, spells, items and character sheets."""
    return """\
Paste a stat block, a spell, a magic item or a character sheet at the prompt, and press Enter. \
/import reads the same things from a file or a whole folder.

# What is read
| Text or Markdown       in the 2014 or the 2024 layout
| 5e-database's JSON     monsters, spells, equipment, classes and rules
| Fantasy Statblocks     its YAML, alone or inside a note

# Where it goes
Monsters, spells and items go into your library, for all your campaigns. /foe and /cast find them \
by name, and /lookup shows their words. /library lists each import, and takes one out again \
with forget:yes. A character sheet becomes a hero of this campaign.

# What is not understood
The report names each part of a stat block that could not be read. A sentence that the rules \
cannot play is shown when its action is used, so that you can rule on it."""
