"""Games that a player writes, from what docs/reference/game-file.md offers, and faulty files."""

import random
import re
from fractions import Fraction

import pytest

from soloterm.content.game_files import read_game
from soloterm.content.presets import bundled_oracles
from soloterm.game import Game
from soloterm.rules.errors import Refusal
from soloterm.rules.games.procedures import oracles_of
from tests.support.playing import play, refused

HEAD = """source = { credit = "A player", terms = "theirs" }
preset = { title = "Mine", summary = "A test." }
"""
MUNE = f"""{HEAD}settings = {{ oracle = "mune" }}
counters.sixes = {{ max = 3 }}
macros.peek = "d6 peek"

[oracles.mune]
help = "A d6. Every third 6 intervenes."
odds = {{ unlikely = -1, even = 0, likely = 1 }}
dice.roll = {{ die = "d6", keep = "odds" }}
rows = [
  {{ when = "roll == 6", outcome = "yes-and", set = {{ sixes = "sixes + 1" }} }},
  {{ when = "roll == 5", outcome = "yes" }},
  {{ when = "roll == 4", outcome = "yes-but" }},
  {{ when = "roll == 3", outcome = "no-but" }},
  {{ when = "roll == 2", outcome = "no" }},
  {{ when = "roll == 1", outcome = "no-and" }},
]
flags = [{{ when = "sixes == 3", outcome = "intervention", set = {{ sixes = 0 }} }}]

[oracles.mune.outcomes]
yes-and = {{ words = "Yes, and", yes = true }}
yes = {{ words = "Yes", yes = true }}
yes-but = {{ words = "Yes, but", yes = true }}
no-but = "No, but"
no = "No"
no-and = "No, and"
intervention = {{ words = "An intervention", then = ["turns"] }}

[tables.turns]
dice = "d2"
rows = [
  {{ id = "plot", text = "A plot moves", pick = "thread", otherwise = "wild" }},
  {{ id = "wild", text = "Something wild" }},
]
"""
CRGE = f"""{HEAD}settings = {{ oracle = "crge" }}
counters = {{ surge = {{ max = 40 }}, stage = {{ start = 1, min = 1, max = 3 }} }}
lookups.odd_end = {{ values = [5, 2, 1] }}
lookups.but_end = {{ values = [15, 6, 2] }}
lookups.and_end = {{ values = [20, 16, 20] }}

[oracles.crge]
help = "A d100 on the stage's column. Plain answers push later rolls outward."
dice.roll = "d100"
let.total = "roll + surge if roll > 50 else roll - surge"
rows = [
  {{ when = "total > 100 - odd_end(stage)", outcome = "yes-odd", set = {{ surge = 0 }} }},
  {{ when = "total > 100 - but_end(stage)", outcome = "yes-but", set = {{ surge = 0 }} }},
  {{ when = "total > 100 - and_end(stage)", outcome = "yes-and", set = {{ surge = 0 }} }},
  {{ when = "total > 50", outcome = "yes", set = {{ surge = "surge + 2" }} }},
  {{ when = "total > and_end(stage)", outcome = "no", set = {{ surge = "surge + 2" }} }},
  {{ when = "total > but_end(stage)", outcome = "no-and", set = {{ surge = 0 }} }},
  {{ when = "total > odd_end(stage)", outcome = "no-but", set = {{ surge = 0 }} }},
  {{ outcome = "no-odd", set = {{ surge = 0 }} }},
]

[oracles.crge.outcomes]
yes-odd = "Yes, and unexpectedly"
yes-but = "Yes, but"
yes-and = "Yes, and"
yes = "Yes"
no = "No"
no-and = "No, and"
no-but = "No, but"
no-odd = "No, and unexpectedly"
"""


def import_line(tmp_path, text, name="mine", encoding="utf-8"):
    (tmp_path / f"{name}.toml").write_text(text, encoding)
    return f"/import {tmp_path / name}.toml"


def test_mune_keeps_the_best_of_two_and_intervenes_on_every_third_six(game, tmp_path):
    play(game, import_line(tmp_path, MUNE), "/set rules mine", "# Find the carter")
    assert "75% yes" in game.preview("Is it?+").text
    assert game.play("Is it?- [6,2]").outcomes == ("no",)
    play(game, "Is it?+ [1,6]", "Is it? [6]")
    third = game.play("Is it? [6,1]")
    assert third.headline == "Yes, and · An intervention — A plot moves: Find the carter"
    assert "sixes 0" in game.play("/game").text
    game.play("/undo")
    assert "sixes 2" in game.play("/game").text


