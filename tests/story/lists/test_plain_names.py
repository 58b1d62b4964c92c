"""Names count without an @: whole, by one word, by an alias, and through a pronoun."""

import json

import pytest

from soloterm.store import cast
from soloterm.story.journal import views as journal
from tests.support.exporting import exported, run
from tests.support.playing import play, refused


def named(game, text):
    members = game.view(cast.everyone).members
    return [members[naming.element].name for naming in game.view(cast.named_in, text)]


def facts(game, name):
    (element,) = game.view(cast.everyone).called(name)
    return [entry.text for entry in game.view(cast.entries_naming, element, fields=[4])]


def elements(game):
    return {e["name"]: e["aliases"] for e in json.loads(exported(game.path, "json"))["elements"]}


@pytest.mark.parametrize(
    ("text", "who"),
    [
        ("aldous fenn waits", ["Aldous Fenn"]),
        ("Fenn's boat and the Miller", ["Aldous Fenn", "Miller"]),
        ("the miller eats Fennel", []),
        ("Salt is dear at the Salt Guild", ["Salt Guild"]),
        ("Captain Bly hails Inés", ["Captain Ines Marsh"]),
        ("楓は待つ", ["楓"]),
    ],
)
def test_who_a_text_names(game, text, who):
    play(
        game, '@"Aldous Fenn" @Miller @"Captain Ines Marsh" @楓', "/element Salt Guild kind:faction"
    )
    assert named(game, text) == who


def test_earlier_facts_old_names_and_pronouns_count(game):
    play(game, "! Corin owes 40 gp", "! He limps", "! it rains", "! She sings", "/element Corin")
    game.play("/rename Corin Corwin")
    assert facts(game, "Corwin") == ["He limps", "Corin owes 40 gp"]
    assert "He limps" in game.play("/facts Corwin").text
    game.play("@Corin pays")
    assert elements(game) == {"Corwin": ["Corin"]}
    play(game, "/undo", "/undo")
    assert elements(game) == {"Corin": []}


def test_one_word_links_the_one_who_has_it_and_else_nobody(game):
    game.play('@"Ines Marsh" and @"Odo Marsh"')
    assert "links Ines Marsh" in game.preview("@Ines waves").text
    assert "could be Ines Marsh or Odo Marsh" in str(game.preview("@Marsh waves"))
    assert "names Odo Marsh" in str(game.preview("Then Odo waves"))
    play(game, "! @Ines waves", "! @Marsh waves", '@"Ines Vale" arrives')
    assert list(elements(game)) == ["Ines Marsh", "Odo Marsh", "Ines Vale"]
    assert facts(game, "Ines Marsh") == ["@Ines waves"]


def test_aliases_are_given_refused_limited_and_taken_away(game):
    play(game, '@Tom and @"Ines Marsh"', "! the ferryman lies", "/alias Tom the ferryman")
    assert facts(game, "Tom") == ["the ferryman lies"]
    assert "taken, by Tom" in refused(game, "/alias Ines The Ferryman")
    assert "taken, by Ines Marsh" in refused(game, "/alias Tom Marsh")
    game.play("/alias Tom the ferryman off")
    assert facts(game, "Tom") == []
    play(game, *(f"/alias Tom Tom{number}" for number in range(20)))
    assert "limit" in refused(game, "/alias Tom Thomas")


def test_a_hero_is_one_of_the_cast_and_on_no_list(game, tmp_path):
    play(game, "/hero Pip", "! @Pip waves", "/rename Pip Pippa")
    assert (elements(game), facts(game, "Pippa")) == ({}, ["@Pip waves"])
    assert "hero" in refused(game, "/prune Pippa")
    run("export", game.path, "--format", "obsidian", "-o", tmp_path / "vault")
    (note,) = (tmp_path / "vault").rglob("Pip*.md")
    assert note.parent.name == "Heroes" and "[[Pippa|Pip]] waves" in note.read_text("utf-8")


@pytest.mark.parametrize("command", ["element", "hero"])
def test_a_namesake_is_new_and_offers_to_merge(game, command):
    game.play('! @"Ines Marsh" sails')
    game.play(game.play(f"/{command} Ines").offers[0].line)
    assert [member.name for member in game.view(cast.everyone).members.values()] == ["Ines Marsh"]
    assert facts(game, "Ines") == ['@"Ines Marsh" sails']


def test_a_name_that_keeps_coming_up_is_offered_once(game):
    offered = []
    for line in ["Suddenly, Odo waves.", "Suddenly, Odo sings."] * 3:
        game.play(line)
        offered.append([o.line for o in game.offers() if o.line.startswith("/element")])
    assert offered == [[], [], ["/element Odo"], [], [], []]


@pytest.mark.parametrize("result", ["No", "Heavy rain"])
def test_a_table_result_that_is_no_name_is_not_offered(game, result):
    reply = play(game, f"/savetable Skies: {result}", "/table skies")
    assert [offer.label for offer in reply.offers] == ["roll again"]


def test_a_first_name_saves_from_pruning_and_shows_in_the_journal(game):
    play(game, '@"Ines Marsh" and @Odo', *(f"/scene {n}th" for n in range(5)), "Ines waves.")
    assert game.play("/prune all:yes").text == "Pruned: Odo"
    assert game.view(journal.walk, journal.END, True, 1)[0].names == ("Ines",)


def test_a_word_of_a_name_within_a_strangers_name_is_not_theirs(game):
    play(
        game, "/element Aldous Fenn", "! we met Mara Fenn", "! Aldous Crane left", "! Then Fenn ran"
    )
    known = game.play("/about Aldous Fenn").text
    assert "Then Fenn ran" in known and "Mara" not in known and "Crane" not in known


def test_a_script_hears_that_an_ambiguous_link_links_nobody(game):
    said = play(game, "/element Aldous Fenn", "/element Mara Fenn", "@Fenn waves.").text
    assert "@Fenn could be Aldous Fenn or Mara Fenn, so it links nobody" in said


def test_a_spelling_goes_back_to_its_earlier_owner_when_a_stronger_claim_is_undone(game):
    def meant(name):
        known = game.view(cast.everyone)
        return [known.members[owner].name for owner in known.called(name)]

    game.play('/element "Zora Quill"')
    assert meant("Quill") == ["Zora Quill"]
    game.play('/element "Yan Quill"')
    assert meant("Quill") == ["Zora Quill", "Yan Quill"]
    game.play('/alias "Yan Quill" Quill')
    assert meant("Quill") == ["Yan Quill"]
    game.play("/undo")
    game.play("/undo")
    assert (meant("Quill"), meant("Yan")) == (["Zora Quill"], [])


def test_facts_that_open_with_a_pronoun_are_found_wherever_the_search_pauses(game, monkeypatch):
    lines = ["! Zora keeps bees", "! She sells wax", "! She owes rent", "! Rain is due"]
    for line in ("/element Zora", *lines, "! She is a stranger", "Dusk falls."):
        game.play(line)
    (zora,) = game.view(cast.everyone).called("Zora")
    for size in range(1, 7):
        monkeypatch.setattr(cast, "_FIRST_STRETCH", size)
        found = [entry.text for entry in game.view(cast.entries_naming, zora)]
        assert found == ["She owes rent", "She sells wax", "Zora keeps bees"]
