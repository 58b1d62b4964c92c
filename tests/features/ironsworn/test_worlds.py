"""Whole things from a book's tables, and the launch."""

import json
from contextlib import suppress

import pytest

from soloterm.engine.play import Play
from soloterm.features.ironsworn.commands.generators import worlds
from soloterm.features.ironsworn.rules.worlds import _data
from soloterm.rules.dice.source import Dice
from soloterm.rules.errors import Refusal
from soloterm.rules.games.generators import choices
from soloterm.store.models import lists
from soloterm.store.models.fields import fields_of
from soloterm.store.models.lists import Element
from soloterm.story.generators import making
from tests.support.ironsworn import SALTMARSH, campaign, published


def _collection(path, parts):
    found = {"_id": f"oracle_collection:{path}", "type": "oracle_collection"}
    found |= {"name": path.rpartition("/")[2].title(), "contents": {}, "collections": {}}
    for key, part in parts.items():
        if key in ("enhances", "replaces"):
            found[key] = part
        elif isinstance(part, dict):
            found["collections"][key] = _collection(f"{path}/{key}", part)
        else:
            rows = [{"roll": {"min": n, "max": n}, "text": row} for n, row in enumerate(part, 1)]
            table = {"_id": f"oracle_rollable:{path}/{key}", "type": "oracle_rollable"}
            found["contents"][key] = table | {"name": key, "dice": f"1d{len(rows)}", "rows": rows}
    return found


def book(folder, book_id, oracles, ruleset=None):
    """A file of our own words, with its tables in the places that `oracles` gives."""
    document = {"_id": book_id, "datasworn_version": "0.2.0", "title": book_id.title()}
    document |= {"type": "expansion", "ruleset": ruleset} if ruleset else {"type": "ruleset"}
    document["oracles"] = {k: _collection(f"{book_id}/{k}", v) for k, v in oracles.items()}
    path = folder / f"{book_id}.json"
    path.write_text(json.dumps(document))
    return path


def by_region(word):
    return {region: [f"{word} {region}"] * 2 for region in ("terminus", "outlands", "expanse")}


VAULT = "[Old vault](datasworn:oracle_collection:starforged/precursor_vault) (orbital)"
SPACE = {
    "settlement": {
        "name": ["Tin", "Zinc"],
        "location": ["Orbital", "Deep Space"],
        "population": by_region("folk of the"),
        "trouble": ["Mould", "Leaks"],
    },
    "planet": {
        "class": ["Ice World", "Vital World"],
        "ice": {
            "name": ["Sleet", "Hail"],
            "observed_from_space": ["White", VAULT],
            "settlements": by_region("huts of the"),
        },
        "vital": {
            "name": ["Moss", "Fern"],
            "observed_from_space": ["Green", "Blue"],
            "diversity": ["Some", "Many"],
            "settlements": by_region("farms of the"),
        },
    },
    "precursor_vault": {"location": ["Orbital", "Deep Space"], "form": ["Ring", "Cube"]},
    "character": {"role": ["Cook", "Clerk"], "goal": ["Rest", "Leave"]},
}


@pytest.fixture
def space(tmp_path):
    with campaign(tmp_path, book(tmp_path, "starforged", SPACE)) as game:
        yield game


def fields(game, name):
    return game.view(lambda db: fields_of(db, lists.named(db, Element, name).id))


def test_a_settlement_is_rolled_by_its_region_and_offers_its_planet(space):
    reply = space.play("/gen set [1,1,1]")
    kept = {"region": "Outlands", "location": "Orbital", "population": "folk of the outlands"}
    assert fields(space, "Tin") == kept
    space.play(f"{reply.offers[0].line} [1,1,1]")
    assert fields(space, "Sleet")["settlements"] == "Orbital settlement — Tin"
    assert not space.play("/generate settlement Far deep space expanse").offers
    assert fields(space, "Far")["population"] == "folk of the expanse"
    assert "region: Expanse" in space.play("/generate settlement").text
    assert "Not yet rolled\n  trouble" in space.play("/about Tin").text
    assert "Leaks" in space.play("/generate Tin again:trouble [2]").text


def test_a_planet_follows_its_class_and_its_links(space):
    reply = space.play("/generate ice world terminus [1,2,1]")
    assert [offer.line for offer in reply.offers] == ["/generate vault location:orbital"]
    assert fields(space, "Sleet")["settlements"] == "huts of the terminus"
    assert "biomes" not in space.play("/about Sleet").text
    with pytest.raises(Refusal, match="no biomes, because of its class"):
        space.play("/generate Sleet again:biomes")
    space.play("/generate Sleet class:vital")
    assert fields(space, "Sleet")["settlements"] == "farms of the terminus"
    assert "biomes" in space.play("/about Sleet").text
    space.play("/undo")
    assert fields(space, "Sleet")["class"] == "Ice World"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("/generate dragon", "Choose settlement, planet, character, vault"),
        ("/generate planet region:void", "Choose Terminus, Outlands or Expanse"),
        ("/generate planet Tin", "is taken"),
        ("/launch dance", "not one step"),
        ("/launch vow Win rank:dangerous", "extreme or epic"),
        ("/launch settlement rank:epic", "takes no rank"),
        ("/launch connection Tin rank:dangerous", "Name a person"),
    ],
)
def test_bad_input_names_its_cause(space, line, cause):
    space.play("/generate settlement Tin")
    with pytest.raises(Refusal, match=cause):
        space.play(line)


