import pytest

from soloterm.game import Game
from tests.support.fights import figure, offered, tracker, turn
from tests.support.mill import OPENING_LINES
from tests.support.playing import play, refused, texts

KAEDE = "/hero Kaede hp:5 defense:12 energy:11 bonus:3 fate:1 physique:2"


@pytest.fixture
def game(game):
    play(game, "/set rules yoma", KAEDE)
    return game


@pytest.fixture
def duel(game):
    play(game, "/foe Shade hp:3 defense:13 energy:10", "/fight")
    return game


def energy(game, name="Kaede"):
    return figure(game, name).energy


def test_the_silent_mill(tmp_path):
    with Game.create(tmp_path / "mill.solo", rules="yoma", seed=1) as game:
        assert play(game, *OPENING_LINES).offers[0].line == "/foe Ogumo"
        hit = play(game, KAEDE, "/foe Ogumo", "/fight", "/attack Ogumo [7,4]")
        assert (hit.outcomes, hit.total, figure(game, "Ogumo").hp) == (["hit"], 14, 2)
        miss = game.play("/attack Ogumo [3,5]")
        assert (miss.outcomes, miss.total) == (["miss"], 11)
        game.play("/reserve parry")
        assert (energy(game), energy(game, "Ogumo")) == (6, 10)
        silk = game.play("/done")
        assert (silk.outcomes[0], "Binding Silk" in silk.text) == ("technique", True)
        play(game, "One cut lands, and then the rafters move.", "! an Ogumo nests in the mill")
        play(game, "! the sluice was cut from the inside", "> where is the miller's carter?")
        assert (turn(game), len(texts(game, "fixed"))) == ((1, "Ogumo"), 2)


def test_breaths_go_to_the_most_energy_and_the_round_ends(duel):
    play(duel, "/attack [1,2]", "/attack [1,2]")
    assert "at most 5" in refused(duel, "/attack")
    assert duel.play("/done [1,2,1,2]").outcomes == ["attack", "miss"] * 2
    duel.play("/done")
    assert (turn(duel), energy(duel), energy(duel, "Shade")) == ((1, "Kaede"), 7, 6)
    play(duel, "/done [1,2,1,2]", "/done [1,2]")
    assert (turn(duel), energy(duel, "Shade")) == ((1, "Shade"), 0)
    assert "Too little Energy" in refused(duel, "/attack Kaede")
    duel.play("/done")
    assert (turn(duel), energy(duel), energy(duel, "Shade")) == ((2, "Kaede"), 11, 10)


def test_heroes_win_ties(game):
    play(game, "/foe Shade energy:11", "/fight")
    assert turn(game) == (1, "Kaede")


def test_a_reserved_defence_is_free_and_an_improvised_one_dearer(duel):
    play(duel, "/attack [1,2]", "/reserve parry", "/done [6,7]")
    for line in ("/done", "/attack Shade by:Kaede", "/endfight"):
        assert "waiting" in refused(duel, line)
    play(duel, "She sees it coming.", "Is it fast? [1,2]", "! it is fast")
    assert offered(duel)[:2] == ["/defend Parry then:play", "/take then:play"]
    assert duel.play("/defend [7,8]").outcomes == ["miss", "attack", "hit"]
    assert (energy(duel), offered(duel)[0]) == (8, "/take then:play")
    assert duel.play("/defend").outcomes == ["hit"]
    assert (energy(duel), figure(duel, "Kaede").hp) == (6, 4)
    assert "No hit" in refused(duel, "/take")


def test_a_fumble_lowers_defense_and_bars_defences_until_the_next_breath(duel):
    assert duel.play("/attack [2,2]").outcomes == ["fumble"]
    assert "fumbled" in refused(duel, "/reserve parry")
    assert duel.play("/done [4,6,1,2]").outcomes == ["attack", "hit", "attack", "miss"]
    assert figure(duel, "Kaede").hp == 4
    duel.play("/done")
    assert figure(duel, "Kaede").marks == ("Fate 1",)


@pytest.mark.parametrize(
    ("rolled", "fate", "outcome", "wounds"),
    [
        ("4,5", "1 +1", "critical", 1),
        ("6,3", "2 +1", "hit", 2),
        ("2,2", "1 -1", "miss", 3),
        ("6,6", "2 -1", "hit", 2),
        ("6,4", "1 -1", "miss", 3),
    ],
)
def test_fate_reads_the_new_faces_in_place_of_the_old(duel, rolled, fate, outcome, wounds):
    assert play(duel, f"/attack [{rolled}]", f"/fate {fate}").outcomes == [outcome]
    assert (figure(duel, "Shade").hp, energy(duel)) == (wounds, 9)
    assert figure(duel, "Kaede").marks == ("Fate 0",)
    duel.play("/attack [4,5]")
    assert "no Fate left" in refused(duel, "/fate 1 +1")


@pytest.mark.parametrize(
    ("rolled", "offer"), [("4,5", ["/fate 1 +1"]), ("10,9", ["/fate 2 +1"]), ("1,4", [])]
)
def test_fate_is_offered_when_it_would_help(duel, rolled, offer):
    duel.play(f"/attack [{rolled}]")
    assert [line for line in offered(duel) if line.startswith("/fate")] == offer


def test_fate_is_only_for_a_heros_own_roll_just_made(duel):
    assert "right after" in refused(duel, "/fate 1 +1")
    duel.play("/attack [10,1]")
    assert "1 to 10" in refused(duel, "/fate 1 +1")
    assert "by 1" in refused(duel, "/fate 2 +2")
    duel.play("Does it flinch? [4,5]")
    assert "oracle" in refused(duel, "/fate 1 +1")
    play(duel, "2d10 vs 11 [5,5]", "/done [1,2,1,2]")
    assert "right after" in refused(duel, "/fate 1 +1")


