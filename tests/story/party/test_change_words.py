"""Change lines read as a person would say them."""

import pytest

from soloterm.story.party.views.changes import Change, all_changes, told_together
from soloterm.story.party.views.party import heroes


@pytest.mark.parametrize(
    ("name", "aspect", "was", "now", "said"),
    [
        ("Kira", "asset", None, "Scoundrel", "Kira takes Scoundrel"),
        ("Kira", "asset", "Scoundrel", None, "Kira gives up Scoundrel"),
        ("Kira", "condition", None, "wounded", "Kira is now wounded"),
        ("Kira", "condition", "wounded", None, "Kira is no longer wounded"),
        ("Kira", "Ace abilities", "1", "1, 2", "Kira's Ace gains ability 2"),
        ("Kira", "Ace abilities", "1, 3", "none", "Kira's Ace loses abilities 1 and 3"),
        ("Kira", "spells", None, "Sleep", "Kira gains Sleep (spells)"),
        ("Kira", "spells", "Sleep", None, "Kira loses Sleep (spells)"),
        ("Wren", "status", "down", "up", "Wren is up again"),
        ("Wren", "status", "up", "down", "Wren is down"),
        ("Wren", "status", "unconscious", "dead", "Wren dies"),
        ("Vex", "condition", "lesser harm", None, "Vex no longer has lesser harm"),
        ("Mira", "level", 3, 4, "Mira reaches level 4"),
        ("Mira", "slots2", 3, 2, "Mira level 2 slots 3 → 2"),
        ("Mira", "max hitdice", 3, 4, "Mira max hit dice 3 → 4"),
        ("Chiton", "progress", "0 boxes", "2 ticks", "Chiton: progress is now 2 ticks"),
        ("Chiton", "track", "closed", "dangerous combat", "Reopened: Chiton"),
        ("Kira", "hp", 8, 5, "Kira hp 8 → 5"),
        ("Chiton", "track", None, "dangerous combat", "New dangerous combat: Chiton"),
        ("Chiton", "track", "dangerous combat", "closed", "Dangerous combat closed: Chiton"),
        ("Chiton", "track", "dangerous combat", None, "Dropped: Chiton"),
        ("rations", "", None, 8, "rations set to 8"),
        ("rations", "", 8, None, "rations removed"),
    ],
)
def test_a_change_in_words(name, aspect, was, now, said):
    assert Change(1, None, f"{name} {aspect}".strip(), was, now, None, "", aspect).line == said


def test_gear_and_worded_stats_are_told_in_sentences(game):
    game.play("/hero Pip hp:8 class:thief")
    for line in ("rope", "torch +3", "torch +2", "torch -1", "rope -1"):
        game.play(f"/gear Pip {line}")
    game.play("/hero Pip class:bard ac:5")
    assert [change.line for change in game.view(all_changes)] == [
        "Pip gains rope",
        "Pip gains torch ×3",
        "Pip gains torch ×2, and has 5",
        "Pip has torch ×4 left, from 5",
        "Pip no longer has rope",
        "Pip's class is now bard",
        "Pip's ac is now 5",
    ]


def test_a_run_of_changes_says_nothing_twice():
    run = [Change(1, None, f"{who} xp", 0, 50, None, "the ogre", "xp") for who in ("Ash", "Pip")]
    run.append(Change(1, None, "gold", 1, 9, None, "the ogre"))
    assert told_together(run) == ("Ash and Pip: xp 0 → 50", "gold 1 → 9 — the ogre")
    assert told_together(run, beneath="We rob the ogre.")[-1] == "gold 1 → 9"
    assert told_together(run, beneath="We rob the ogress.")[-1] == "gold 1 → 9 — the ogre"


def test_a_sheet_tells_of_temporary_hp_once(game):
    game.play("/set fights d20")
    game.play("/hero Pip hp:8 ac:12 temp:5")
    assert game.view(heroes)[0].stats["temp"] == 5
    assert game.play("/sheet Pip").text.count("temp") == 1
