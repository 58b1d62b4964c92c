"""A party of three at a d20 table: skills, saves, short changes, rests and what stays in sight."""

import pytest

from tests.support.fights import figure, offered
from tests.support.playing import play, refused, texts
from tests.support.screen import SMALL, on_screen

SCORES = "str:16 dex:12 con:14 int:8 wis:10 cha:10"


@pytest.fixture
def game(game):
    play(
        game,
        "/set rules d20",
        f"/hero Brand class:fighter level:3 hp:28 ac:18 {SCORES} weapon:1d8 hitdice:3/3",
        f"/hero Mira class:wizard level:3 hp:17 ac:12 {SCORES} slots1:4/4 slots2:2/2",
        "/hero Pip hp:21 ac:14 dex:17 con:12 stealth:7 luck:1",
    )
    return game


@pytest.fixture
def fight(game):
    play(game, '/foe Goblin count:2 hp:20 ac:10 str:"" style:brute', "/foe Ape hp:30 style:brute")
    game.play("/fight [20,18,14,3,2,1]")
    return game


@pytest.mark.parametrize(
    ("line", "source"),
    [
        ("d20+stealth", "Pip's stealth 7"),
        ("d20+luck", "Pip's luck 1"),
        ("d20+stealth who:Mira", "Mira's dex 12 gives +1"),
        ("d20+Mira.athletics", "Mira's str 16 gives +3"),
        ("d20+perception", "Brand's wis 10 gives +0"),
    ],
)
def test_a_roll_finds_who_has_the_skill_or_else_its_score(game, line, source):
    assert source in game.play(line).text


def test_a_counter_wins_over_a_skill(game):
    game.play("/count survival 4")
    assert game.play("d20+survival [1]").total == 5


def test_on_a_heros_turn_no_other_sheet_is_read(fight):
    assert "Brand's dex" in fight.play("d20+stealth").text
    assert "luck" in refused(fight, "d20+luck")


def test_foes_roll_their_own_saves(fight):
    said = fight.play("d20+dex vs 13 who:foes [11,10,12]").text.splitlines()
    assert [(line.split(" · ")[0], line.split()[-1]) for line in said] == [
        ("Goblin 1", "success"),
        ("Goblin 2", "failure"),
        ("Ape", "failure"),
    ]
    assert fight.play("d20+dex who:g1,g2").text.count("Goblin 2's dex") == 1
    assert "g9" in refused(fight, "d20+dex who:g1,g9")


@pytest.mark.parametrize(
    ("line", "who", "hp"),
    [
        ("g1,g2 -3d6 [1,2,3]", "Goblin 2", 14),
        ("g2 -3", "Goblin 2", 17),
        ("foes -2", "Ape", 28),
        ("Ape -3d6/2 [3,3,3]", "Ape", 26),
        ("g1 -11/2", "Goblin 1", 15),
        ("g1 -1d8+1d6+str [1,1]", "Goblin 1", 15),
        ("Pip -1d4+Pip.con [1]", "Pip", 19),
        ("Pip -1d4+Brand.con [1]", "Pip", 18),
    ],
)
def test_short_damage_takes_reasons_halves_and_names(fight, line, who, hp):
    fight.play(line)
    assert figure(fight, who).hp == hp


@pytest.mark.parametrize(
    "line",
    [
        "a -2 penalty",
        "Ape, wounded -3 times",
        "sword +1 in the chest",
        "g1 -3 it yelps",
        "sword -1",
    ],
)
def test_what_only_looks_like_a_change_stays_story(fight, line):
    play(fight, "/gear sword", line)
    assert texts(fight, "turn")[-1] == line


def test_a_name_in_an_amount_must_have_one_value(game):
    assert "cun" in refused(game, "Pip +1d8+cun")
    assert "once for everyone" in refused(game, "all +1d8+con")


def test_a_counter_takes_a_longer_sum(game):
    assert play(game, "/count gold 0", "gold +2d6*10 [1,2]").text == "gold 30"


def test_a_change_to_a_sheet_tells_only_what_it_touched(game):
    line = "/hero Brand level:+1 hp:+8 ac:18"
    told = "Brand · 36/36 · level 4 · ac 18 · hitdice 4/4 · unspent points 2"
    assert game.preview(line).text == f"Change: {told}"
    assert game.play(line).text.splitlines()[0] == told


