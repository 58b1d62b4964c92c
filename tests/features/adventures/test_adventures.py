"""Playing adventures, gamebooks and prompts, with nothing seen before its time."""

import pytest

from soloterm.features.adventures.rules.leads import leads_in, track_dice
from soloterm.features.adventures.rules.parts import is_for_playing, outline_of
from soloterm.features.books import shelf
from soloterm.features.books.document import Paragraph
from soloterm.features.books.readers.reading import book_from, read_book
from soloterm.game import Game
from soloterm.rules.errors import Ambiguous, Refusal
from tests.support.exporting import rendered
from tests.support.pdfs import BOLD, pdf
from tests.support.pdfs import text as printed
from tests.support.playing import dump, play, refused, texts
from tests.support.samples import sample
from tests.support.screen import on_screen

MODULE = """\
# The Mill

The miller is a zorblat.

## Adventure Background

A zorblat ate the carter. The characters do not know this.

## 1. Yard

> The wheel has stopped.

Two **goblins** and a **wolf** lurk behind the cart. A door leads north to area 2.

Each creature that wades must make a DC 12 Dexterity saving throw or take 1d4 cold damage.

### Treasure

The cart holds 30 gp and a silver cup worth 25 gp.

## 2. Store

Sacks line the walls. A zorblat hides among them. It is asleep.

> **GM note:** The zorblat lies.

## 3. Zorblat Nest

> A zorblat!

Three **zorblats** attack.

| d4 | Zorblat mood |
|---|---|
| 1-2 | zorblat rage |
| 3-4 | zorblat calm |

## Conclusion

The zorblat is gone.

## Appendix

### Zorblat

6 HP, 1 Armor, bite (d6)
"""
GAMEBOOK = """\
1

A fork. Roll 2d6 for luck. If you go left, turn to 3. To go right, turn to 2.

2

A dead end. Turn back to 1.

3

GOBLIN SKILL 5 STAMINA 6

If you win, turn to 4.

4

You are home.
"""
PROMPTS = "# Years\n\nTo find a prompt, roll a d10 and subtract a d6.\n\n" + "".join(
    f"## {n}{visit}\n\nWhat do you lose in year {n}{visit}?\n\n"
    for n in range(1, 7)
    for visit in "ab"
)


def begin(game, text, name="mill.md"):
    path = game.path.with_name(name)
    path.write_text(text, encoding="utf-8")
    imported = game.play(f'/import "{path}" as:adventure')
    return imported, game.play(imported.offers[0].line)


def lines(game):
    return [offer.line for offer in game.offers()]


def test_no_route_shows_what_has_not_been_reached(game):
    seen = [*begin(game, MODULE), game.play("/reveal all:yes"), game.play("/go north")]
    assert "Sacks line the walls." in seen[-1].text
    starts = [
        "/go ",
        "/go z",
        "/go 3",
        "/go conc",
        "/adventure ",
        "/foe z",
        "/table z",
        "/lookup z",
    ]
    for line in [*starts, "/go", "/reveal", "/loot", "/library ", "@z"]:
        seen += [game.complete(line), game.preview(line)]
    lookups = ["/find zorb", "/lookup zorb", "/lookup nest", "/bestiary", "/table", "/library"]
    for line in [*lookups, "/go 9", "/go z", "/go adv", "/map", "/recap", "/adventure", "Who ate?"]:
        try:
            seen.append(game.play(line))
        except Refusal as refusal:
            seen.append(str(refusal))
    seen += [game.offers(), dump(game.path)]
    seen += [game.view(rendered, name) for name in ("markdown", "html", "lonelog", "obsidian")]
    assert [each for each in seen if "zorbl" in repr(each).lower()] == []
    assert game.preview("/go zorb").text == game.preview("/go quux").text.replace("quux", "zorb")
    assert "zorblat hides" in game.play("/reveal").text


