"""Fights that a game file drives: the four bundled games, and games of the tests' own."""

import json
import random
from contextlib import suppress

import pytest

from soloterm.content.game_files import read_game
from soloterm.rules.errors import Refusal
from soloterm.rules.piles import Drawn, Piles
from soloterm.store.models.fights import Party
from tests.support.check_games import HEAD, PERCENTILE, POOL
from tests.support.exporting import exported, run
from tests.support.fights import figure, offered, tracker, turn
from tests.support.playing import dump, play, refused

ADA = "/hero Ada hp:4 str:10 dex:12 wil:9 damage:d8 armor:1"
EVEN = "0 0 0 0"
CARD_FIGHTS = """
[fights]
help = "Cards, lowest first."
order = "cards"
cards = 10
first = "lowest"
each_round = true
defaults = { strength = 3, melee = 0, weapon = 1 }
tracks = ["strength"]
after_harm = [{ when = "strength == 0", name = "broken", status = "down" }]

[fights.attack]
check = "skill"
inputs = { attribute = "strength", skill = "melee" }
damage = { success = "weapon + total - 1", critical = "weapon + total - 1" }
"""
DODGING = """
[fights]
help = "The higher DEX acts first, and a blow can be dodged."
order = "roll"
initiative = "dex"
defaults = { dex = 50, brawl = 25, dodge = 25, damage = "d3" }

[fights.attack]
check = "skill"
inputs = { skill = "brawl" }
defence = { check = "skill", inputs = { skill = "dodge" }, passes = ["success", "special"] }
damage = { success = "0 if defended else damage" }
"""
DEFENDING = f"""{HEAD}
[checks.test]
help = "A d20 for 12."
inputs = {{ ability = {{}} }}
dice = {{ roll = "d20" }}
let = {{ total = "roll + ability" }}
rows = [{{ when = "total >= 12", outcome = "success" }}, {{ outcome = "failure" }}]
outcomes = {{ success = "Success", failure = "Failure" }}

[fights]
help = "Each side rolls a d6, and the heroes roll to defend."
initiative = "d6"
defaults = {{ agility = 0, damage = "d4" }}
attack = {{ damage = "damage" }}

[fights.foe_attack]
check = "test"
rolled_by = "target"
inputs = {{ ability = "target_agility" }}
damage = {{ failure = "damage" }}
"""
SHAKING = (
    DEFENDING.replace(
        'initiative = "d6"',
        'harm = "max((blow - 5) // 4, shaken and blow >= 5)"\nexploding_damage = true\n'
        'after_harm = [{ when = "blow >= 5", condition = "shaken" }]',
    )
    + """
[[fights.round_start]]
name = "recovery"
when = "shaken"
needs = { check = "test", inputs = { ability = "agility" }, passes = ["success"] }
lifts = "shaken"
"""
)


def own_game(game, text):
    path = game.path.parent / "mine.toml"
    path.write_text(text, encoding="utf-8")
    play(game, f"/import {path}", "/set rules mine")


def state(game, name, *keys):
    who = figure(game, name)
    return who.hp, *(who.stats[key] for key in keys), who.status


@pytest.mark.parametrize(
    ("line", "after"),
    [
        ("/damage Ada 1", (4, 10, "up")),
        ("/damage Ada 1 armour:0", (3, 10, "up")),
        ("/damage Ada 3 kind:piercing", (1, 10, "up")),
        ("Ada -8 [7]", (0, 7, "up")),
        ("Ada -8 [8]", (0, 7, "down")),
        ("/damage Ada 15", (0, 0, "dead")),
    ],
)
def test_cairn_harm_passes_through_armour_then_hp_then_str(game, line, after):
    play(game, "/set rules cairn", ADA, line)
    assert state(game, "Ada", "str") == after


def test_cairn_scars_come_only_at_exactly_zero(game):
    assert "bone breaks" in play(game, "/set rules cairn", ADA, "Ada -5").text
    assert state(game, "Ada") == (0, "up")
    assert "scar" not in play(game, "/undo", "Ada -6 [1]").text


def test_cairn_first_round_needs_a_save_and_only_the_highest_blow_lands(game):
    play(game, "/set rules cairn", ADA, "/foe Rat count:3 hp:2 damage:d6", "/fight [13,1]")
    assert turn(game) == (1, "Rat 1")
    play(game, "/attack [3]", "/done", "/attack [4]", "/done")
    assert state(game, "Ada") == (4, "up")
    game.play("/done")  # the third rat does something else
    assert state(game, "Ada") == (1, "up")
    assert turn(game) == (2, "Ada")