def test_a_rest_refills_the_living(game):
    play(game, "Brand -27", "slots1 -2", "/temp Mira 4", "/hero Pip status:dead")
    assert game.play("/rest").text.splitlines()[1:] == [
        "Brand · 28/28",
        "Mira · 17/17 · level 1 slots 4/4",
    ]
    assert (figure(game, "Brand").status, figure(game, "Mira").marks) == ("up", ())
    assert "Pip is dead" in refused(game, "/rest Pip")


@pytest.mark.parametrize("line", ["/rest Mira", "/rest who:Mira", "/hero Mira hp:full"])
def test_one_hero_rests_alone(game, line):
    play(game, "all -5", line)
    assert (figure(game, "Brand").hp, figure(game, "Mira").hp) == (23, 17)


@pytest.mark.parametrize(
    ("conditions", "said"),
    [
        (["g1 restrained"], "with advantage (restrained)"),
        (["Brand Poisoned"], "with disadvantage (Poisoned)"),
        (["g1 stunned", "Brand prone"], "AC 10 (stunned, prone)"),
        (["g1 prone"], "AC 10 (target prone: add adv within 5 feet, or else dis), for"),
    ],
)
def test_conditions_bear_on_attacks(fight, conditions, said):
    play(fight, *(f"/condition {each}" for each in conditions))
    assert said in fight.preview("/attack g1").text


def test_the_stunned_are_offered_no_attack(fight):
    fight.play("/condition Brand stunned")
    assert not any(line.startswith("/attack") for line in offered(fight))


def test_a_hit_recalls_concentration_and_a_fall_ends_it(fight):
    play(fight, "/condition Brand concentrating")
    assert "con save of 11" in fight.play("/attack Brand by:g1 damage:22 [19]").text
    fight.play("Brand -6")
    assert "concentrating" not in figure(fight, "Brand").marks


def test_each_of_several_attacks_is_offered(fight):
    fight.play("/hero Brand attacks:2")
    for _ in range(2):
        fight.play("/attack g1 [1]")
        assert offered(fight)[0] == "/attack g1"
        fight.play("/attack g1 [1]")
        assert offered(fight)[0].startswith("/done")
        play(fight, *["/done"] * 6)


async def test_slots_and_armour_stay_in_sight_in_a_small_window(game):
    game.play("/hero Mira weapon:1d4 arcana:5 history:5 insight:3")
    async with on_screen(game, SMALL) as player:
        await player.play("/hero Mira")
        assert all(text in player.text for text in ("Party", "1st ●●●●  2nd ●●", "wizard 3"))
        assert "Foes" not in player.text
        await player.play("/sheet Brand")
        await player.press(*["tab"] * 6, "r")
        assert "/check str save who:Brand" in player.text
        await player.press("ctrl+u")
        await player.play("/foe Ape count:3 hp:5 ac:19 init:-20", "/hero Mira init:30", "/fight")
        assert "1st ●●●●  2nd ●●" in player.text and " 19 ━" in player.text
        assert "hitdice" not in player.text


@pytest.mark.parametrize("target", ["vs AC 15", "vs ac: 15 the ogre", "under dex 15"])
def test_a_name_and_a_number_are_not_taken_for_one_target(game, target):
    assert "two targets" in refused(game, f"d20+3 {target} [11]")


def test_a_label_that_opens_with_another_hero_asks_whose_sheet(game):
    play(game, "/hero Brand wis:8", "/hero Mira wis:18")
    assert "who:Mira" in refused(game, "d20+wis vs 12 Mira listens [9]")
    assert "Brand's wis" in game.play("d20+wis vs 12 find Mira [9]").text


def test_a_missing_score_is_named(game):
    play(game, "/hero Odo hp:5", "/hero Mira luck:2")
    assert "Odo: “wis”, which perception reads, is not" in refused(game, "d20+perception who:Odo")
    assert "“luck” is not on this sheet. Roll with who:Mira" in refused(game, "d20+luck who:Odo")


def test_a_damage_type_may_follow_the_amount(fight):
    assert fight.preview("g1 -3 slashing").command == "damage"
    assert fight.preview("It is well-3 fed.").text == "Write to Turn"


def test_a_death_brings_no_funeral(fight):
    ended = play(fight, "/hero Pip status:dead", "/endfight")
    assert not any(offer.line.startswith("/funeral") for offer in ended.offers)