def test_the_shown_text_makes_offers_until_they_are_done(game):
    play(game, "/hero Tam hp:20", "/hero Pip hp:20")
    begin(game, MODULE)
    assert lines(game)[:2] == ["/reveal", "/go"]
    game.play("/reveal")
    assert lines(game)[:2] == ["/foe Goblin count:2", "/foe Wolf count:1"]
    assert game.play("/foe 2 goblins").offers[0].line == "/foe Wolf count:1"
    play(game, "/foe Wolf", "/fight")
    assert "fight is under way" in refused(game, "/go 2")
    play(game, "/endfight", "/reveal")
    game.play(lines(game)[0] + " [18,3]")
    assert lines(game)[:2] == ["/damage Pip 1d4", "/reveal"]
    play(game, "/damage Pip 1d4", "/reveal")
    assert "Took silver cup, 30 gp. The purse holds 30" in game.play(lines(game)[0]).text
    assert lines(game)[0] == "/go 2"
    assert "no treasure" in refused(game, "/loot")
    game.play("/undo")
    assert lines(game)[0] == "/loot"


def test_treasure_is_not_offered_after_running_away(game):
    play(game, "/hero Tam hp:20", "/region Vale")
    begin(game, MODULE)
    play(game, "/reveal", "/foe Goblin", "/foe Wolf", "/fight", "/flee all", "/endfight")
    play(game, "/reveal", "/reveal")
    assert "/loot" not in lines(game)
    play(game, "/foe Goblin", "/fight", "/endfight")
    assert "/loot" in lines(game)
    assert "Sacks" in game.play("/go north").text  # and not a step across the hex map


def test_a_books_foe_arrives_with_its_figures_once_it_is_named(game):
    begin(game, MODULE)
    play(game, "/go zorblat n", "/reveal")
    assert "Zorblat 3 (z3) 6/6" in game.play(lines(game)[0]).text


def test_the_way_walked_lasts_without_the_library(game):
    begin(game, MODULE)
    play(game, "/go 2", "/back", "/go 3", "/leave")
    assert "Back in The Mill, at 3. Zorblat Nest" in game.play("/adventure").text
    shelf.forget("The Mill")
    with Game.open(game.path) as again:
        assert again.play("/map").text.split("\n")[1:] == [
            "○ 1. Yard",
            "├─○ 2. Store",
            "● 3. Zorblat Nest",
        ]
        assert "Import its file again" in refused(again, "/go")


def test_a_module_is_asked_about_and_a_journal_is_not(game):
    path = game.path.with_name("mill.md")
    path.write_text(MODULE, encoding="utf-8")
    with pytest.raises(Ambiguous) as asked:
        game.play(f'/import "{path}"')
    assert "as:adventure" in str(asked.value)
    assert "zorbl" not in str(asked.value).lower()
    diary = "".join(f"## {n}\n\nWe walked on. Was it far?\n\n> Yes, but\n\n" for n in range(1, 7))
    assert not is_for_playing(book_from(diary, "diary.md"))


def test_a_folder_is_one_book_and_leaves_a_rulebook_of_its_name_alone(game):
    shelf.keep(book_from("# Mill\n\n## Flour\n\nIt burns.", "rules.md"), "rules")
    (folder := game.path.with_name("Mill")).mkdir()
    for name in ("1 Yard", "2 Loft"):
        text = f"> The {name[2:]} is dark.\n\nThe characters must make a DC 12 Wisdom check."
        (folder / f"{name}.md").write_text(text, encoding="utf-8")
    assert "looks like an adventure" in refused(game, f'/import "{folder}"')
    assert "Yard is dark" in play(game, f'/import "{folder}" as:adventure', "/adventure").text
    assert [label.title for label in shelf.labels()] == ["Mill", "Mill (adventure)"]


