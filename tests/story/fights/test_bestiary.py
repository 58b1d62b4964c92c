import pytest

from soloterm.content.bestiary import bestiary
from soloterm.rules.tactics import STYLES
from tests.support.fights import begun, sheet

YOMA = {key: beast for key, beast in bestiary().items() if beast.family == "yoma"}


def test_thirteen_yoma_and_two_dozen_others_each_with_a_style():
    assert list(YOMA)[:7] == ["zakki", "ayakashi", "gaki", "yoko", "funayurei", "ogumo", "kappa"]
    assert [key for key, beast in YOMA.items() if beast.ours] == [
        "tengu",
        "oni",
        "onryo",
        "jikininki",
        "kyubi",
        "tsukumogami",
    ]
    assert len(bestiary()) == 13 + 24
    assert {beast.stats["style"] for beast in bestiary().values()} == set(STYLES)


def test_the_known_figures():
    figures = {key: (b.stats["rank"], b.stats["hp"], b.stats["defense"]) for key, b in YOMA.items()}
    assert figures["ogumo"] == ("Veteran", 3, 13)
    assert (figures["gaki"], figures["yoko"]) == (("Minion", 1, 11), ("Minion", 1, 12))
    assert {beast.stats["energy"] for beast in YOMA.values() if not beast.ours} == {10}
    kinds = {technique.kind for beast in YOMA.values() for technique in beast.techniques}
    assert kinds >= {"stance", "defence", "limited"}


@pytest.mark.parametrize("system", ["free", "old-school", "yoma"])
def test_every_foe_has_health_under_any_rules(system):
    fight = begun(system, [sheet("Ash")], [beast.sheet(system) for beast in bestiary().values()])
    assert all(foe.sheet.hp >= 1 for foe in fight.side(hero=False))
