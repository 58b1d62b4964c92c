"""Lines that a newcomer types, and that once gave a wrong result or an unhelpful refusal."""

import re

import pytest

from soloterm.game import Game
from soloterm.store.models.fights import Party
from tests.support.playing import play, refused


@pytest.fixture
def d20(game):
    play(game, "/set rules d20", "/hero Brom hp:28 str:16 con:14", "/hero Mira hp:9 dex:14 wis:12")
    return game


def sheet(game, at=-1):
    return game.view(lambda db: Party.of(db).heroes[at])


def suggested(message):
    return re.findall(r"/(?:roll|heal|count) .*?(?= or /| starts|$)", message)


def test_a_score_or_a_skill_with_no_dice_is_a_d20_check(d20):
    for line, total, outcomes in [
        ("/roll Brom athletics dc 15 [12]", 15, ["success"]),
        ("/roll Mira dex save dc 13 [10]", 12, ["failure"]),
        ("/roll Mira perception [10]", 11, []),
        ("/roll Mira wisdom check [10]", 11, []),
        ("/roll Brom str check with advantage [4, 17]", 20, []),
        ("Mira dex save DC 13 [11]", 13, ["success"]),
        ("Brom str vs 15 [11]", 14, ["failure"]),
    ]:
        reply = d20.play(line)
        assert (reply.total, list(reply.outcomes)) == (total, outcomes), line
    assert d20.play("Brom fights against 3").command == "write"


def test_any_other_roll_with_no_die_is_refused_with_lines_that_work(game):
    play(game, "/set rules solus", "/hero Hild hp:6 str:16")
    for line in ("/roll Hild str", "Hild str vs 15", "/roll 3 vs 15", "/roll +3"):
        lines = suggested(refused(game, line))
        assert len(lines) == 2 and all(game.play(each).faces for each in lines)
    assert game.play("/roll 2+3").total == 5


def test_a_chance_is_shown_as_it_was_typed(game):
    reply = game.play("1 in 6 [1]")
    assert "1 in 6" in reply.text and "under" not in reply.text + reply.asked


def test_stats_never_join_a_name(game):
    game.play("/pc Osric 4hp AC 11")
    assert (sheet(game).name, sheet(game).max_hp, sheet(game).stats) == ("Osric", 4, {"ac": 11})
    game.play("/character Brom, dwarf fighter level 3, hp 28, ac 18, str 16 dex 12 con 15")
    assert (sheet(game).name, sheet(game).max_hp) == ("Brom", 28)
    scores = {"level": 3, "ac": 18, "str": 16, "dex": 12, "con": 15}
    assert sheet(game).stats == scores | {"class": "fighter", "note": "dwarf"}
    game.play("/hero Ash, the Bold, 7 hp")
    assert (sheet(game).name, sheet(game).max_hp) == ("Ash, the Bold", 7)
    game.play("/hero Odo, hp:5, ac:12")
    assert (sheet(game).name, sheet(game).max_hp) == ("Odo", 5)
    assert "level:3" in refused(game, "/hero Col level 3 Dwarf")
    assert game.play("/foe Snail 15hp, AC 13").text.startswith("Snail (s) 15/15\nac 13")


def test_open_with_the_title_of_a_campaign_opens_it(game, tmp_path, monkeypatch):
    with Game.create(tmp_path / "other.solo", "D&D") as other:
        monkeypatch.setattr("soloterm.store.recent.known_campaigns.paths", lambda: [other.path])
    assert game.preview("/open d&d").command == "campaigns"
    assert game.preview("/open the chest").command == "open"


def test_a_saving_throw_makes_no_file(d20):
    line = refused(d20, "/save Mira dex 13").partition("such as ")[2]
    assert d20.play(f"{line} [11]").total == 13
    assert "Save a copy" in d20.preview("/save Mira at the gate").text


@pytest.mark.parametrize("line", ["Mira drinks a healing potion", "/use Mira healing potion"])
def test_a_used_item_says_what_is_left_and_offers_to_heal(d20, line):
    d20.play("/set fights free")  # d20 fights roll the potion's healing themselves
    reply = play(d20, "/gear Mira healing potion 2", line)
    assert reply.text.startswith("Mira uses 1 healing potion, and has 1 left.")
    assert reply.every_offer[0].line == "/heal Mira "


def test_coins_in_a_pack_are_counted(d20):
    play(d20, "/gear Brom 50 gp", "/gear Brom -12 gp", "Brom gp +50", "Brom spends 8 gp")
    play(d20, "/gear Brom +1 sword", "/gear Brom torch 3", "/gear Brom -2 torches")
    assert sheet(d20, 0).gear == {"gp": 80, "+1 sword": 1, "torch": 1}


def test_a_hero_cannot_spend_what_only_another_has(d20):
    d20.play("/hero Mira gold:20")
    assert "Brom has no gold" in refused(d20, "Brom gold -5")


@pytest.mark.parametrize("gain", ["gold +70", "Brom gp +70"])
def test_a_gain_starts_the_purse(d20, gain):
    for line in ("Mira gold -50", "Brom spends 12 gp on rope"):
        assert suggested(refused(d20, line)) == ["/count gold 100"]
    offer = play(d20, gain, "Mira gold -50", "Brom spends 12 gp on rope").every_offer[0]
    assert d20.play(offer.line).text.endswith("gold 8")


def test_a_rest_is_long_or_short_and_never_in_a_fight(d20):
    play(d20, "Brom -9", "/foe orc", "/fight")
    assert "during a fight" in refused(d20, "/rest")
    d20.play("/fight end")
    assert "rests for an hour" in d20.play("/rest short").text
    d20.play("/rest long")
    assert sheet(d20, 0).hp == 28


def test_a_d20_fight_says_what_it_leaves_to_the_player(d20):
    reply = d20.play("/fight 3 goblins")
    assert "Goblin 3 (g3) 7/7" in reply.text and "old-school" not in reply.text
    assert "old-school figures" in d20.play("/foe Kappa").text
    assert "old-school" not in d20.play("/foe orc hp:15 ac:13").text
    play(d20, "/fight", "/condition Brom poisoned", "/condition g2 prone")
    assert "(poisoned; target prone: add adv" in d20.play("/attack g2 by:Brom").text
    assert d20.play("/next").command == "done"


def test_reported_speech_is_story_and_a_wh_question_is_open(game):
    for line, command in [
        ("Tam asks, what do you want?", "write"),
        ("The guard says: are you lost?", "write"),
        ("Tam asks me where we are going?", "write"),
        ("If Tam asks, does she lie?", "ask"),
        ("Is it the guard, who is asleep?", "ask"),
        ("I open the chest, what is inside?", "open"),
        ("I ask Tam, where is the mill?", "open"),
    ]:
        assert game.preview(line).command == command, line
    assert "open question" in refused(game, "Who is there? likely")


def test_a_guessed_command_is_pointed_the_right_way(game):
    for typed, meant in {"spend": "count", "xp": "count", "morale": "roll"}.items():
        assert f"/{meant}" in refused(game, f"/{typed}")


def test_the_question_at_the_end_of_a_scene_passes(game):
    def asks(*lines):
        return any("in control" in each.label for each in play(game, *lines).every_offer)

    assert not asks("/set rules chaos", "/hero Pip", "3d6", "/scene The Gate")
    assert asks("We go in.", "/scene The Hall")
    assert not asks("We look.", "We listen.", "We wait.")
