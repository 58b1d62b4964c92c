"""Meters, scores, lists, groups and pins, and changing several heroes at once."""

import pytest

from soloterm.rules.characters.layout import SheetLayout
from soloterm.rules.characters.sheet import Bounds, Sheet
from soloterm.rules.characters.upkeep import give_meters
from soloterm.story.party.views.changes import all_changes
from tests.support.fights import figure
from tests.support.playing import play, refused
from tests.support.screen import LARGE, SMALL, on_screen


@pytest.fixture
def game(game):
    play(game, "/hero Ash hp:8/10 xp:100 str:16 gold:20", "/hero Pip hp:6 str:9 slots:2/2")
    return game


def changes(game):
    return [change.line for change in game.view(all_changes)]


def test_signed_hp_and_xp_add_and_other_signs_set(game):
    play(game, "/hero Ash hp:+5 xp:+50 str:+2", "/hero Pip hp:+1d8 xp:-5 [3]")
    ash, pip = figure(game, "Ash"), figure(game, "Pip")
    assert (ash.health, ash.xp, ash.stats["str"]) == ("13/15", 150, 2)
    assert (pip.health, pip.xp) == ("9/9", 0)
    assert "/damage" in refused(game, "/hero Pip hp:-9")


def test_status_up_adds_no_stat_and_revives(game):
    play(game, "/hero Pip status:up", "/hero Ash status:dead", "/hero Ash status:up")
    assert "status" not in figure(game, "Pip").stats and figure(game, "Pip").hp == 6
    assert (figure(game, "Ash").status, figure(game, "Ash").hp) == ("up", 1)


def test_a_meter_stops_at_its_bounds_and_says_so(game):
    assert game.play("slots -1 Sleep").text == "Pip · slots 1/2"
    assert "stops at 0, its least" in game.play("/count slots -4 who:Pip").text
    assert "stops at 2, its most" in game.play("all.slots +9").text
    assert "slots" not in figure(game, "Ash").stats
    assert changes(game) == ["Pip slots 2 → 1/2 — Sleep", "Pip slots 1 → 0/2", "Pip slots 0 → 2/2"]
    assert "meter" in refused(game, "/hero Pip slots:3/2")


def test_a_date_or_a_percentile_score_stays_text(game):
    game.play("/hero Ash born:25/12 might:18/00")
    assert not figure(game, "Ash").meters and figure(game, "Ash").stats["born"] == "25/12"
    assert "not a count" in refused(game, "/count born +1")


@pytest.mark.parametrize(
    "line",
    [
        "all.xp +50",
        "Ash,Pip.xp +50",
        "xp +50 who:all",
        "/count xp +50 who:all",
        "/count all xp +50",
        "/hero all xp:+50",
        "/hero who:all xp:+50",
    ],
)
def test_the_whole_party_at_once(game, line):
    game.play(line)
    assert changes(game) == ["Ash xp 100 → 150", "Pip xp 0 → 50"]


def test_what_only_looks_like_several_heroes_changes_nobody(game):
    assert "Pyp" in refused(game, "/hero Ash,Pyp xp:+5")
    play(game, "All +2 to hit", "/hero Ash, the Bold")
    assert not changes(game) and figure(game, "Ash, the Bold").hp is None


def test_gear_for_all_is_all_or_nothing(game):
    play(game, "/gear all torch 2", "/gear torch -1 who:all", "/gear Pip torch 0")
    assert "Pip carries no torch" in refused(game, "/gear all torch -1")
    assert figure(game, "Ash").gear == ("torch",)


def test_a_bare_stat_is_its_one_holders_or_asks_whose(game):
    play(game, "gold +10 sold ring", "/hero Pip gold:1")
    assert "Whose gold?" in refused(game, "gold +10 sold ring")
    game.play("gold +2 who:Pip a bet")
    assert changes(game)[::2] == ["Ash gold 20 → 30 — sold ring", "Pip gold 1 → 3 — a bet"]


def test_lists_and_scores_show_everywhere(game):
    play(game, "/list spells Sleep, Web who:Pip", '/list spells "Hold, person" was:web who:Pip')
    play(game, "/list spells sle off who:Pip", "/group Body str scores:yes who:all")
    assert "Pip loses Sleep (spells)" in changes(game)
    assert "spells: Hold, person" in game.play("/find person").text
    for line in ("/sheet Pip", "/about Pip"):
        text = game.play(line).text
        assert "str 9 (-1)" in text and "slots 2/2" in text and "Hold, person" in text


