"""Making checks, amending rolls, and taking the offers that outcomes bring."""

import json
import random
import re
from contextlib import suppress

import pytest

from soloterm.content.game_files import read_game
from soloterm.rules.dice.source import Dice, NeedDie
from soloterm.rules.errors import Refusal
from soloterm.rules.games.check_rolls import CheckRules
from soloterm.store.models import journal
from soloterm.store.models.fights import Party
from soloterm.story.journal.views import _entry
from soloterm.tui.passage_text import _paragraphs
from tests.support.check_games import HEAD, OTHERS, PERCENTILE, POOL, play_by
from tests.support.exporting import exported
from tests.support.playing import dump, entries, play, refused
from tests.support.screen import SMALL, on_screen


def sheet(game, place=0):
    return game.view(lambda db: Party.of(db).heroes[place])


def offers(game):
    return {o.line: o.label for o in game.offers() if o.line.startswith(("/amend", "/accept"))}


@pytest.fixture
def percentile(game):
    play(play_by(game, PERCENTILE), "/hero Ada library_use:60 luck:10 sanity:50 cash:20")
    return game


@pytest.fixture
def fate(game):
    play(game, "/set rules fate-condensed", "/hero Zed fight:3 fate_points:3")
    return game


@pytest.mark.parametrize(
    ("rules", "stats", "line", "outcome", "total"),
    [
        ("cairn", "dex:12", "/check dex [12]", "success", 12),
        ("cairn", "dex:12", "/check save DEX : leap [13]", "failure", 13),
        ("blades", "prowl:2", "/check prowl [4,2]", "partial", 4),
        ("blades", "prowl:2", "/check sway [6,6]", "success", 6),
        ("blades", "prowl:2", "/check prowl+1 [6,1,6]", "critical", 6),
        ("blades", "prowl:2", "/check pr bonus:1 [1,1,3]", "failure", 3),
        ("fate-condensed", "fight:3", "/check fight vs 3 [0 0 0 0]", "tie", 3),
        ("fate-condensed", "fight:3", "/check fight +2 vs 4dF+1 [0 0 0 0 + 0 0 0]", "critical", 5),
        ("dungeon-world", "str:16", "/check str [3,2]", "partial", 7),
        ("dungeon-world", "str:16", "/check -1 +1 +1 [3,2]", "failure", 6),
        ("d20", "dex:14", "/check dex vs 12 : climb [10]", "success", 12),
        ("one-page", "wit:1", "/check 2d6+wit vs 8 [3,3]", "failure", 7),
    ],
)
def test_a_check(game, rules, stats, line, outcome, total):
    reply = play(game, f"/set rules {rules}", f"/hero Ash {stats}", line)
    assert (list(reply.outcomes), reply.total) == ([outcome], total)


def test_a_game_with_no_checks_says_how_to_roll(game):
    assert "typed as its dice" in refused(game, "/check dex")
    assert "/reroll" in refused(game, "/amend push")


def test_the_journal_and_the_exports_say_who_tried_what(fate):
    play(fate, "/check fight vs 3 : cut the rope [0 0 0 0]", "/amend invoke")
    (entry,) = entries(fate, "turn")
    assert entry.line == (
        "Zed: cut the rope · Action · fight 3 vs 3 · 0, 0, 0, 0 · total 3 → Tie"
        " · Invoke an aspect for +2 · total 5 → Success"
    )
    record = entry.read_record()
    assert (record.check, record.who, record.outcomes) == ("action", "Zed", ("success",))
    story = exported(fate.path, "markdown", story=True)
    assert "cut the rope" in story and "Success" in story and "Tie" not in story
    assert "d: Zed: cut the rope" in exported(fate.path, "lonelog").replace("꞉", ":")
    assert "Invoke an aspect" in json.dumps(json.loads(exported(fate.path, "json")))


def test_another_hero_or_a_foe_can_roll_or_oppose(fate):
    play(fate, "/hero Pip fight:1", "/foe Thug fight:2")
    assert fate.play("/check Pip fight [0 0 0 0]").total == 1
    assert fate.play("/check fight who:Thug [0 0 0 0]").total == 2
    assert fate.play("/check fight vs thug.fight [- 0 0 0]").outcomes == ("tie",)
    assert fate.play("/check fight who:all [0 0 0 0 - 0 0 0]").outcomes == ["critical", "tie"]