def test_any_collection_of_a_pack_is_a_generator(space, tmp_path):
    mech = {
        "name": ["Anvil", "Tongs"],
        "class": ["Light", "Heavy"],
        "weapon": {"light": ["Dart", "Pin"], "heavy": ["Maul", "Ram"]},
        "heavy": {},
        "owner": by_region("baron of the"),
        "peril": ["Rust", "Fire"],
    }
    more = {"enhances": ["oracle_collection:starforged/character"], "hat": ["Cap", "Hood"]}
    pack = {"mechs": mech, "people": more, "planets": {"mood": ["Glum", "Glad"]}}
    space.play(f"/import {book(tmp_path, 'steel', pack, 'starforged')}")
    space.play("/generate heavy mech [2,1,1]")
    kept = {"region": "Outlands", "class": "Heavy", "weapon": "Maul"}
    assert fields(space, "Tongs") == kept | {"owner": "baron of the outlands"}
    assert "Fire" in space.play("/generate Tongs again:peril [2]").text
    space.play("/npc Oda")
    assert "Hood" in space.play("/generate Oda again:hat [2]").text
    assert "mood: Glad" in space.play("/generate steel planet [2]").text


def test_a_first_vow_of_a_high_rank_is_not_taken_for_the_background_vow(space):
    space.play("/launch inciting incident Stop the mould")
    space.play("/vow Stop the mould rank:extreme")
    lines = [offer.line for offer in space.offers()]
    assert '/vow "Stop the mould"' not in lines and "/launch vow " in lines


def test_a_step_reads_a_rank_or_a_field_that_has_no_key(space):
    space.play("/launch settlement Far deep space")
    assert fields(space, "Far")["location"] == "Deep Space" and "trouble" in fields(space, "Far")
    assert (
        "Oda is a troublesome connection" in space.play("/launch connection Oda troublesome").text
    )
    assert fields(space, "Oda").keys() == {"role", "goal", "home"}


def test_a_book_with_no_launch_has_the_usual_steps(tmp_path):
    with campaign(tmp_path, SALTMARSH) as game:
        assert game.play("/launch").text.startswith("The launch · 1 of 5 steps done")


@pytest.mark.parametrize(
    "names",
    [
        ["starforged-0.0.10"],
        ["starforged-0.2.0", "sundered_isles-0.2.0"],
        ["classic-0.0.10", "delve-0.0.10"],
    ],
)
def test_every_field_of_the_published_books_rolls_for_every_choice(tmp_path, names):
    def check(db):
        known, play = worlds(db).generators, Play(db, Dice(), game.path)
        for key, written in _data()["books"][names[-1].partition("-")[0]]["generators"].items():
            generator = known[key]
            assert written["fields"].keys() <= generator.fields.keys()
            for field, recipe in generator.fields.items():
                if recipe.by and not recipe.is_given and "-and-" not in recipe.by:
                    assert list(recipe.cases) == choices(generator, recipe.by)
                for way in recipe.ways() if recipe.choices else ():
                    table = way.table and play.tables.get(way.table.removeprefix("row:"))
                    rows = [row for row in table.rows if row.min] if table else []
                    for row in (row for row in rows if "twice" not in row.text):
                        assert any(c.lower() in row.text.lower() for c in recipe.choices), field
            for _ in range(3):
                values = making.rolling_of(play, generator).fill({}, generator.fields)
                assert not [v for v in values.values() if "{" in v or "](" in v or "/oracles" in v]

    with campaign(tmp_path, *map(published, names), hero="") as game:
        game.view(check)


@pytest.mark.parametrize(
    ("name", "cards", "expected"),
    [
        ("starforged-0.2.0", ["sprite"], ["'s backstory", "Starship", "connection", "Inciting"]),
        ("classic-0.2.0", ["archer", "veteran", "slayer"], ["shares a bond", "Inciting"]),
    ],
)
def test_the_first_offers_lead_through_the_whole_launch(tmp_path, name, cards, expected):
    typed = {"/hero ": ["Kira 3 2 2 1 1"], "/launch vow ": ["Avenge my crew"], "/asset": [*cards]}
    with campaign(tmp_path, published(name), hero="") as game:
        reply, said = game.play("/truths roll"), ""
        for _ in range(30):
            if reply.show and getattr(reply.show, "asks", False):
                line = reply.show.items[reply.show.selected].then
            else:
                line = [*reply.offers, *game.offers()][0].line
            if line == "/scene ":
                break
            with suppress(KeyError):
                line = f"{line} {typed[line].pop()}"
            reply = game.play(line)
            said += reply.text
        assert line == "/scene " and all(words in said for words in expected)
        assert "○" not in game.play("/launch").text


def test_the_long_keys_of_a_pack_keep_their_ends(space, tmp_path):
    tables = {
        "entities_mood": ["Glum", "Glad"],
        "what_is_seen_from_a_long_way_off_by_day": ["Smoke", "Dust"],
        "what_is_seen_from_a_long_way_off_by_night": ["Fire", "Sparks"],
    }
    space.play(f"/import {book(tmp_path, 'steel', {'entities': tables}, 'starforged')}")
    text = space.play("/generate entity [1,1,1]").text
    assert "\nmood: Glum" in text and "by day: Smoke" in text and "by night: Fire" in text