def test_rooms_in_a_list_or_under_bare_numbers_stay_hidden():
    room = "The floor is wet, and the air smells of old iron. A pit trap lies under the mat."
    listed = "# Cave\n\n## Key\n\n" + "".join(f"{n}. Hall: {room}\n" for n in range(1, 7))
    headed = "".join(f"## Room {n}\n\n{room}\n\n" for n in range(1, 7))
    for text in (listed, headed):
        outline = outline_of(book_from(text, "cave.md"))
        assert [part.number for part in outline.with_role("play")] == list("123456")
        assert [step[0].text[:9] for step in outline.start.steps] == ["The floor", "A pit tra"]


@pytest.mark.parametrize(
    "text",
    [
        "A coffin lies here. If they open it, read:\n\n> A ghoul!",
        "> [!secret] The truth\n> A ghoul!\n\n> [!note]+ Read Aloud\n> A coffin lies here.",
        "> A coffin lies here.\n\n> ##### Sidebar\n> A ghoul!",
        "A ghoul! Read or paraphrase the following:\n\nA coffin lies here.",
        "A ghoul!\n\n{{descriptive\nA coffin lies here.\n}}",
    ],
)
def test_only_the_heroes_text_is_shown_on_entering(text):
    outline = outline_of(book_from(f"## 1. Crypt\n\n{text}\n\n## 2. Hall\n\nBare.", "crypt.md"))
    crypt, _ = outline.parts
    assert [each.text for each in crypt.steps[0]] == ["A coffin lies here."]
    assert "A ghoul!" in repr(crypt.steps[1:])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A DC 15 Wisdom (Perception) check finds it.", [("check", "perception", "15")]),
        ("It takes a Strength check (DC 12) to lift.", [("check", "str", "12")]),
        ("Make a DEX save.", [("save", "dex", "")]),
        ("1d4 goblins guard it.", [("foe", "Goblin", "1d4")]),
        ("3 moles (AC 7, HD 1, dmg 1d6) dig.", [("foe", "Mole", "3")]),
        ("A painting of the goblin king hangs here.", []),
        ("It holds 1,200 sp.", [("coins", "sp", "1200")]),
        ("It holds 3 gems worth 10 gp each.", [("item", "3 gems", "30")]),
        ("There are 6 gold candlesticks.", []),
        ("Roll two dice.", [("dice", "2d6", "")]),
    ],
)  # fmt: skip
def test_what_a_sentence_calls_for(text, expected):
    found = leads_in((Paragraph(text),), ["Goblin"])
    assert [(lead.kind, lead.what, lead.amount) for lead in found] == expected


def test_a_gamebook_offers_its_choices_and_leaves_its_dice_as_prose(game):
    _, first = begin(game, GAMEBOOK, "fork.txt")
    assert "Roll 2d6 for luck." in first.text
    assert not first.faces
    assert [(each.line, each.label) for each in game.offers()][1:3] == [
        ("/go 3", "3: If you go left"),
        ("/go 2", "2: To go right"),
    ]
    assert "Say which: 3 or 2" in refused(game, "/go")
    assert "A dead end" in game.play("2").text
    assert "A fork" in game.play("/go").text
    game.play("turn to 3")
    assert lines(game)[0] == "/set rules gamebook"
    game.play(lines(game)[0])
    assert lines(game)[0] == "/foe Goblin count:1 skill:5 hp:6"
    game.play("/go 4")
    assert lines(game)[0] == "/leave"


def test_dice_move_along_prompts_and_each_visit_has_its_own_entry(game):
    begin(game, PROMPTS)
    for line, prompt in [("", "1a"), ("[5,3]", "3a"), ("[2,2]", "3b"), ("[4,4]", "4a")]:
        assert f"year {prompt}?" in game.play(f"/go {line}").text
    for line, prompt in [("[1,6]", "1b"), ("+1", "2a"), ("d6 [6]", "6a")]:
        assert f"year {prompt}?" in game.play(f"/go {line}").text
    assert lines(game)[0] == "/leave"
    assert track_dice("Subtract the d6 from the d10.") == "d10-d6"


