from fractions import Fraction

import pytest

from soloterm.content.bestiary import bestiary
from soloterm.features.d20.rules import abilities, dying, effects
from soloterm.rules.dice.enumeration import exact_odds
from soloterm.rules.fights import health, turns
from soloterm.rules.fights.report import Report
from soloterm.rules.fights.state import Attack, Combatant, Fight
from tests.support.fights import faces, figure, offered, sheet, turn
from tests.support.playing import play, refused


@pytest.fixture
def game(game):
    play(game, "/set fights d20", "/hero Ash hp:12 ac:16 str:16 wis:14 weapon:1d8")
    play(game, "/hero Pip hp:8 dex:16", "/foe Oaf hp:30 ac:11 style:brute", "/fight [20,15,2]")
    return game


def duel(armour, bonus=5, damage="1", **edges):
    hero = Combatant(sheet("Ash", bonus=bonus, damage=damage), "a", hero=True)
    foe = Combatant(sheet("Orc", hp=99, ac=armour), "o")
    return Fight("d20", combatants=[hero, foe]), Attack(hero, foe, **edges)


@pytest.mark.parametrize(
    ("armour", "edges", "hits", "criticals"),
    [
        (15, {}, 220, 20),
        (40, {}, 20, 20),
        (2, {}, 380, 20),
        (15, {"advantage": True}, 319, 39),
        (15, {"disadvantage": True}, 121, 1),
        (15, {"advantage": True, "disadvantage": True}, 220, 20),
    ],
)
def test_every_face_of_an_attack(armour, edges, hits, criticals):
    def outcome(dice):
        report = Report()
        turns.roll_attack(*duel(armour, **edges), dice, report)
        return report.outcomes[-1]

    odds = exact_odds(outcome)
    assert odds["critical"] == Fraction(criticals, 400)
    assert 1 - odds["miss"] == Fraction(hits, 400) == turns.chance_to_hit(*duel(armour, **edges))


@pytest.mark.parametrize(("damage", "failures"), [(2, 0), (3, 0), (4, 2)])
def test_a_critical_fails_two_saves_only_if_it_gets_past_temporary_hp(damage, failures):
    fight, attack = duel(10, damage=str(damage))
    fallen = attack.target.sheet
    fallen.status, fallen.lost, attack.target.hero = "unconscious", fallen.max_hp, True
    fallen.stats[dying.TEMP] = 3
    turns.roll_attack(fight, attack, faces(20, 20), Report())
    assert fallen.state[dying.DeathSaves].failures == failures


def test_a_natural_20_rolls_the_dice_twice_and_adds_the_modifier_once():
    def dealt(dice):
        fight, attack = duel(40, damage="1d4+3")
        turns.roll_attack(fight, attack, dice, Report())
        return attack.target.sheet.lost

    ways = {0: 304, 5: 1, 6: 2, 7: 3, 8: 4, 9: 3, 10: 2, 11: 1}
    assert exact_odds(dealt) == {amount: Fraction(n, 320) for amount, n in ways.items()}


def test_every_face_of_every_death_save():
    def chances(successes, failures):
        def save(dice):
            hero = sheet("Pip", hp=8)
            health.hurt(Fight("d20"), Combatant(hero, "p", hero=True), 8, Report())
            saves = hero.state[dying.DeathSaves] = dying.DeathSaves(successes, failures)
            dying.death_save(hero, dice, Report())
            return (saves.successes, saves.failures) if dying.is_dying(hero) else hero.status

        return exact_odds(save).items()

    def death(state):
        if isinstance(state, str):
            return int(state == "dead")
        return sum(chance * death(after) for after, chance in chances(*state))

    assert death((0, 0)) == Fraction(404_875, 1_000_000)


@pytest.mark.parametrize(
    ("stats", "bonus", "damage", "armour"),
    [
        ({}, 2, "1d6", 10),
        ({"str": 9}, 1, "1d6-1", 10),
        ({"str": 12, "dex": 17, "level": 5, "weapon": "1d8"}, 6, "1d8+3", 13),
        ({"str": 18, "bonus": 1, "damage": "2d6", "aac": 15}, 1, "2d6", 15),
    ],
)
def test_figures_from_the_sheet(stats, bonus, damage, armour):
    hero = sheet("Ash", **stats)
    usual = abilities.attacks_of(Combatant(hero, "a", hero=True))[0]
    assert (usual.bonus, usual.damage[0].dice) == (bonus, damage)
    assert effects.armour_class(hero) == armour


