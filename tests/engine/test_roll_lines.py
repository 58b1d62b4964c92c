"""Rolls as people type them: done as meant, refused, offered, or left as story."""

import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from soloterm.engine.roll_lines import read_roll_line
from soloterm.game import Game
from tests.support.playing import play, refused


@pytest.fixture
def party(game):
    play(game, "/hero Pip dex:+2 wis:-1", '/hero "Mira Vale" dex:+4', "/count gold 50")
    return game


def reading(game, line):
    with game._looking() as now:
        return read_roll_line(now, line)


# Each line, and what its preview says once the odds are left out.
ROLLS = """
roll d20 | d20
Roll a d6 | d6
r d12 | d12
/r d12 | d12
lets roll 2d4 | 2d4
Let’s roll 2d4 for the guards | 2d4 · for the guards
I roll a d20 | d20
!r 1d20+5 adv | 2d20kh1+5
!roll 2d6 | 2d6
roll for initiative d20+2 | d20+2 · initiative
roll stealth with a d20 | d20 · stealth
roll 2d6 for each hour that we spend here | 2d6 · for each hour that we spend here
roll two d6 | 2d6
roll 3 d6s | 3d6
roll 2 six-sided dice | 2d6
roll percentile | d100
roll two dice plus 1 | 2d6+1
roll 2 + d6 | 2+d6
2+d6 | 2+d6
D6 | d6
3d6x10 | 3d6x10
３ｄ６ | 3d6
Stealth d20+2 | d20+2 · Stealth
stealth: 1d20 + 2 | 1d20+2 · stealth
Stealth (d20+2) | (d20+2) · Stealth
Stealth (d20+2 vs 12) | d20+2 vs 12 · Stealth
pick the lock d20+3 | d20+3 · pick the lock
Foraging check, d20+1 against 10 | d20+1 vs 10 · Foraging check
reaction roll 2d6 - 1 | 2d6-1 · reaction roll
Stealth d20+2 to slip past the guard | d20+2 · Stealth to slip past the guard
Dex save DC 14: d20+3 | d20+3 vs 14 · Dex save
damage 2d6 fire | 2d6 · damage fire
fireball 8d6 damage | 8d6 · fireball damage
Room 2 d20 | d20 · Room 2
d20+3 # pick the lock +2 | d20+3 · pick the lock +2
attack d20+5, damage 1d8+3 | d20+5 · attack; 1d8+3 · damage
Pip d20+dex | d20+2 · Pip's dex 2
mira d20+dex | d20+4 · Mira Vale's dex 4
Mira Vale: d20-dex | d20-4 · Mira Vale's dex 4
Mira rolls 1d20+1 for arcana | 1d20+1 · for arcana
Mira's stealth d20+dex | d20+4 · Mira Vale's dex 4 · stealth
roll for Mira d20 plus dex | d20+4 · Mira Vale's dex 4
4d6 drop lowest | 4d6dl1
4d6, drop the lowest | 4d6dl1
4d6 (drop lowest) | 4d6dl1
4d6+1 drop the lowest die | 4d6dl1+1
4d6 keep highest 3 | 4d6kh3
5d6 keep the best three for strength | 5d6kh3 · for strength
2d20 take the lower +3 | 2d20kl1+3
4d6 reroll 1s drop lowest | 4d6r=1dl1
2d6+3 reroll 1s and 2s once | 2d6ro<=2+3
2d6 reroll ones | 2d6r=1
d6 exploding | d6!
roll exploding d6 | d6!
3d6 explode on 5 or more | 3d6!>=5
6d6 count sixes | 6d6=6
roll 4d6 drop lowest six times | 6 times · 4d6dl1
d20 twice | 2 times · d20
roll 6 4d6kh3 | 6 times · 4d6kh3
roll d20 with advantage | 2d20kh1
d20+5 stealth disadvantage | 2d20kl1+5 · stealth
d20 (adv) | 2d20kh1
d20 adv +5 | 2d20kh1+5
d20 under 12 adv | 2d20kl1 under 12
d20 under 12 dis | 2d20kh1 under 12
d20 plus 2 | d20+2
roll 2d6 and add your dex | 2d6+2 · Pip's dex 2
d20 duel # us vs 3 of them | d20 · duel # us vs 3 of them
d20 plus two minus 1d4 | d20+2-1d4
d20, plus 1d4 | d20+1d4
d20 with a +2 bonus | d20+2
3d6 times 10 gold | 3d6*10 · gold
2d6+2 halved | (2d6+2)/2
d20 stealth +5 | d20+5 · stealth
d20 + 3 climb +2 for the rope | d20+3+2 · climb for the rope
2 in 6 | 2 in 6
1-in-6 chance | 1 in 6
3-in-6 to hear anything | 3 in 6 · to hear anything
listen 1 in 6 chance | 1 in 6 · listen
d20+2 DC 15 | d20+2 vs 15
d20+5 vs AC 15 | d20+5 vs 15
d20+5>=15 | d20+5 vs 15
d20+dex > 14 | d20+2 vs 15 · Pip's dex 2
2d6>=8 | 2d6 vs 8
d100<=45 | d100 under 45
5d10>=7 | 5d10>=7
2d6 vs 8+ | 2d6 vs 8
Spot Hidden d100 under 45% | d100 under 45 · Spot Hidden
d100 vs 45 or less | d100 under 45
d20 need 12 or higher | d20 vs 12
d20 roll under 12 | d20 under 12
Strike d6+2 against d10, d10 | d6+2 vs d10, d10 · Strike
4dF create an advantage | 4dF · create an advantage
2d6 keep watch | 2d6 · keep watch
d20 drop the rope | d20 · drop the rope
d20 jump over 3 barrels | d20 · jump over 3 barrels
"""