def test_our_journaling_game_ends_with_the_third_king_or_the_tower(game):
    play(game, "/adventure last collection", "/go", "/go [KH]", "/draw [KD]", "/go [2H]")
    assert "drawn already" in refused(game, "/go [KH]")
    assert lines(game)[:2] == ["/pull", "/go"]
    assert "2 lost, 6 left" in game.play("/pull [1,1,2,3,4,5,6,6]").text
    game.play("/go [KS]")
    assert "The Answer" in game.play(lines(game)[0]).text
    play(game, "/undo", "/undo")
    assert "the only light in the valley" in game.play("/pull [1,1,1,1,1,1]").text
    assert lines(game)[0] == "/leave"
    assert "has fallen" in refused(game, "/pull")


def take_first_offers(game):
    """Play to the end, sending each foe away unfought."""
    for _ in range(80):
        line = lines(game)[0]
        game.play("/endfight" if line == "/fight" else line)
        if line == "/leave":
            return [text.split("**")[1] for text in texts(game) if text.startswith("**")]
    return pytest.fail("the first offers never reach the end")


def test_first_offers_play_our_adventure_to_its_end(game):
    play(game, "/hero Tam hp:30", "/adventure bees")
    assert take_first_offers(game) == [
        *("The Churchyard", "1. Bee Garden", "2. Old Thorn", "3. Drain", "6. Mead Cellar"),
        *("5. Kitchen", "Conclusion"),
    ]


def test_a_published_adventure_is_played_in_order(game):
    path = sample("books/lazy-gm.pdf")
    play(game, "/hero Tam hp:30", f'/import "{path}" as:adventure', "/adventure")
    assert [title for title in take_first_offers(game) if title != "Area Aspects:"] == [
        *("Start", "The Tangles", "Shattered Door", "Broken Hall", "Shadowed Reaches"),
        *("Sunken Cellars", "Mud Pit", "Lost Throne", "Concluding the Adventure"),
    ]
    story = "\n".join(texts(game))
    assert story.index("Ralavaz languishes") < story.index("his brother Gardren")


async def test_begin_offers_our_adventure_and_the_map_walks_it(game):
    async with on_screen(game) as screen:
        await screen.play("/begin")
        await screen.press("up", "up", "up", "enter")
        await screen.wait_for("The sexton of Ansty")
        await screen.press("f5", "1")
        await screen.wait_for("● 1. Bee Garden")


ANTHOLOGY = (
    "# Fen Tales\n\nAdvice.\n\n"
    + "".join(f"## Rule {n}\n\nWading is slow.\n\n" for n in range(6))
    + "## The Mill\n\n### Start\n\n> Rain.\n\nSee the “Secrets” section.\n\n"
    "### Secrets\n\nThe miller is a zorblat.\n\n"
    "### Weir\n\n> Foam.\n\nEach creature must make a DC 13 Constitution saving throw or take "
    "1d4 poison damage and be poisoned for 1 hour.\n\nTwo **goblins** lurk here.\n\n"
    "### Conclusion\n\nIt ends.\n"
)


@pytest.mark.parametrize("uses", [("rules", "adventure"), ("adventure", "rules")])
def test_one_file_is_a_rulebook_and_a_hidden_adventure_in_either_order(game, tmp_path, uses):
    (tmp_path / "fen.md").write_text(ANTHOLOGY, encoding="utf-8")
    first, _ = (game.play(f'/import "{tmp_path / "fen.md"}" as:{use}') for use in uses)
    assert first.offers[-1].line.endswith("as:rules") == (uses[0] == "adventure")
    assert "Wading is slow" in game.play("/lookup wading").text
    assert "Nothing matches" in refused(game, "/lookup zorblat")
    assert "Did you mean wading" in refused(game, "/lookup wadnig")
    assert "zorblat" not in refused(game, "/lookup zorblta")


