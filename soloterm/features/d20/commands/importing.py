"""5e content from a file or a paste, and /reference to read it. The readers load on first use."""

import os
import re
from pathlib import Path
from typing import Annotated

from soloterm.engine.arguments import Args, Name, Text
from soloterm.engine.play import Play
from soloterm.engine.registry import PASTES, Call, action, topic
from soloterm.engine.reply import Editor, Item, Listing, Offer, Page, Reply, shown
from soloterm.features.d20 import models, shapes
from soloterm.features.d20.shapes import Passage, Spell
from soloterm.importers.game_content import GAME_CONTENT
from soloterm.rules.errors import Refusal
from soloterm.rules.names import choose, quoted
from soloterm.rules.text import MAX_TEXT

_TYPED_BEFORE_A_PASTE = re.compile(r"/(?:import|paste|foe|hero)\s+")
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


def _readable(play: Play) -> list[Passage | shapes.Item | Spell]:
    db = play.db
    return [*models.every(db, Passage), *models.every(db, shapes.Item), *models.every(db, Spell)]


def _names(play: Play, _: str) -> list[str]:
    db = play.db
    return [*models.names(db, Passage), *models.names(db, shapes.Item), *models.names(db, Spell)]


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


class ReferenceArgs(Args):
    name: Annotated[str, Name(choices=_names)] = ""


@action("reference", also="ref srd", example="/reference fireball", writes=False)
def reference(play: Play, args: ReferenceArgs) -> Reply:
    """Read a spell, or an item, condition, class feature or rule that you have imported.

    With no name, it lists them all.
    """
    if not args.name:
        items = [
            Item(each.name, _kind_of(each), _words_of(each), f"/reference {quoted(each.name)}")
            for each in _readable(play)
        ]
        return shown(Listing("Reference", sorted(items, key=lambda item: item.label), "read"))
    name = choose(args.name, dict.fromkeys(_names(play, "")), str, "spell, item or rule")
    found = [
        models.find(play.db, Spell, name, keep_copy=False),
        models.find(play.db, shapes.Item, name, keep_copy=False),
        models.find(play.db, Passage, name, keep_copy=False),
    ]
    parts = [
        f"# {_kind_of(each).capitalize()}\n{_words_of(each)}"
        + f"\nFrom {each.credit}" * bool(each.credit)
        for each in found
        if each
    ]
    return shown(Page(name, "\n\n".join(parts)))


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
by name, and /reference shows their words. /library lists each import, and takes one out again \
with forget:yes. A character sheet becomes a hero of this campaign.

# What is not understood
The report names each part of a stat block that could not be read. A sentence that the rules \
cannot play is shown when its action is used, so that you can rule on it."""
