import random

import pytest

from soloterm.content.bundled import Bundled, bundled_table
from soloterm.content.presets import presets
from soloterm.rules.dice.notation import parse
from soloterm.rules.dice.source import Dice
from soloterm.rules.games.procedures import table_id
from soloterm.rules.tables.rolling import read
from soloterm.rules.tables.templates import links_in, parts_of

TABLES = Bundled().all()


def test_every_bundled_table_covers_each_roll_of_its_die_once():
    for table in TABLES:
        for total in parse(table.dice).totals():
            assert len(table.matching(total)) == 1, (table.id, total)


def test_every_link_leads_to_a_table_and_every_part_is_used():
    linked = {
        link.target
        for table in TABLES
        for row in table.rows
        for link in links_in(parts_of(row.text))
    }
    assert linked - {""} <= {table.id for table in TABLES}
    drawn_by_rules = {t.id for t in TABLES if t.id.startswith(("one-page", "overland"))}
    drawn_by_rules |= {t.id for t in TABLES if t.id.startswith("dungeons/")}
    drawn_by_rules |= {t.id.replace("dungeons/", "yoma/") for t in TABLES if "dungeons/" in t.id}
    drawn_by_rules |= {
        table_id(game.id, name)
        for game in presets().values()
        for oracle in game.file.oracles.values()
        for outcome in oracle.outcomes.values()
        for name in outcome.then
    }
    standing_in = {each for game in presets().values() for each in game.stand_ins.values()}
    assert {table.id for table in TABLES if table.part} - drawn_by_rules - standing_in <= linked


@pytest.mark.parametrize("name", ["name", "npc", "place", "rumour", "weather", "treasure"])
def test_generators_give_varied_and_finished_text(name):
    dice, table = Dice(random.Random(1)), Bundled().get(f"soloterm/{name}")
    texts = {read(Bundled(), table.id, row.min, dice).text for row in table.rows * 30}
    assert len(texts) > 25
    assert not set("{}|‹<") & set("".join(texts))


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (["a", "b"], "no row for 3"),
        (["a", "b", {"roll": "2-3", "text": "c"}], "more than one row for 2"),
        (["a", "b", {"txet": "c"}], "unknown key txet"),
    ],
)
def test_faulty_data_is_refused(rows, cause):
    with pytest.raises(ValueError, match=cause):
        bundled_table("x/y", "", {"name": "Y", "dice": "d3", "rows": rows})