@pytest.mark.parametrize(
    ("foe", "how", "die"),
    [("", "", "d8"), ("", "impaired", "d4"), ("", "enhanced", "d12"), ("detachment:1", "", "d4")],
)
def test_cairn_impaired_and_enhanced_attacks(game, foe, how, die):
    play(game, "/set rules cairn", ADA, f"/foe Rat hp:30 {foe}", "/fight [1]")
    assert f"{die}: 2 → 2 damage" in game.play(f"/attack r {how} [2]").text


def test_cairn_two_weapons_keep_the_higher_die(game):
    play(game, "/set rules cairn", ADA, "/foe Ghoul", "/fight [1]", "/attack Ada by:g [2,3]")
    assert state(game, "Ada") == (2, "up")


def test_cairn_morale_and_a_newcomer_who_is_unhurt(game):
    play(game, "/set rules cairn", ADA, "/foe Goblin count:3", "/fight [1]", "g3 -5 [1]")
    play(game, "/attack g1 [8,20,9,8]", "/foe Goblin")
    assert [state(game, f"Goblin {n}", "str") for n in (1, 2, 3, 4)] == [
        (0, 4, "dead"),
        (4, 8, "fled"),
        (0, 7, "up"),
        (4, 8, "up"),
    ]
    play(game, "/endfight", "/foe Wolf", "/fight [1]", "/attack [6,9]")
    assert state(game, "Wolf") == (0, "fled")


@pytest.mark.parametrize(
    ("shifts", "stress", "consequences", "status"),
    [
        (3, 3, [], "up"),
        (4, 2, ["mild"], "up"),
        (6, 2, ["moderate"], "up"),
        (9, 3, ["severe"], "up"),
        (15, 3, ["mild", "moderate", "severe"], "up"),
        (16, 3, [], "down"),
    ],
)
def test_fate_takes_the_smallest_consequences(game, shifts, stress, consequences, status):
    play(game, "/set rules fate-condensed", "/hero Zed", f"/damage Zed {shifts}")
    assert state(game, "Zed", "physical") == (None, stress, status)
    assert [held.split()[0] for held in figure(game, "Zed").conditions] == consequences


def test_a_fate_fight_with_invocations_on_attack_and_defence(game):
    play(game, "/set rules fate-condensed", "/hero Zed fight:3", "/foe Guard count:2", "/fight")
    assert "58% to hit" in game.preview("/attack").rest
    reply = game.play(f"/attack [{EVEN} {EVEN}]")
    assert state(game, "Guard 1") == (1, "up")
    assert reply.offers[0].line == "/amend invoke"
    game.play("/amend invoke")
    assert (state(game, "Guard 1"), state(game, "Zed", "fate_points")[1]) == ((0, "down"), 2)
    game.play("/undo")
    play(game, "/done next:g2", f"/attack [+ + + + {EVEN}]")
    assert state(game, "Zed", "physical", "fate_points") == (None, 3, 3, "up")
    play(game, "/amend invoke-reroll [+ 0 0 0]")
    assert state(game, "Zed", "physical", "fate_points") == (None, 2, 2, "up")
    assert "has acted" in refused(game, "/done next:Zed")
    game.play("/done next:g1")
    assert "nothing to amend" in refused(game, "/amend invoke")
    play(game, "/damage Zed 2 kind:social", "/endfight")
    assert state(game, "Zed", "physical", "mental") == (None, 0, 0, "up")


def test_blades_foes_are_clocks_and_harm_moves_up_a_full_row(game):
    play(game, "/set rules blades", "/hero Vex skirmish:2", "/foe Bodyguard", "/fight")
    game.play("/attack [4,2]")
    assert figure(game, "Bodyguard").marks == ("2 ticked ●●○○○○",)
    play(game, "Vex -1", "Vex -1", "/attack desperate [1,2]")
    assert figure(game, "Vex").conditions == (
        "lesser harm",
        "second lesser harm",
        "moderate harm",
        "severe harm",
    )
    game.play("/done")
    assert turn(game) == (2, "Vex")
    assert "fatal harm" in game.play("Vex -3").text


