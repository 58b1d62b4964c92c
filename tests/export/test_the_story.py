"""The book and Markdown read as a story."""

import html
import re

import pytest

from soloterm.export.fight_telling import tell
from soloterm.rules.records import FightRecord, Foe
from tests.support.exporting import rendered
from tests.support.playing import play

PIP = Foe("Pip", 8, 8, "up")


def written(game, name="html", story=False, order=None):
    return html.unescape(game.view(rendered, name, story, order)[""])


def printed(game):
    """The scenes of the book without their folds, as they are printed."""
    return re.sub(r"(?s)<details.*?</details>", "", written(game).partition("<main>")[2])


def orc(number, status, by="", fell_in=0):
    return Foe(f"Orc {number}", 0, 4, status, "Orc", 4, by, fell_in)


@pytest.mark.parametrize(
    ("foes", "heroes", "rounds", "result", "told"),
    [
        (
            [orc(1, "fled"), orc(2, "dead", "Pip", 3), orc(3, "dead", "Pip", 1)],
            [Foe("Pip", 3, 8, "up", lost=5), Foe("Mira", -4, 5, "dead", "", 9, "Orc 1", 2)],
            4,
            "victory",
            "Pip and Mira came to blows with three Orcs. Pip killed two of them. In the second "
            "round an Orc dealt Mira a mortal blow. The last Orc fled. "
            "It was over in four rounds, and Pip was badly hurt.",
        ),
        (
            [Foe("Grishna", 9, 9, "up")],
            [Foe("Pip", 0, 8, "unconscious", "", 8, "Grishna", 1)],
            1,
            "defeat",
            "Pip came to blows with Grishna. Grishna struck Pip senseless. "
            "After a single round the fight was lost.",
        ),
        (
            [Foe("Ogre", 9, 9, "up", "Ogre")],
            [Foe("Pip", 7, 8, "fled", "", 1, "Ogre", 1)],
            2,
            "retreat",
            "Pip came to blows with an Ogre. In the first round Pip went down, but rose again. "
            "Pip was wounded. After two rounds Pip fell back.",
        ),
    ],
)
def test_a_fight_is_told_from_its_record(foes, heroes, rounds, result, told):
    assert tell(FightRecord(tuple(foes), (), tuple(heroes), rounds, result)) == told


@pytest.mark.parametrize(
    "names",
    [
        "Wolf/Wolves",
        "Thief/Thieves",
        "Chief/Chiefs",
        "Dwarf/Dwarves",
        "Harpy/Harpies",
        "Spearman/Spearmen",
        "Shaman/Shamans",
        "Witch/Witches",
        "Bandits/Bandits",
        "Lizardfolk/Lizardfolk",
        "Gaki/Gaki",
        "Kappa/Kappa",
        "Yeti/Yetis",
        "Swarm of Rats/Swarms of Rats",
    ],
)
def test_a_crowd_has_its_plural(names):
    one, many = names.split("/")
    foes = tuple(Foe(f"{one} {n}", 1, 1, "up", one) for n in (1, 2))
    assert f" two {many}." in tell(FightRecord(foes, (), (PIP,), 1))


@pytest.fixture
def fought(game):
    play(game, "/hero Pip hp:8 init:20", "/hero Pip ac:7", "/gear Pip rope", "/count gold 10")
    play(game, "Rain.", "! the ford is watched", "/foe Goblin count:2 hp:3 init:-20", "/fight")
    play(game, "g1 -5", "g2 -5", "/endfight", "gold +5 their purses", "Quiet again.")
    return game


def test_the_printed_book_tells_the_story_in_order_without_logs_or_set_up(fought):
    page = printed(fought)
    order = ["Rain.", "the ford is watched", "two Goblins and won", "Quiet again."]
    assert sorted(order, key=page.index) == order
    assert not re.search("Victory|takes 5|their purses", page)
    on_screen = written(fought)
    assert all(folded in on_screen for folded in ("Victory", "takes 5", "their purses"))
    for name in ("html", "markdown"):
        assert not re.search(r"set to|rope 0", written(fought, name))


def test_markdown_tells_the_fight_and_keeps_changes_in_the_order_played(fought):
    story = written(fought, "markdown", story=True)
    assert (
        "two Goblins and won in a single round, without a scratch." in story
        and "Victory" not in story
    )
    played = written(fought, "markdown", order="played")
    order = ["two Goblins and won", "> Victory", "their purses", "Quiet again."]
    assert sorted(order, key=played.index) == order


def test_a_fight_that_the_player_rewrote_keeps_their_words(game):
    play(
        game, "/hero Pip hp:8", "/foe Rat hp:1", "/fight", "/endfight", "/edit 1 We scared it off."
    )
    assert "We scared it off." in printed(game)
    assert "broke off" not in printed(game)


def test_a_fight_from_an_earlier_release_is_left_to_its_summary():
    assert tell(FightRecord((orc(1, "dead"),), ())) == ""


def test_a_rout_takes_one_sentence():
    foes, heroes = (
        (orc(1, "dead", "Pip", 1), orc(2, "dead", "Pip", 1)),
        (PIP, Foe("Mira", 5, 5, "up")),
    )
    assert (
        tell(FightRecord(foes, (), heroes, 1, "victory"))
        == "Pip brought down two Orcs before anyone was hurt."
    )


def test_no_foe_strikes_after_its_own_fall():
    ogre = Foe("Ogre", 0, 9, "dead", "Ogre", 9, "Pip", 2)
    heroes = PIP, Foe("Mira", 0, 5, "down", "", 5, "Ogre", 2)
    told = tell(FightRecord((ogre,), (), heroes, 2, "victory"))
    assert told.index("the Ogre struck Mira") < told.index("Pip killed the Ogre")


def test_nobody_strikes_after_their_own_fall():
    foes = (orc(1, "up"), orc(2, "dead", "Mira", 1), orc(3, "dead", "Pip", 1))
    heroes = (Foe("Mira", -4, 5, "dead", "", 9, "Orc 3", 1), Foe("Pip", 8, 8, "fled"))
    told = tell(FightRecord(foes, (), heroes, 2, "retreat"))
    assert told.index("Mira killed") < told.index("a mortal blow") < told.index("Pip killed")