def test_one_hero_never_rolls_with_the_sheet_of_another(percentile):
    percentile.play("/hero Bo climb:40")
    assert "not on Ada's sheet" in refused(percentile, "/check climb")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("/check", "needs SKILL"),
        ("/check librery use", "not on Ada's sheet"),
        ("/check library use the old index", "A label goes after a colon"),
        ("/check 50 +3", "at most 2"),
        ("/check 50 vs 3", "not rolled against"),
        ("/check 50 skill:4", "twice"),
        ("/check name", "not a number"),
        ("/check 50 +1 [47,7]", "tens die cannot show 7"),
        ("/amend push", "nothing to amend"),
        ("/reroll", "no roll"),
        ("/accept", "anything to accept"),
    ],
)
def test_a_faulty_line_is_refused(percentile, line, cause):
    assert cause in refused(percentile, line)


def test_the_preview_gives_each_chance_and_tab_the_keys(percentile):
    preview = percentile.preview("/check Library Use : the index")
    assert preview.text == "critical 3% · special 9% · success 48% · failure 40%"
    assert not percentile.preview("/check ").problem
    for typed in ("/check li", "/check library u"):
        assert [each.line for each in percentile.complete(typed)] == ["/check library use "]


@pytest.mark.parametrize(
    ("line", "total"),
    [
        ("[40,7]", 47),
        ("+1 [47,20]", 27),
        ("-1 [47,20]", 47),
        ("+1 [50,00]", 50),
        ("-1 [50,00]", 100),
    ],
)
def test_percentile_dice(percentile, line, total):
    assert percentile.play(f"/check library use {line}").total == total


def test_a_failure_is_pushed_once_or_bought_with_luck(percentile):
    percentile.play("/check library use [67]")
    assert offers(percentile) == {
        "/amend push": "Push · 60% to do better",
        "/amend luck": "Spend Luck · luck -7 · Failure → Success",
    }
    assert percentile.play("/amend luck").outcomes == ("success",)
    assert (sheet(percentile).stats["luck"], offers(percentile)) == (3, {})
    assert "only failure" in refused(percentile, "/amend push")
    percentile.play("/check library use [64]")
    assert list(offers(percentile)) == ["/amend push"]
    assert "costs 4 luck, and Ada has 3" in refused(percentile, "/amend luck")
    assert percentile.play("/amend push [61]").outcomes == ("failure", "dire")
    assert "only once" in refused(percentile, "/amend push")
    assert "not push" in refused(percentile, "/amend luck")


def test_effects_wait_as_offers_and_are_taken_back_with_their_result(percentile):
    play(percentile, "/check library use [99]", "/amend push [98]")
    before = sheet(percentile)
    assert list(offers(percentile).values()) == ["Ada sanity -d4", "Ada is shaken", "roll Woes"]
    play(percentile, "/accept [3]", "I reel.", "/accept 2 [1]", "/accept", "/accept")
    hurt = sheet(percentile)
    assert (hurt.stats["sanity"], hurt.stats["cash"]) == (47, 15)
    assert ([each.name for each in hurt.conditions], offers(percentile)) == (["shaken"], {})
    taken = dump(percentile.path)
    assert "Take back" in percentile.preview("/reroll").text
    assert "Taken back" in percentile.play("/reroll [2]").text
    assert (sheet(percentile), offers(percentile)) == (before, {})
    assert [entry.kind for entry in entries(percentile)] == ["check", "text"]
    percentile.play("/undo")
    assert dump(percentile.path) == taken


def test_an_offer_that_later_changes_rest_on_is_not_taken_back(percentile):
    play(percentile, "/check 60 [99]", "/amend push [98]", "/accept [3]", "luck -1")
    assert "Undo as far as" in refused(percentile, "/reroll")


def test_a_row_of_a_table_offers_its_effect(percentile):
    assert percentile.play("/table woes [1]").offers[0].label == "Ada cash -5"
    assert sheet(percentile).stats["cash"] == 20
    percentile.play("/accept")
    assert sheet(percentile).stats["cash"] == 15


def test_an_outcome_of_an_oracle_offers_its_effect(game):
    oracle = """[oracles.own]
help = "No costs gold."
dice = { roll = "d2" }
rows = [{ when = "roll == 2", outcome = "yes" }, { outcome = "no" }]
outcomes = { yes = { words = "Yes", yes = true }, no = { words = "No", change = { gold = -2 } } }
"""
    play(play_by(game, HEAD + oracle), "/set oracle own", "/count gold 5")
    assert game.play("Is it free? [1]").offers[0].label == "gold -2"
    assert "gold 3" in game.play("/accept").text


def test_a_push_keeps_the_sixes_and_the_ones_which_hurt_the_attribute(game):
    play(play_by(game, POOL), "/hero Bo strength:4 melee:1", "/check strength melee [6,1,3,4,2]")
    assert list(offers(game)) == ["/amend push"]
    reply = game.play("/amend push [1,6,6]")
    assert "base 6, 1, 1, 6; trained 6 · total 3 → Critical" in reply.text
    assert sheet(game).stats["strength"] == 2
    assert "no dice" in game.play("/check 0").text
    assert "every die as it is" in refused(game, "/amend push")
    assert "at most 100 dice" in refused(game, "/check 101")


