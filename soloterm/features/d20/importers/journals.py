"""Reads the 5e character sheets that stand among the notes of an imported journal."""

from soloterm.features.d20.fight_system import SYSTEM
from soloterm.features.d20.heroes.upkeep import LAYOUT
from soloterm.features.d20.importers.character_sheets import character_in
from soloterm.features.d20.importers.lines import lines_of
from soloterm.features.d20.importers.new_heroes import gold_of, words_for
from soloterm.importers.journals.notes import Note
from soloterm.importers.journals.readers import GAME_JOURNALS, GameJournals
from soloterm.rules.characters import upkeep
from soloterm.rules.characters.sheet import Sheet
from soloterm.rules.errors import Refusal


@GAME_JOURNALS.add
class D20Journals(GameJournals):
    def hero_in(self, note: Note, name: str) -> Sheet | None:
        hero = character_in(lines_of(note.body), dict(note.properties), name)
        if hero is None:
            return None
        sheet = Sheet(name)
        try:
            words = words_for(hero)[0]
            LAYOUT.code.read(sheet, words, True)
            upkeep.fill_in(sheet, LAYOUT, words, SYSTEM.stats)
        except Refusal:  # such as two classes. The whole note is still in the hero's dossier
            numbers = {key: value for key, value in hero.numbers.items() if key in ("level", "ac")}
            most = hero.numbers.get("max hp") or hero.numbers.get("hp") or None
            sheet = Sheet(name, most, stats={**numbers, **hero.scores})
        if gold := gold_of(hero):
            sheet.gear["gold pieces"] = gold
        return sheet