def test_a_layout_gives_meters_and_refuses_a_key_with_two_meanings():
    layout = SheetLayout(meters={"momentum": {"min": -6, "max": 10, "start": 2}})
    give_meters(sheet := Sheet("Kira"), layout, layout.meters)
    assert (sheet.stats, sheet.meters) == ({"momentum": 2}, {"momentum": Bounds(10, -6)})
    with pytest.raises(ValueError, match="str stands twice"):
        SheetLayout(scores=["str"], lists=["str"])


@pytest.mark.parametrize("size", [SMALL, LARGE])
async def test_the_sheet_is_edited_in_place_and_pins_stay_listed(game, size):
    async with on_screen(game, size) as player:
        await player.play("/sheet Ash")
        await player.press("right", "down", "-", "down", "e", "ctrl+u", *"14", "enter", "p")
        await player.press("l", *"spells: Sleep", "enter", "end", "a", *"rope", "enter", "+")
        await player.press("home", "e", "ctrl+u", *"lots", "enter")
        assert "✗ hp takes a number" in player.text
        pip = figure(game, "Pip")
        assert (pip.lists, pip.gear) == ({"spells": ("Sleep",)}, ("rope ×2",))
        await player.press("escape", "escape")
        for lines in (["Rain falls."], ["/foe Rat", "/fight"]):
            await player.play(*lines)
            assert "slots ━┄ 1/2" in player.text and "str 14" in player.text


@pytest.mark.parametrize("kind", ["markdown", "html", "lonelog"])
def test_exports_show_meters_and_lists(game, kind, tmp_path):
    play(game, "/list spells Sleep who:Pip", f'/export {kind} "{tmp_path / "out.txt"}"')
    text = (tmp_path / "out.txt").read_text(encoding="utf-8")
    assert "slots 2/2" in text and "Sleep" in text


def test_a_signed_level_adds(game):
    play(game, "/hero Pip level:3", "/hero Pip level:+1", "Pip.level +1")
    assert figure(game, "Pip").stats["level"] == 5


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("Pip.slotts -1", "Did you mean slots?"),
        ("Ash.glod +5", "Did you mean gold?"),
        ("Ash.slots -1", "Ash has no slots"),
        ("/hero Pipp hp:+4", "Did you mean Pip?"),
        ("/list Pip spells Shield", "who:Pip"),
    ],
)
def test_a_slip_makes_no_new_stat_hero_or_list(game, line, cause):
    assert cause in refused(game, line)


def test_a_macro_for_everyone_passes_over_a_hero_who_lacks_the_meter(game):
    play(game, "slots -2", "/macro rest /heal {name} 9 && /count slots +9", "/rest who:all")
    assert "slots" not in figure(game, "Ash").stats
    assert figure(game, "Pip").stats["slots"] == 2


def test_a_new_list_that_is_much_like_another_is_noted(game):
    assert "apart from spells" in play(game, "/list spells Sleep", "/list spell Shield").text


def test_a_roll_meant_for_one_hero_never_reads_anothers_sheet(game):
    assert "who:Pip" in refused(game, "d20+str vs 12 Pip")
    assert "no space" in refused(game, "d20+str vs 12 who: Pip")
    totals = [
        game.play(f"{line} [1]").as_json()["total"] for line in ("d20+str Ash", "d20+Pip.str Pip")
    ]
    assert totals == [17, 10]


def test_a_long_list_of_changes_shows_the_newest_and_searches_them_all(game, monkeypatch):
    monkeypatch.setattr("soloterm.story.party.commands.browsing._MOST_CHANGES", 2)
    for line in ("/count wine 9", "/count oil 4", "wine -1 the ferry", "oil -1 the ferry"):
        game.play(line)
    for line in ("wine -2 bread", "wine -3 a bed"):
        game.play(line)
    listing = game.play("/changes wine").show
    assert [item.label.split()[-1] for item in listing.items] == ["bed", "bread"]
    (found,) = game.search(listing, "Ferry")
    assert "wine 9 → 8" in found.label
    assert len(game.search(game.play("/changes").show, "ferry")) == 2