def test_a_failed_save_offers_its_condition_and_foes_do_not_follow_the_party(game):
    play(game, "/set rules d20", "/hero Ann hp:20", "/hero Bo hp:20")
    begin(game, ANTHOLOGY)
    play(game, "/read", "/go", "/reveal")
    assert not any(line.startswith("/condition") for line in lines(game))
    game.play(f"{lines(game)[0]} [2,19]")
    game.play(lines(game)[0])
    assert [line for line in lines(game) if "poisoned" in line] == ["/condition Ann poisoned 600"]
    play(game, "/condition Ann poisoned", "/reveal")
    assert "/condition Ann poisoned 600" not in lines(game)
    game.play("/foe Goblin")
    assert "Foes are waiting" in refused(game, "/go")
    game.play("/endfight")
    assert "zorblat" in game.play("read secrets").text + game.play("/reveal").text


def test_a_large_folder_is_asked_about_before_it_is_shown(game, tmp_path):
    (folder := tmp_path / "rooms").mkdir()
    for n in range(1, 161):
        text = "> Dust.\n\nThe characters find a zorblat with a DC 10 check."
        (folder / f"{n}. Cell.md").write_text(text, encoding="utf-8")
    with pytest.raises(Ambiguous, match="looks like an adventure"):
        game.play(f'/import "{folder}"')


def test_a_map_with_labels_and_no_keyed_places_is_refused_as_an_adventure(game, tmp_path):
    places = [(72 + 130 * (n * 3 % 4), 80 + 130 * (n * 2 % 5)) for n in range(20)]
    page = [printed(x, y, "Old Weir", 16, BOLD) for x, y in places]
    page += [printed(x, y + 45, "It holds many fat eels.") for x, y in places[::-1]]
    (tmp_path / "map.pdf").write_bytes(pdf([page]))
    assert "scattered over a map" in refused(game, f'/import "{tmp_path / "map.pdf"}" as:adventure')


UNNUMBERED = """\
## Secrets
The zorblat did it.

## Start
> Rain falls.

Villagers tell what is in the “Secrets” section.

## Marsh
> Weeds grow.

Each creature must make a DC 13 Constitution saving throw or take 1d4 poison damage \
and be poisoned for 1 hour.

## Conclusion
It is over.
"""


@pytest.mark.parametrize("go", ["/go ", ""])
def test_a_number_means_the_way_that_the_map_lists_by_it(game, go):
    begin(game, UNNUMBERED)
    game.play("/reveal")
    assert "/go 2 will read “Secrets”" in refused(game, "/go 3")
    assert game.play(f"{go}2").headline == "Secrets"
    assert game.play(f"{go}1").headline == "Marsh"
    assert game.play("/go ending" if go else "go on to the ending").headline == "Conclusion"


def test_a_condition_lasts_as_long_as_the_text_says_and_no_town_is_offered(game):
    play(game, "/set rules d20", "/hero Ann hp:99", "/count gold 5")
    assert "/town" in lines(game)
    begin(game, UNNUMBERED)
    play(game, "/go", "/reveal")
    assert "/town" not in lines(game)
    game.play("/roll d20 vs 13 [1]")
    poison = next(each for each in game.offers() if "poisoned" in each.line)
    assert poison.label.endswith("is poisoned for 1 hour")
    game.play(poison.line)
    assert poison.line not in lines(game)
    play(game, '/condition "" blinded 2', "/foe Goblin", "/fight", "/endfight")
    assert "no longer poisoned" in game.play("/rest short").text


@pytest.mark.parametrize("rules", ["solus", "cairn"])
def test_damage_of_a_kind_can_be_taken_in_a_game_that_has_no_kinds(game, rules):
    play(game, f"/set rules {rules}", "/hero Ann hp:20")
    begin(game, UNNUMBERED)
    play(game, "/go", "/reveal", "/roll d20-30 vs 13")
    assert "17/20" in game.play(f"{lines(game)[0]} [3]").text