def test_a_roll_is_read_as_meant(party):
    wrong = []
    for line, meant in (row.split(" | ") for row in ROLLS.strip().splitlines()):
        rolls = party.preview(line).text.removeprefix("Roll ").split("; ")
        said = "; ".join(" · ".join(filter(is_no_odds, one.split(" · "))) for one in rolls)
        if said != meant:
            wrong.append((line, said))
    assert wrong == []


def is_no_odds(part):
    words = part.split()
    return (
        "% " not in part
        and words[1:] != ["or", "more"]
        and not (words[1:2] == ["to"] and words[0].lstrip("-").isdigit())
    )


def test_a_chance_gives_its_face_and_a_hero_is_named(party):
    reply = party.play("2 in 6 [2]").as_json()
    assert (reply["command"], reply["total"], reply["outcomes"]) == ("roll", 2, ["success"])
    assert party.play("d20 under 12 adv [3,18]").total == 3
    assert party.play("Mira d20+dex dodge [9]").text.startswith("Mira Vale: dodge")
    assert party.play("/roll Mira d20+dex [9]").total == 13
    assert len(party.play("Pip and Mira roll d20+dex").faces) == 2
    assert len(party.play("everyone roll d20").faces) == 2


def test_a_word_that_could_count_is_refused_by_name(party):
    for line, cause in [
        ("2d6+1 vs 7-9", "“7-9” is a range"),
        ("Hack 2d6+1 vs 7-9", "“7-9” is a range"),
        ("d20+5 attack with my +1 sword", "“+1”"),
        ("d20 vs 15 climb +2", "d20+2"),
        ("4d6 drop lowset", "“drop”"),
        ("4d6 drop lowest x6", "6 times"),
        ("4d6 drop lowest times 6", "6 times"),
        ("4d6 stats kh3", "“kh3”"),
        ("2d20 highest", "“highest”"),
        ("2d6 reroll", "“reroll”"),
        ("2d6+2d8 drop lowest", "which dice"),
        ("2d6 with advantage", "single d20"),
        ("d100 with a bonus die", "“bonus die”"),
        ("d100 against 60", "under 60"),
        ("d20 15", "vs 15"),
        ("2d6 8+", "vs 8"),
        ("d20 plus dx", "“dx”"),
        ("Stealth d20+dx", "“dx”"),
        ("Mira d20+wis", "who:Pip"),
        ("d20+dex for Mira Vale", 'who:"Mira Vale"'),
        ("roll 7 in 6", "more than 100%"),
        ("roll d6 30 times", "1 to 20 rolls"),
        ("d20 under 12 vs 15", "second target"),
        ("d100 listen 60%", "under 60"),
        ("Pip d20+dex, Mira d20+dex", "a line of its own"),
        ("Stealth check for Mira d20+dex", "Mira Vale's sheet"),
        ("d20+dex Mira dodges", "Mira Vale's sheet"),
        ("roll 2d6 and add your dx", "“dx”"),
        ("d20 >=", "Cannot roll"),
    ]:
        assert cause in refused(party, line), line


