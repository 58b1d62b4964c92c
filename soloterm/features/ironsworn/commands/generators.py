"""The generators that /generate rolls from the oracles of the books in play."""

from soloterm.engine.table_catalogue import TableCatalogue
from soloterm.features.ironsworn.commands.first_evening import name_tables
from soloterm.features.ironsworn.models.books import in_use
from soloterm.features.ironsworn.rules import book_tables
from soloterm.rules.games.generator_schema import Generator, Recipe
from soloterm.rules.tables.templates import link
from soloterm.store.campaign import Db
from soloterm.store.models import settings
from soloterm.story.generators.catalogue import GENERATORS

_OF_A_CHARACTER = ("role", "descriptor", "first_look", "goal")
_OF_A_SETTLEMENT = ("name", "location", "first_look", "authority", "projects", "trouble")


@GENERATORS.add
def _from_the_books(db: Db) -> dict[str, Generator]:
    if settings.setting(db, "rules") != "ironsworn":
        return {}
    known, tables = book_tables.tables_of(in_use(db)), TableCatalogue(db)

    def fields(collection: str, steps: tuple[str, ...]) -> dict[str, Recipe]:
        found = {step.replace("_", "-"): known.ending(collection, step) for step in steps}
        return {key: Recipe(table=each) for key, each in found.items() if each and tables.get(each)}

    name = " ".join(map(link, name_tables(db, tables)))
    npc = ({"name": Recipe(text=name)} if name else {}) | fields("characters?", _OF_A_CHARACTER)
    made = {"npc": Generator(title="NPC", fields=npc, also=["person"])} if npc else {}
    if settlement := fields("settlements?", _OF_A_SETTLEMENT):
        named = {"name": Recipe(table="soloterm/settlement")}
        made["settlement"] = Generator(kind="place", fields=named | settlement)
    return made