def test_dungeon_world_trades_blows_and_foes_roll_nothing_to_hit(game):
    play(game, "/set rules dungeon-world", "/hero Bo str:16 con:12 damage:d10 armor:2")
    play(game, "/foe Ghoul", "/fight", "/attack [3,2,5,4]")
    assert (state(game, "Ghoul"), state(game, "Bo")) == ((6, "up"), (17, "up"))
    game.play(game.play("/attack [1,2,1]").offers[0].line)
    assert state(game, "Bo", "xp") == (17, 1, "up")
    assert "/attack b by:g" in offered(game)
    play(game, "/attack b by:g [8]", "/attack [6,6,7]")
    assert (state(game, "Ghoul"), state(game, "Bo")) == ((0, "dead"), (10, "up"))


def test_playing_cards_stay_out_until_a_round_with_a_joker(game):
    own_game(game, POOL + CARD_FIGHTS.replace("cards = 10", 'cards = "playing"'))
    game.play("/hero Ash")
    game.play("/fight [QS]")
    game.play("/done [joker]")
    piles = game.view(lambda db: Party.of(db).fight.state[Piles])
    assert [card.face for card in piles.discards] == ["QS"]
    game.play("/done [2C]")
    assert game.view(lambda db: Party.of(db).fight.state[Piles]) == Piles([Drawn("2C")])


def test_the_pool_game_deals_a_card_each_round_and_the_lowest_acts_first(game):
    own_game(game, POOL + CARD_FIGHTS)
    play(game, "/hero Ulf strength:4", "/foe Orc")
    assert "dealt already" in refused(game, "/fight [7,7]")
    assert "1 to 10" in refused(game, "/fight [7,11]")
    assert "Initiative: Orc (2), Ulf (7)" in game.play("/fight [7,2]").text
    play(game, "/attack [6,6,3]", "/done")
    assert state(game, "Ulf", "strength") == (None, 2, "up")
    play(game, "/attack [1,3]", "/amend push [6]")
    assert (figure(game, "Orc").stats["strength"], figure(game, "Ulf").stats["strength"]) == (2, 1)
    game.play("/done [3,9]")
    assert turn(game) == (2, "Ulf")


def test_an_order_by_a_value_and_a_dodge(game):
    own_game(game, PERCENTILE + DODGING)
    play(game, "/hero Ann hp:9 dex:40 brawl:50", "/foe Cultist hp:9 dex:60", "/fight")
    assert turn(game) == (1, "Cultist")
    play(game, "/attack [20,20]", "/done", "/attack [40,90,3]")
    assert (state(game, "Ann"), state(game, "Cultist")) == ((9, "up"), (6, "up"))


def test_sides_roll_and_the_target_rolls_to_defend(game):
    own_game(game, DEFENDING)
    play(game, "/hero Urm hp:4 agility:2", "/foe Ghast count:2 hp:3", "/fight [2,5,1]")
    assert [each.name for each in tracker(game).combatants] == ["Ghast 1", "Ghast 2", "Urm"]
    assert "45% to hit" in game.preview("/attack").rest
    play(game, "/attack [10]", "/attack [9,4]")
    assert state(game, "Urm") == (0, "down")


def test_harm_is_worked_out_from_the_blow_and_a_condition_that_a_check_lifts(game):
    own_game(game, SHAKING)
    play(game, "/hero Rex hp:9", "/foe Orc hp:9", "/fight")
    assert "shaken" not in game.play("/damage orc 4").text
    assert "takes 5 damage\nOrc: shaken" in game.play("/attack [4,1]").text
    assert "8/9" in game.play("/damage orc 5").text
    assert "6/9" in game.play("/damage orc 13").text
    game.play("/done")
    assert "no longer" not in game.play("/done [11]").text
    game.play("/done")
    assert "no longer shaken" in game.play("/done [12]").text
    assert "/9" not in game.play("/damage orc 5").text


def test_only_the_games_own_foes_are_used(game):
    play(game, "/foe Orc", "/savefoe Orc", "/endfight", "/set rules cairn", ADA)
    assert "not in the bestiary" in game.play("/foe Kobold").text
    assert "cairn fights do not read" in game.play("/foe Orc").text
    game.play("/endfight")
    own = {item.label for item in game.play("/bestiary").show.items} - {"Orc"}
    assert len(own) == 12
    for _ in range(8):
        assert game.play("/encounter [2]").offers[0].line[5:].partition(" count")[0] in own