@pytest.mark.parametrize(
    ("low", "high", "face"),
    [
        ("If you roll 1-3", "If you roll 4-6", 4),
        ("If you roll a 1 or 2", "If you roll 3, 4, 5 or 6", 5),
        ("If the number is 3 or less", "If it is 4 or more", 6),
        ("If the result is odd", "If you roll an even number", 2),
        ("On a 1", "If you roll between 2 and 6", 3),
    ],
)
def test_a_roll_closes_the_ways_that_it_rules_out(game, low, high, face):
    first = f"1\n\nRoll one die. {low}, turn to 2. {high}, turn to 3. To leave, turn to 4.\n\n"
    begin(game, first + GAMEBOOK[GAMEBOOK.index("2\n\nA dead") :], "fork.txt")
    game.play(f"{lines(game)[0]} [{face}]")
    assert lines(game)[:2] == ["/go 3", "/go 4"]
    game.play("/undo")
    game.play(f"{lines(game)[0]} [1]")
    assert lines(game)[:2] == ["/go 2", "/go 4"]


@pytest.mark.parametrize(("dice", "way"), [("4,5", "/go 2"), ("5,5", "/go 3")])
def test_a_gamebook_tests_luck_and_takes_stamina(game, dice, way):
    game.play("/hero Ash hp:18 luck:9")
    first = (
        "THE WELL\n\nHOW TO PLAY\n\nRead.\n\n1\n\nLose 4 STAMINA points. Test your Luck. "
        "If you are Lucky, turn to 2. If you are Unlucky, turn to 3.\n\n"
    )
    imported, _ = begin(game, first + GAMEBOOK[GAMEBOOK.index("2\n\nA dead") :], "fork.txt")
    assert imported.text.startswith("THE WELL is a gamebook")
    game.play("/go")
    assert "14/18" in game.play(lines(game)[0]).text
    game.play(f"{lines(game)[0]} [{dice}]")
    assert "luck 8" in game.play(lines(game)[0]).text
    assert [line for line in lines(game) if line.startswith("/go ")] == [way]


def test_prompts_that_never_say_you_are_still_asked_about():
    prompts = "".join(f"## {n}\n\nWho knocks? Create a Character.\n\n" for n in range(1, 7))
    assert is_for_playing(book_from(f"# Lamp\n\nRoll to find a prompt.\n\n{prompts}", "a.md"))


@pytest.mark.parametrize(
    ("text", "bold", "expected"),
    [
        ("A captain has a pet. This stirge has 10 hit points.", (), [("Stirge", "1", "hp:10")]),
        ("Two stirges attack. Each stirge has 4 hit points.", (), [("Stirge", "2", "hp:4")]),
        ("The door has 10 hit points.", (), []),
        ("A magic mouth greets you. The floor is guarded.", ("magic mouth",), []),
    ],
)
def test_foes_and_their_own_hit_points(text, bold, expected):
    found = leads_in((Paragraph(text, bold=bold),), ["Stirge"])
    assert [(lead.what, lead.amount, lead.detail) for lead in found] == expected


def test_the_words_of_a_card_are_not_offered_as_elements(game):
    play(game, "/adventure Last Collection", "/go")
    for rank in "23456":
        game.play(f"/go [{rank}H]")
        assert not any(line.startswith("/element") for line in lines(game))


@pytest.mark.parametrize("count", [2, 6])
def test_a_gamebooks_running_heads_are_left_out(tmp_path, count):
    def page(n):
        return [
            *[printed(72, 40, f"{2 * n + 1}-{2 * n + 2}", 9)] * (n > 0),
            printed(72, 90, f"Part {'ABCDEF'[n]}", 16, BOLD),
            printed(72, 110, f"The road goes on past gate {'ABCDEF'[n]}."),
        ]

    (path := tmp_path / "road.pdf").write_bytes(pdf([page(n) for n in range(count)]))
    assert not any("-" in each.text for each in read_book(path).sections)


def test_foes_in_wait_stay_the_first_offer_after_reading_on(game):
    game.play("/hero Tam hp:20")
    begin(game, MODULE)
    play(game, "/reveal", "/reveal")
    assert lines(game)[0] == "/foe Goblin count:2"