def test_a_die_that_is_a_rating_and_explodes(game):
    play(play_by(game, OTHERS), "/hero Red fighting:d8 parry:5")
    reply = game.play("/check fighting [8,8,1,3]")
    assert "fighting d8 vs 4 · 8+8+1, 3 · total 17 → Raise" in reply.text
    assert game.play("/reroll 1 [1]").outcomes == ("failure",)
    assert game.play("/check d4 vs parry [1,1]").outcomes == ("fumble",)
    assert "not a die" in refused(game, "/check parry")


def test_invoking_spends_fate_points_until_they_are_gone(fate):
    fate.play("/check fight vs 3 [0 0 0 0]")
    assert (
        offers(fate)["/amend invoke"] == "Invoke an aspect for +2 · fate points -1 · Tie → Success"
    )
    assert fate.play("/amend invoke").outcomes == ("success",)
    assert sheet(fate).stats["fate_points"] == 2
    assert fate.play("/amend invoke-reroll [- - - -]").total == 1
    assert fate.play("/amend invoke").total == 3
    assert offers(fate) == {}
    assert "has none" in refused(fate, "/amend invoke")
    assert fate.play("/amend free").total == 5


def test_blades_pays_stress_at_once(game):
    play(game, "/set rules blades", "/hero Vey prowl:1 stress:0", "/check resist 2 [5,2]")
    assert sheet(game).stats["stress"] == 1
    game.play("/reroll 1 [3]")
    assert sheet(game).stats["stress"] == 3
    game.play("/check resist 2 [6,6]")
    assert sheet(game).stats["stress"] == 2
    assert game.play("/check prowl push [1,4]").outcomes == ("partial",)
    assert sheet(game).stats["stress"] == 4
    assert "only once" in refused(game, "/amend push")
    game.play("/check prowl [1]")
    assert offers(game) == {}
    assert game.play("/amend push [6]").outcomes == ("success",)


def test_a_failure_in_dungeon_world_offers_xp(game):
    play(game, "/set rules dungeon-world", "/hero Ash str:10 xp:0", "/check 0 [3,3]")
    assert (offers(game), sheet(game).stats["xp"]) == ({"/accept 1": "Ash xp +1"}, 0)
    game.play("/accept")
    assert sheet(game).stats["xp"] == 1
    assert game.play("/amend aid").outcomes == ("partial",)
    assert (offers(game), sheet(game).stats["xp"]) == ({}, 0)


def test_manual_dice_ask_only_for_the_dice_that_are_thrown_again(fate):
    play(fate, "/set dice manual", "/check fight [0 0 0 0]")
    with pytest.raises(NeedDie):
        fate.play("/reroll 2 4 [+]")
    assert fate.play("/reroll 2 4 [+ +]").total == 5


@pytest.mark.parametrize(
    ("roll", "reroll", "ending"),
    [
        ("2d6+1 vs 8 [1,4]", "1 [6]", "→ 6, failure · rerolled the 1 · 6, 4 + 1 → 11, success"),
        ("4d6kh3 [1,2,3,4]", "2 [6]", "→ 13"),
        ("d6+2 vs d10, d10 [3,9,2]", "2 [4]", "→ 5, strong hit"),
        ("d20 vs d20 [3,9]", "1 [10]", "→ 10, hit"),
        ("2d6! [6,1,2]", "[3,4]", "→ 7"),
    ],
)
def test_any_roll_can_be_rerolled(game, roll, reroll, ending):
    play(game, roll, "It goes on.", f"/reroll {reroll}")
    assert entries(game)[0].line.endswith(ending)


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["2d6", "/reroll 3"], "has 2 dice, so there is no die 3"),
        (["2d6", "/reroll 0"], "not the number of a die"),
        (["2d6!", "/reroll 1"], "all together"),
        (["2d6", "Is it so?", "/reroll"], "oracle"),
        (["/hero A hp:9", "/foe B hp:99", "2d6", "/fight", "/reroll"], "fight has moved on"),
    ],
)
def test_a_reroll_is_refused(game, lines, cause):
    play(game, *lines[:-1])
    assert cause in refused(game, lines[-1])


def test_a_move_is_rerolled_and_burned(game):
    play(game, "/set rules ironsworn", "/hero Kai edge:2 momentum:9", "/make Dash edge [1,8,5]")
    assert game.play("/reroll 1 [4]").outcomes == ["weak-hit"]
    assert game.play("/amend burn").outcomes == ["strong-hit"]
    assert entries(game, "turn")[0].line == (
        "Dash · +edge · 1+2=3 vs 8, 5 → Miss · rerolled the 1 · +edge · 4+2=6 vs 8, 5 → Weak hit"
        " · burned 9 momentum → Strong hit"
    )