def test_fate_amends_a_check_once(game):
    reply = play(game, "/hero Kaede fate:2", "2d10+1 vs 11 leap [4,5]", "/fate 1 +1")
    assert (reply.outcomes, reply.total) == (("success", "critical"), 11)
    assert "once" in refused(game, "/fate 1 +1")


def test_the_last_save_turns_only_a_felling_blow(duel):
    play(duel, "k -3", "/done [9,8]")
    assert "0 Wounds" in refused(duel, "/fate save")
    play(duel, "/take [9,8]", "/defend")
    assert "already used a defence" in refused(duel, "/defend")
    assert (duel.play("/fate save").outcomes, figure(duel, "Kaede").hp) == (["miss"], 1)
    duel.play("/done [9,9]")
    assert "no Fate left" in refused(duel, "/fate save")


def test_defeat_is_a_branch_and_death_a_choice(duel):
    reply = play(duel, "k -9", "/endfight")
    assert (figure(duel, "Kaede").hp, figure(duel, "Kaede").status) == (0, "down")
    branches = [duel.play(offer.line).outcomes[0] for offer in reply.offers[:3]]
    assert (branches, len(texts(duel, "next"))) == (
        ["captured", "driven-off", "escaped-at-a-cost"],
        3,
    )
    assert duel.play("/deathcheck Kaede [4,4]").outcomes == ("dead",)
    assert duel.play("/fate 2 +1").outcomes == ("survives",)
    assert (figure(duel, "Kaede").hp, figure(duel, "Kaede").status) == (1, "up")


def test_a_heros_techniques(duel):
    duel.play("/technique Kaede Low Guard kind:stance cost:1 bonus:1 defense:2")
    duel.play("/technique Kaede Iai kind:limited cost:2 bonus:2 wounds:2 uses:1/round")
    reply = play(duel, "/use low guard", "/use Iai Shade [3,4]")
    assert (reply.total, figure(duel, "Shade").hp, energy(duel)) == (13, 1, 8)
    assert "no use of Iai left this round" in refused(duel, "/use iai")
    assert "already holds" in refused(duel, "/use Low")
    assert duel.play("/done [6,7,1,2]").outcomes[1] == "miss"
    play(duel, "/done", "/done [1,2,1,2]", "/done [1,2]", "/done")
    assert (turn(duel), duel.play("/use Iai [1,2]").outcomes) == ((2, "Kaede"), ["miss"])


def test_the_script_goes_stance_technique_attack_reserve(duel):
    for words in ("Ward kind:defence", "Bite bonus:1 cost:2", "Howl uses:1/fight cost:1"):
        duel.play(f"/technique Shade {words}")
    play(duel, "/technique Shade Crouch kind:stance cost:1", "/hero Bo hp:3 energy:0", "/threat Bo")
    assert duel.play("/tactic Shade").outcomes == ["stance"]
    reply = play(duel, "/attack [1,2]", "/done [1,2,1,2]")
    assert reply.outcomes == ["stance", "technique", "miss", "attack", "miss", "reserve"]
    assert "attacks Bo with Bite" in reply.text
    reply = play(duel, "/done", "/attack Shade [5,6]")
    assert (reply.outcomes, "Ward" in reply.text) == (["miss"], True)


def test_a_waiting_hit_survives_reopening_and_its_attacker_leaving(duel):
    duel.play("/done [9,8]")
    with Game.open(duel.path) as again:
        assert offered(again)[0] == "/take then:play"
    duel.play("/remove Shade")
    assert (figure(duel, "Kaede").hp, len(tracker(duel).combatants)) == (5, 1)
    assert "No hit" in refused(duel, "/take")


@pytest.fixture
def guarded(duel):
    """The Shade has Defense 13, and a parry that will make it 15."""
    duel.play("/reserve parry by:Shade")
    return duel


def test_the_chance_counts_a_foes_reserved_defence(guarded):
    assert guarded.offers()[0].label == "Kaede attacks Shade, 45%"


@pytest.mark.parametrize(("rolled", "offer"), [("1,8", []), ("2,9", ["/fate 1 +1"])])
def test_fate_is_offered_only_where_it_beats_a_foes_reserved_defence(guarded, rolled, offer):
    assert guarded.play(f"/attack [{rolled}]").outcomes == ["miss"]
    assert [line for line in offered(guarded) if line.startswith("/fate")] == offer
    for line in offer:
        assert guarded.play(line).outcomes == ["hit"]


def test_a_yoma_is_introduced_by_its_own_figures_and_techniques(game):
    assert "hd" not in game.play("/bestiary").show.items[0].detail
    assert game.play("/foe Ogumo").text.splitlines()[1:] == [
        "rank Veteran · defense 13 · energy 10 · bonus 1",
        "Binding Silk (limited, 3 Energy, +1 to hit, leaves its target bound, 1/fight)",
    ]
    assert "style brute" in game.play("/foe Gaki style:brute").text


@pytest.mark.parametrize(("rules", "first"), [("yoma", "Gaki"), ("solus", "Giant Rat")])
def test_tab_gives_this_games_foes_first(game, rules, first):
    game.play(f"/set rules {rules}")
    assert first in game.complete("/foe g")[0].line


def test_a_fight_says_when_a_hero_cannot_fall(game):
    said = play(game, "/hero Bo", "/foe Gaki", "/fight").text
    assert said.startswith("Note: Bo cannot fall. Give Wounds with /hero Bo hp:N.\nRound 1")


def test_with_every_hero_dead_a_foe_brings_the_offer_of_a_new_one(game):
    play(game, "/hero Kaede status:dead", "/foe Gaki")
    assert offered(game)[:2] == ["/generate hero ", "/generate hero heir:Kaede"]