def test_the_introduction_is_offered_at_the_start_and_the_background_at_the_end(game):
    begin(game, MODULE)
    assert "may hold spoilers" in next(o.label for o in game.offers() if o.line == "/go The Mill")
    assert "Background" not in repr(game.offers())
    assert "Back to 1. Yard" in play(game, "/go The Mill", "/go").text
    play(game, "/undo", "/undo")
    play(game, "/go 2", "/go 3", "/go")
    assert lines(game)[:3] == ["/leave", "/go The Mill", "/go Adventure Background"]
    assert "ate the carter" in play(game, lines(game)[2], "/reveal").text
    assert lines(game)[:2] == ["/leave", "/go The Mill"]
    assert "Here ends" in game.play("/leave").text


def test_a_dwarf_saves_against_a_books_poison_with_advantage(game):
    play(game, "/set rules d20", "/hero Ann fighter race:dwarf", "/hero Bo fighter race:human")
    begin(game, UNNUMBERED)
    play(game, "/go", "/reveal")
    saves = game.play(f"{lines(game)[0]} [1,19,1]")
    assert list(saves.outcomes) == ["success", "failure"]
    assert lines(game)[0].startswith("/damage Bo")
    game.play("/damage Bo 99")
    assert not any(line.startswith("/condition") for line in lines(game))
    assert "Dwarven Resilience" in game.play("/check Ann con save vs 13 against poison").text
    assert "Dwarven Resilience" not in game.play("/check Ann con save vs 13").text


def test_a_gamebooks_foe_fights_with_its_skill(game):
    game.play("/hero Ash hp:18 skill:9")
    begin(game, GAMEBOOK, "fork.txt")
    game.play("/go 3")
    for _ in range(3):
        game.play(lines(game)[0])
    assert "both miss" in game.play("/attack goblin [1,1,3,3]").text
    assert "Ash takes 2" in game.play("/attack goblin [1,1,3,4]").text
    assert "Goblin takes 2" in game.play("/attack goblin [1,1,3,2]").text


@pytest.mark.parametrize(
    ("opening", "name"), [("Grizzle", "Grizzle"), ("Inside", "Goblin"), ("Suddenly", "Goblin")]
)
def test_a_foe_keeps_the_name_that_the_book_gives_it(game, opening, name):
    text = MODULE.replace("Two **goblins** and a **wolf** lurk", f"{opening}, a **goblin**, lurks")
    begin(game, text)
    game.play("/reveal")
    assert game.play(lines(game)[0]).text.startswith(f"{name} (")
    assert not any(line.startswith("/foe") for line in lines(game))


def test_going_on_does_not_jump_over_a_part_that_was_only_glimpsed(game):
    begin(game, MODULE)
    play(game, "/go 2", "/back")
    assert game.play("/go").headline == "Back to 2. Store"
    play(game, "/reveal all:yes", "/go 1")
    assert game.play("/go").headline == "3. Zorblat Nest"


def test_reading_on_past_the_end_of_a_part_writes_no_story(game):
    begin(game, MODULE)
    assert "goblins" in game.play("read on").text
    game.play("read the rest")
    assert "read all of this part" in refused(game, "read on")


@pytest.mark.parametrize("line", ["fight the Goblin ×2", "we fight the goblins"])
def test_a_typed_offer_brings_the_foes_as_the_book_has_them(game, line):
    play(game, "/set rules d20", "/hero Ann fighter")
    begin(game, MODULE.replace("behind the cart.", "here. This wolf has 30 hit points."))
    game.play("/reveal")
    assert "Goblin 2 (g2) 7/7" in game.play(line).text
    assert "Wolf (w) 30/30" in game.play("fight the wolf").text


def test_a_typed_offer_takes_the_treasure(game):
    game.play("/hero Tam hp:20")
    begin(game, MODULE.replace("30 gp and a silver cup worth 25 gp", "a +1 shortsword"))
    game.play("read the rest")
    assert game.play("take +1 shortsword").text == "Took +1 shortsword."
