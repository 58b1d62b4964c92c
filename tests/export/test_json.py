import json

import pytest

from soloterm.game import Game
from tests.support.exporting import AWKWARD, exported, run
from tests.support.playing import dump, play


@pytest.fixture(scope="module")
def text(full):
    return exported(full, "json")


def test_the_summary_has_the_documented_keys(text):
    campaign = json.loads(text)
    first = campaign["scenes"][0]
    assert campaign["title"] == "The Salt Road"
    assert (first["number"], first["goal"]) == (1, "learn why the wheel has stopped")
    assert first["oracle"][0] == {
        "text": "Is the @Miller honest with me? · even · 6, 3 → No, but — he wants to be",
        "faces": [6, 3],
        "total": 9,
        "outcomes": ["no-but"],
    }
    assert first["fixed"][1] == {"text": "the miller works alone", "retconned": 2}
    assert first["next"] == [{"text": "where is the miller's carter?"}]
    assert campaign["threads"][0].items() >= {"name": "Find the carter", "status": "active"}.items()
    assert [(e["name"], e["kind"]) for e in campaign["elements"]][1] == ("Salt Guild", "faction")
    assert campaign["heroes"][0].items() >= {"name": "Kaede", "xp": 0, "status": "up"}.items()
    assert (campaign["fight"]["round"], campaign["fight"]["active"]) == (1, "Kaede")
    assert [unit["name"] for unit in campaign["fight"]["combatants"]] == ["Kaede", "Gaki"]
    assert 2 in [way["to"] for way in campaign["dungeons"][0]["rooms"][0]["exits"]]


def test_an_export_turns_back_into_an_equal_campaign_that_plays_on(full, text, tmp_path):
    source, copy = tmp_path / "salt.json", tmp_path / "copy.solo"
    source.write_text(text, encoding="utf-8-sig")
    assert run("new", copy, "--from", source).exit_code == 0
    rows = dump(full)
    assert all(rows[table] for table in ("entry", "link", "hero", "combatant", "room", "owntable"))
    assert dump(copy) == rows
    assert exported(copy, "json") == text
    with Game.open(copy) as game:
        assert game.play("Does an Ogumo nest in the mill?").related
        assert game.play("/attack Gaki [9,8]").outcomes[0] == "hit"


def test_awkward_text_comes_back_the_same(game, tmp_path):
    play(game, f"/set title {AWKWARD}", f"! {AWKWARD}", f"/element {AWKWARD}")
    assert run("export", game.path, "--format", "json", "-o", tmp_path / "a.json").exit_code == 0
    assert run("new", tmp_path / "b.solo", "--from", tmp_path / "a.json").exit_code == 0
    assert dump(tmp_path / "b.solo") == dump(game.path)
    assert json.loads(exported(tmp_path / "b.solo", "json"))["title"] == AWKWARD


def changed(table, **values):
    return lambda campaign: campaign["records"][table][0].update(values)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda campaign: campaign.pop("records"), "not a soloterm export"),
        (lambda campaign: campaign.update(version=999), "newer soloterm"),
        (lambda campaign: campaign.update(title="Edited"), "“title” does not agree"),
        (lambda campaign: campaign["records"].pop("entry"), "records.entry is missing"),
        (lambda campaign: campaign["records"].update(odd=[]), "records.odd"),
        (lambda campaign: campaign["records"]["entry"].append(3), "is not an object"),
        (lambda campaign: campaign["records"]["room"].pop(1), "damaged"),
        (changed("entry", text=5), "records.entry[0].text should be text"),
        (changed("entry", id=10**30), "should be a whole number"),
        (changed("entry", colour="red"), "colour is unknown"),
        (changed("entry", scene=99), "refers to a missing row"),
        (changed("entry", id=2), "repeats a row"),
        (changed("entry", field=9), "cannot be read"),
        (changed("entry", dice="[1]"), "cannot be read"),
        (changed("hero", sheet='{"wings":2}'), "cannot be read"),
        (changed("thread", status="odd"), "no such status"),
        (changed("state", value="{"), "cannot be read"),
        (changed("owntable", rows="[[]]"), "cannot be read"),
    ],
)
def test_a_damaged_export_is_named_and_creates_nothing(text, tmp_path, damage, cause):
    campaign = json.loads(text)
    damage(campaign)
    (tmp_path / "bad.json").write_text(json.dumps(campaign))
    result = run("new", tmp_path / "copy.solo", "--from", tmp_path / "bad.json")
    assert result.exit_code == 2
    assert cause in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["bad.json"]


@pytest.mark.parametrize(
    "content",
    [b"", b"[]", b'{"title": "x"}', b'{"format": "solo', b"\xff\x00\xfe", b"[" * 10**5],
    ids=range(6),
)
def test_a_foreign_file_creates_nothing(tmp_path, content):
    (tmp_path / "other.json").write_bytes(content)
    result = run("new", tmp_path / "deep" / "copy.solo", "--from", tmp_path / "other.json")
    assert (result.exit_code, "other.json is not" in result.stderr) == (2, True)
    assert not (tmp_path / "deep").exists()


def test_restoring_never_overwrites_and_can_retitle(game, text, tmp_path):
    source = tmp_path / "salt.json"
    source.write_text(text, encoding="utf-8")
    before = game.path.read_bytes()
    assert run("new", game.path, "--from", source).exit_code == 2
    assert game.path.read_bytes() == before
    assert run("new", tmp_path / "b.solo", "--from", source, "--rules", "solus").exit_code == 2
    assert run("new", tmp_path / "b.solo", "--from", source, "--title", "Again").exit_code == 0
    assert json.loads(exported(tmp_path / "b.solo", "json"))["title"] == "Again"
