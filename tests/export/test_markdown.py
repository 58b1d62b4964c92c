import re

import pytest
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from soloterm.export.markdown import escape, paragraphs
from tests.support.exporting import AWKWARD, exported
from tests.support.playing import play

READER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def test_a_scene_is_written_in_its_five_fields(full):
    text = exported(full, "markdown")
    scene = text[text.index("## Scene 1 — The Silent Mill") : text.index("## Scene 2")]
    assert re.findall(r"^\*\*(\w+)\*\*", scene, re.M) == ["Goal", "Oracle", "Turn", "Fixed", "Next"]
    assert "- Is the Miller honest with me? · *even · 6, 3* → **No, but** — he wants to be" in scene
    assert "> Kaede attacks Ogumo" in scene
    assert "~~the miller works alone~~ · no longer true since scene 2" in scene
    dictionary = text.partition("## World dictionary")[2]
    assert "an Ogumo nests" in dictionary
    assert "works alone" not in dictionary
    assert "┌" in text.partition("## The Old Race")[2]


def test_story_only_keeps_the_words_and_hides_the_dice(full):
    text = exported(full, "markdown", story=True)
    assert "Is the Miller honest with me? → **No, but** — he wants to be" in text
    assert "climb to the loft → **success**" in text
    assert "One cut lands" in text
    for dice in ("6, 3", "d20", "2d6", "vs 13", "17", "likely"):
        assert dice not in text.partition("## Scene 2")[0]


def test_ordinary_punctuation_is_left_as_typed(game):
    line = f"{AWKWARD} snake_case, 3 > 2 & co. (50% off!) 10:30"
    game.play(f"/write {line}")
    assert line in exported(game.path, "markdown")


MARKS = [*"\\`*_[]()<>#!|~-+=:.&;1 a\n", "\n\n", "    ", "&amp;", "<b>", "1. ", "---", "[a]: b"]


@hypothesis_settings(max_examples=400)
@given(st.lists(st.sampled_from(MARKS), max_size=9).map("".join))
def test_any_text_renders_as_itself(text):
    tokens = READER.parse(paragraphs(escape(text)))
    assert {token.type for token in tokens} <= {"paragraph_open", "inline", "paragraph_close"}
    inline = [child for token in tokens for child in token.children or ()]
    assert {child.type for child in inline} <= {"text", "hardbreak"}
    assert "".join("".join(child.content for child in inline).split()) == "".join(text.split())


@pytest.mark.parametrize("name", ["markdown", "lonelog", "html", "obsidian", "json"])
def test_every_format_takes_an_empty_campaign_and_an_empty_scene(game, name):
    assert "Test" in str(exported(game.path, name))
    play(game, "/scene Quiet")
    assert "Quiet" in str(exported(game.path, name))


def test_the_story_tells_a_check_as_fate_left_it(game):
    play(game, "/set rules yoma", "/hero Kaede", "2d10 vs 12 climb [7,4]", "Up.", "/fate 1 +1")
    story = exported(game.path, "markdown", story=True)
    assert "success" in story and "failure" not in story


def test_the_story_asks_its_questions_where_they_were_asked(game):
    play(game, "I knock.", "Is she in?", "She opens.")
    story = exported(game.path, "markdown", story=True)
    assert story.index("I knock") < story.index("Is she in") < story.index("She opens")