def test_a_live_fight_keeps_its_game(game):
    play(game, "/set rules cairn", ADA, "/foe Wolf", "/fight [1]", "/set rules d20", "/attack [2]")
    assert (tracker(game).system, state(game, "Wolf")) == ("cairn", (4, "up"))
    assert "cannot be “game”" in refused(game, "/set fights game")


def test_words_that_the_game_would_ignore_are_refused(game):
    play(game, ADA, "/foe Wolf")
    assert "no armour" in refused(game, "/damage Ada 2 armour:0")
    play(game, "/endfight", "/set rules cairn", "/foe Wolf", "/fight [1]")
    assert "takes no bonus" in refused(game, "/attack bonus:2")
    assert "Choose piercing" in refused(game, "/damage Ada 2 kind:impaired")
    assert "fixed turn order" in refused(game, "/done next:w")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('check = "skill"', 'check = "punch"', "there is no check punch"),
        ('attribute = "strength", ', "", "needs the input attribute"),
        ('"melee" }', '"melee + d6" }', "harm, initiative and row can roll dice"),
        ('"melee" }', '"mellee" }', "mellee is not known here"),
        ("{ success = ", "{ triumph = ", "a formula for each outcome"),
        ("weapon = 1", "weapon = 1, luck = 2", "no formula reads it"),
        ('["strength"]', '["vigour"]', "vigour is not in [sheet]"),
        ("cards = 10\n", "", 'cards and order = "cards" go together'),
        (', status = "down"', "", "it does nothing"),
        ("[fights.attack]", "[foes]\norc = { strenght = 4 }\n[fights.attack]", "neither in"),
    ],
)
def test_a_faulty_fight_is_refused_with_its_line(old, new, cause):
    with pytest.raises(Refusal, match=r"line \d+") as caught:
        read_game("mine", POOL + CARD_FIGHTS.replace(old, new), "mine.toml")
    assert cause in str(caught.value)


@pytest.mark.parametrize("seed", range(4))
def test_a_fights_section_with_any_line_or_word_dropped_is_refused_or_plays(game, seed):
    rng, played = random.Random(seed), 0
    game.play("/hero Ulf hp:5")
    for _ in range(10):
        joint = rng.choice("\n\n ")
        parts = CARD_FIGHTS.split(joint)
        del parts[rng.randrange(len(parts))]
        with suppress(Refusal):
            own_game(game, POOL + joint.join(parts))
            play(game, "/foe Orc hp:3", "/fight", "/attack", "/done", "/attack")
            played += 1
        with suppress(Refusal):
            game.play("/endfight")
        game.play("/hero Ulf strength:4 status:up")
    assert played


@pytest.mark.parametrize("rules", ["cairn", "blades", "fate-condensed", "dungeon-world"])
def test_taking_offers_at_random_plays_a_fight_that_undo_takes_back(game, rules):
    rng = random.Random(1)
    play(game, f"/set rules {rules}", "/hero Ada str:12 con:9", "/hero Bo str:9 con:9")
    before, steps = dump(game.path), 2
    foe = game.play("/bestiary").show.items[1].label
    reply = play(game, f"/foe {foe} count:3", "/fight")
    while tracker(game).round and steps < 25:
        reply = game.play(rng.choice([each.line for each in (*reply.offers, *game.offers()[:2])]))
        steps += 1
    for _ in range(steps):
        game.play("/undo")
    assert dump(game.path) == before


def test_the_forecast_counts_harm_on_every_track(game, monkeypatch):
    monkeypatch.setattr("soloterm.rules.fights.forecast.RUNS", 20)
    play(game, "/set rules blades", "/hero Vex", "/foe Demon")
    assert "Vex loses 0.0" not in game.play("/forecast").text


def test_a_fight_in_progress_passes_the_check_and_is_exported(game):
    play(game, "/set rules fate-condensed", "/hero Zed fight:3", "/foe Mob", "/fight")
    game.play(f"/attack [{EVEN} {EVEN}]")
    assert run("check", str(game.path)).exit_code == 0
    assert json.loads(exported(game.path, "json"))["fight"]["combatants"][1]["hp"] == 5
    game.play("/endfight")
    assert "Zed attacks Mob" in exported(game.path, "markdown")


def test_the_open_land_has_the_games_foes_too(game):
    play(game, "/set rules cairn", ADA, "/region The Fens")
    own = {item.label for item in game.play("/bestiary").show.items}
    for _ in range(8):
        assert game.play("/encounter").offers[0].line.removeprefix("/react ") in own
