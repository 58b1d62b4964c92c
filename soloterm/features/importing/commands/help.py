"""The help page on the player's own tables."""

from soloterm.engine.play import Play
from soloterm.engine.registry import topic
from soloterm.importers.tables import raw_tables
from soloterm.rules.tables.rolling import MOST_DEPTH, MOST_ROLLS


@topic("own-tables")
def _own_tables(play: Play) -> str:
    """Importing, typing and replacing tables."""
    return f"""\
/import reads a file or a folder: Datasworn, Foundry, JSON, YAML, Markdown, CSV, TSV or plain \
text. The tables are kept in the campaign, with their authors' credit. If you import the file \
again, its tables are updated and your edits are kept. Where a table can be read in two ways, you \
are asked. /newtable takes a typed or pasted table, /edittable changes one and /droptable removes \
one.

# Typing a table
| # d6 Road
| 1-2 Mud to the axles
| 3-5 2d4 {{pilgrims|drovers}} ### a note on the row
| 6 A stranger: [[NPC]]

Numbers and dice are optional: a bare list gets a die with a side for each row.

# In a row
| 2d6, {{2d6}}            rolls the dice; in brackets, (2d6) stays as written
| {{gold|silver}}         picks one
| [[Name]]              rolls on that table
| Roll twice            rolls twice more on this table

One roll can follow links {MOST_DEPTH} tables deep, and make at most {MOST_ROLLS} further rolls.

# Replacing a bundled table
/standin puts a table of yours in the place of a bundled one, and editing a bundled table with \
/edittable does the same with a copy. If the game's rules depend on which row comes up, your \
table needs the same ranges, or the same number of rows in the same order.

# Limits
One import may hold {raw_tables.MOST_BYTES // 10**6} MB, {raw_tables.MOST_TABLES:,} tables and \
{raw_tables.MOST_ROWS:,} rows, with {raw_tables.MOST_ROWS_IN_A_TABLE:,} rows in a table."""