def test_crge_surges_outward_on_the_column_of_its_stage(game, tmp_path):
    play(game, import_line(tmp_path, CRGE), "/set rules mine")
    asked = [game.play(f"Is it? [{face}]") for face in (79, 23, 79, 79)]
    assert [reply.total for reply in asked] == [79, 21, 83, 79]
    assert [reply.headline for reply in asked] == ["Yes", "No", "Yes, and", "Yes"]
    assert "1 → 3, its limit" in game.play("/game stage +5").text
    assert game.play("Is it? [96]").headline == "Yes, and"
    assert game.play("Is it? [99]").headline == "Yes, but"
    assert game.play("Is it? [1]").headline == "No, and unexpectedly"


def test_a_game_lives_in_the_campaign_and_importing_again_updates_it(game, tmp_path):
    play(game, "/macro peek d20 mine", import_line(tmp_path, MUNE), "/set rules mine")
    assert game.play("/peek [20]").total == 20
    changed = MUNE.replace('"No, but"', '"Not quite"').replace("\n", "\r\n")
    assert "Updated" in game.play(import_line(tmp_path, changed, encoding="utf-8-sig")).text
    (tmp_path / "mine.toml").unlink()
    with Game.open(game.path) as reopened:
        assert reopened.play("Is it? [3]").headline == "Not quite"
    assert "has an oracle mune" in refused(game, import_line(tmp_path, MUNE, "other"))
    assert "is taken" in refused(game, import_line(tmp_path, MUNE, "solus"))


def test_any_table_or_pair_answers_questions(game, tmp_path):
    (tmp_path / "Coin.txt").write_text("1 Yes, but slowly\n2 No\n", "utf-8")
    play(game, f"/import {tmp_path / 'Coin.txt'}", "/set oracle coin", "/set open Coin + Coin")
    assert game.play("Is it? [1]").outcomes == ("yes-but",)
    assert game.play("What?? [2,1]").headline == "No · Yes, but slowly"
    assert "which has no odds" in refused(game, "Is it?+")


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("help =", "hlep =", 8, "hlep: this key is unknown"),
        ("roll == 4", "roll == 4 or roll == 3", 15, "no-but cannot be reached"),
        ('"roll == 1"', '"roll == 0"', 11, "no row takes the roll with odds -1, sixes 0, roll 1"),
        ('no = "No"', 'no = "No"\nmaybe = "Maybe"', 27, "cannot be reached"),
        ("roll == 5", "rol == 5", 13, "rol is not known"),
        ("roll == 5", "roll.real", 13, "is not a formula"),
        ("roll == 5", "9 ** 9", 13, "is not a formula"),
        ("roll == 5", "5 // (odds + 1)", 11, "divides by zero"),
        ('"Something wild"', '"{table:turns}"', 30, "a loop: turns → turns"),
        ('["turns"]', '["truns"]', 28, "there is no table truns"),
        ('dice = "d2"', 'dice = "d3"', 30, "3"),
        ('keep = "odds" }', 'keep = "odds" }\ndice.more = "d1000"', 12, "more than 10,000 ways"),
        ("[tables.turns]", "[tables.turns", 30, "not valid TOML"),
    ],
)
def test_a_faulty_file_is_refused_with_its_line_and_cause(old, new, line, cause):
    with pytest.raises(Refusal) as caught:
        read_game("mine", MUNE.replace(old, new), "mine.toml")
    assert re.search(rf"line {line}\b", str(caught.value))
    assert cause in str(caught.value)


def test_a_changed_file_is_refused_or_has_odds_that_add_up():
    rng, accepted = random.Random(13), 0
    pieces = re.findall(r'"[^"]*"|\w+|\W', MUNE)
    values = [place for place, piece in enumerate(pieces) if re.match(r'["\w]', piece)]
    spare = [*(pieces[place] for place in values), "[]", "{}", "-1", "1.5", '""', '"min()"', '"d1"']
    for _ in range(400):
        changed = list(pieces)
        changed[rng.choice(values)] = rng.choice(spare)
        try:
            game = read_game("mine", "".join(changed), "mine.toml")
        except Refusal as refusal:
            assert re.search(r"line \d+|end of document", str(refusal))
            continue
        accepted += 1
        for oracle in oracles_of("mine", game):
            answers = {row.outcome for row in game.oracles[oracle.id].rows}
            for odds in oracle.odds:
                chances = oracle.chances(odds, game.starts())
                assert sum(chances.get(answer, 0) for answer in answers) == 1
    assert accepted > 20


@pytest.mark.parametrize(
    ("oracle", "counters", "counts"),
    [
        ("recluse", {}, [3, 9, 3, 6, 3, 9, 3]),
        ("loner", {"ties": 0}, [3, 9, 9, 3, 9, 3]),
        ("loner", {"ties": 2}, [3, 9, 9, 3, 9, 3, 6]),
    ],
)
def test_recluse_and_loner_have_their_counts(oracle, counters, counts):
    chances = bundled_oracles().choose(oracle).chances("even", counters)
    assert list(chances.values()) == [Fraction(count, 36) for count in counts]