def test_fate_in_yoma_is_an_amendment(game):
    play(game, "/set rules yoma", "/hero Kaede", "2d10 vs 12 climb [7,4]")
    assert game.play("/amend fate").outcomes == ("success",)
    assert entries(game, "turn")[0].line.endswith("failure · Fate makes it 7, 5 → 12, success")


def test_a_check_is_not_amended_under_other_rules(percentile):
    percentile.play("/check 60 [99]")
    play_by(percentile, PERCENTILE.replace("total <= skill", "total >= skill"))
    assert "has changed" in refused(percentile, "/reroll")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"total <= skill //', '"totl <= skill //', "line 15: checks.skill.rows.when: totl is not"),
        ('total = "roll"', 'total = "count(roll)"', "as in count(roll, 6)"),
        ('total = "roll"', 'total = "highest(skill)"', "highest reads dice"),
        ('total = "roll"', 'total = "count(roll, roll)"', "roll is not known here"),
        ('keep = "-bonus"', "keep = 1", "inputs.bonus: no formula reads it"),
        ('die = "d100"', 'die = "2d6"', "add a count"),
        ('die = "d100"', 'die = "d20"', "on a single d100"),
        ('{ outcome = "failure" }', '{ when = "skill", outcome = "failure" }', "the last row"),
        ('outcome = "special"', 'outcome = "success"', "special: no row or flag gives it"),
        ('reroll = ["roll"]', 'reroll = ["dice"]', "no dice called dice"),
        ('after = ["failure"]', 'after = ["miss"]', "no outcome miss"),
        ('name = "Push"', 'name = "Push"\nchecks = ["x"]', "there is no check x"),
        ('add = { total = "skill - total" }', "", "it changes nothing"),
        ('draw = ["woes"]', 'draw = ["joys"]', "there is no table joys"),
        ("cash = -5", 'cash = "roll"', "Only a check can use a formula"),
        ('id = "robbed", ', "", "needs an id"),
    ],
)
def test_a_faulty_file_is_refused_with_its_line(old, new, cause):
    assert old in PERCENTILE
    with pytest.raises(Refusal, match=r"own.toml, line \d+") as caught:
        read_game("own", PERCENTILE.replace(old, new), "own.toml")
    assert cause in str(caught.value)


@pytest.mark.parametrize("text", [PERCENTILE, POOL, OTHERS], ids=["percentile", "pool", "others"])
def test_a_changed_file_is_refused_or_rolls_as_its_odds_say(text):
    rng, accepted = random.Random(25), 0
    pieces = re.findall(r"\w+|\W", text.removeprefix(HEAD))
    words = [place for place, piece in enumerate(pieces) if re.match(r"\w", piece)]
    spare = [*(pieces[place] for place in words), "[]", "{}", "-1", "0", "1.5", "count()", "face"]
    for _ in range(250):
        changed = list(pieces)
        changed[rng.choice(words)] = rng.choice(spare)
        with suppress(Refusal):
            game = read_game("own", HEAD + "".join(changed), "own.toml")
            rules = CheckRules(game, rng.choice(list(game.checks)))
            needed = (name for name, each in rules.section.inputs.items() if each.default is None)
            attempt = rules.attempt(dict.fromkeys(needed, 2))
            rolled, holding = rules.roll(attempt, Dice(rng)), None
            for key, amendment in list(rules.amendments.items())[:1]:
                attempt = rules.amended(attempt, key, rolled.names, amendment.after)
                holding = rules.holding(rolled, amendment)
            if odds := rules.odds(attempt, holding):
                assert sum(odds.values()) == 1
                assert rules.roll(attempt, Dice(rng), holding).outcome in odds
                accepted += 1
    assert accepted > 10


async def test_f8_starts_a_check_and_one_key_pushes_it(percentile):
    async with on_screen(percentile, SMALL) as player:
        await player.press("escape")
        assert "F8 check" in player.text
        await player.press("f8", "l", "tab")
        assert "success 48%" in player.text
        await player.press(*"[67]", "enter")
        await player.press("ctrl+t")
        assert "→ Failure" in player.text
        assert any(row.strip("│ ").startswith("Push · ") for row in player.text.splitlines())


def test_each_amendment_starts_a_line_on_the_screen(game):
    play(game, "/set rules fate-condensed", "/hero Zed", "/check fight vs 3 [0,0,0,0]")
    play(game, "/amend invoke", "/amend invoke")
    passage = game.view(lambda db: _entry(db, journal.latest(db)[0]))
    assert [text.plain for text in _paragraphs(passage, False, 70)][-2:] == [
        "Invoke an aspect for +2 · total 2 → Failure",
        "Invoke an aspect for +2 · total 4 · typed → Success",
    ]