def test_the_bestiary_ascends():
    sheets = {beast.name: beast.sheet("d20") for beast in bestiary().values()}
    assert all(11 <= effects.armour_class(each) <= 17 for each in sheets.values())
    assert sheets["Goblin"].stats["ac"] == 13


def test_initiative_preview_and_advantage(game):
    assert "Pip (18)" in game.play("/log").text
    assert "75% to hit · +5 vs AC 11, for 1d8+3" in game.preview("/attack").text
    assert "94% to hit" in game.preview("/attack Oaf adv").text
    assert game.play("/attack dis [20,5]").outcomes == ["miss"]
    assert game.play("/attack o adv [20,5,1,2]").outcomes == ["hit", "critical"]
    assert figure(game, "Oaf").hp == 24


def test_temporary_hp_go_first_and_do_not_add_up(game):
    play(game, "/temp Pip 5", "/temp Pip 3", "p -2")
    assert (figure(game, "Pip").hp, figure(game, "Pip").marks) == (8, ("+3 temp",))
    game.play("p -4")
    assert (figure(game, "Pip").hp, figure(game, "Pip").marks) == (7, ())


@pytest.mark.parametrize(("damage", "status"), [(7, "up"), (15, "unconscious"), (16, "dead")])
def test_massive_damage(game, damage, status):
    game.play(f"p -{damage}")
    assert figure(game, "Pip").status == status


def test_a_dying_hero_keeps_their_turn_until_stable(game):
    play(game, "p -9")
    assert offered(game)[:3] == ["/flee all", "/attack o", "/stabilise p by:a"]
    assert game.play("/stabilise p by:a [7]").outcomes == ["failure"]
    game.play("/done")
    assert offered(game)[0] == "/deathsave Pip"
    game.play("/deathsave [10]")
    assert (offered(game)[0], figure(game, "Pip").marks) == (
        "/done then:play",
        ("1 saved, 0 failed",),
    )
    play(game, "/done", "/done", "/stabilise by:Ash [8]", "/done")
    assert turn(game) == (2, "Oaf")
    assert "not dying (stable)" in refused(game, "/deathsave Pip")


def test_hits_while_down_fail_saves_and_healing_clears_them(game):
    play(game, "p -8", "/stabilise", "p -1")
    assert figure(game, "Pip").marks == ("0 saved, 1 failed",)
    play(game, "p +3", "p -3", "/attack p by:o [1,20,1,1]")
    assert figure(game, "Pip").marks == ("0 saved, 2 failed",)
    assert game.play("p -1").outcomes == ["dead"]


def test_saves_go_on_after_the_fight(game):
    play(game, "p -8", "/deathsave [1]", "/endfight")
    assert offered(game)[:2] == ["/stabilise Pip by:Ash", "/deathsave Pip"]
    assert game.play("/deathsave [9]").outcomes == ["failure", "dead"]
    play(game, "/undo", "/deathsave [20]")
    assert (figure(game, "Pip").hp, figure(game, "Pip").status) == (1, "up")


def test_the_forecast_counts_death_saves(game):
    play(game, "/remove Pip", "/hero Ash hp:1/12 bonus:-99", "/foe Oaf hp:999 bonus:99 damage:1")
    text = game.play("/forecast").text
    assert "0% to win" in text
    assert any(f"({share}% dead)" in text for share in range(35, 46))


def test_armour_written_for_other_rules_is_pointed_out(game):
    assert "ac:14" in game.play("/foe Rat hp:1 ac:5").text
    play(game, "/endfight", "/set fights old-school")
    for line in ("/hero Pip ac:18", "/foe Knight ac:18", "/fight"):
        assert "aac:18 or /set fights d20" in game.play(line).text
    assert "d20 fights" in refused(game, "/temp Pip 3")