def test_what_may_be_story_is_written_and_its_roll_offered(party):
    for line in [
        "the trap deals 2d6 damage to anyone inside",
        "Mira rolls a d20.",
        "d20+2 to climb!",
        "Bandits demand 2d6 gold",
        "Found 3d6 coins",
        "She rolls 2d6 and grins",
        "Pip rolls a d20 across the table",
        "Note: 2d6 goblins live in the hills",
        "Room D4",
        "Knight to d4",
        "1 in 6 villagers has the plague",
        "1 in 10 survive",
    ]:
        assert party.understand(line).name == "write", line
        offer = reading(party, line).offer
        assert offer == f"/roll {line.rstrip('.!')}"
        assert not party.preview(offer).problem


def test_prose_is_neither_rolled_nor_refused(party):
    for line in [
        "Pip rolls his eyes",
        "Roll call came up two men short",
        "We roll the dice and hope",
        "They will all die",
        "2d6 goblins and 1d4 wolves attack",
        "Loot: 2d6 gold and 1d4 gems",
        "Bandits demand 2d6 gold, or else 1d4 horses and 1d6 cows",
        "R2-D2 beeps",
        "the d20-shaped stone",
        "He was 9 in 1204",
        "Hex D0",
    ]:
        assert reading(party, line) is None, line


def test_an_amount_says_whose_number_it_reads_and_refuses_two(game):
    play(game, "/hero Mira wis:+3 armor:1 init:20", "/hero Randal hp:1/20 init:9")
    play(game, "/foe Knight hp:20 armor:2 init:1", "/fight")
    assert "Mira's wis 3" in game.play("Randal +1d8+wis [2]").text
    game.play("/hero Randal wis:-1")
    assert "Randal.wis or Mira.wis" in refused(game, "Randal +1d8+wis")
    assert "Knight.armor or Mira.armor" in refused(game, "Knight -1d8-armor")
    assert "Knight's armor 2" in game.play("Knight -1d8-Knight.armor [5]").text
    assert "Randal's wis -1" in game.play("Randal +1d8+Randal.wis [2]").text


def test_each_word_has_its_role(party):
    line = "Mira rolls stealth d20+dex with advantage vs 15 in the dark [3,9]"
    assert [(line[start:end], role) for start, end, role in reading(party, line).roles] == [
        ("Mira", "name"),
        ("rolls", "command"),
        ("stealth", "label"),
        ("d20+dex", "dice"),
        ("with advantage", "dice"),
        ("vs 15", "amount"),
        ("in the dark", "label"),
        ("[3,9]", "faces"),
    ]


WORDS = [
    "roll",
    "Pip",
    "d20",
    "4d6",
    "2",
    "in",
    "6",
    "+",
    "-",
    "+2",
    "plus",
    "dex",
    "vs",
    "under",
    ">=",
    "<",
    "drop",
    "lowest",
    "adv",
    "times",
    ",",
    "#",
    "(",
    ")",
    "[3]",
    "climb",
    "who:Pip",
    "d10",
    "cap",
    "a",
    "dice",
    ".",
    "İ",
    "ß",
]


def test_any_line_is_read_without_a_crash(party):
    @settings(max_examples=150, deadline=None, derandomize=True)
    @given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=7).map(" ".join))
    def check(line):
        found = reading(party, line)
        assert not found or all(0 <= start < end <= len(line) for start, end, _ in found.roles)

    check()


def test_story_does_not_load_the_grammar(tmp_path):
    Game.create(tmp_path / "a.solo").close()
    code = (
        "import sys; from soloterm.game import Game; game = Game.open(sys.argv[1]);"
        "[game.preview(line) for line in ('Pip rolls 2 barrels', 'R2-D2 beeps', 'd20s are fun')];"
        "sys.exit('lark' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", code, tmp_path / "a.solo"], check=False)
    assert done.returncode == 0
