"""Looking things up: the facts, and the whole campaign through each feature's `finder`."""

from itertools import islice
from typing import Annotated

from soloterm.engine.arguments import Args, Text
from soloterm.engine.play import Play
from soloterm.engine.registry import FINDERS, action
from soloterm.engine.reply import Item, Jump, Listing, Reply, shown
from soloterm.rules.errors import Refusal
from soloterm.rules.names import either
from soloterm.rules.text import counted, fold, shorten, unmarked
from soloterm.store import cast, search
from soloterm.store.models.journal import Entry, Part
from soloterm.store.search import MOST_FOUND

MOST_WORDS = 20


class FactsArgs(Args):
    text: Annotated[str, Text(limit=500)] = ""


def _facts_on(play: Play, typed: str) -> list[tuple[int, int, str]]:
    """The facts that hold these words. If the words are a name, add the facts about its owner."""
    found = {fact[0]: fact for fact in search.facts(play.db, search_words(typed))}
    owners = cast.everyone(play.db).called(unmarked(typed))
    if len(owners) == 1:
        for entry in cast.entries_naming(play.db, owners[0], fields=[Part.FIXED]):
            if entry.retconned is None:
                found.setdefault(entry.id, (entry.id, entry.scene, entry.line))
    return sorted(found.values(), reverse=True)


@action(
    "facts",
    also="lore world",
    search="canon dictionary",
    example="/facts mill",
    writes=False,
    for_games=True,
)
def facts(play: Play, args: FactsArgs) -> Reply:
    """List the facts that are still true, or those about a name or some words."""
    items = [
        Item(unmarked(text), f"scene {scene}", then=Jump(scene, entry))
        for entry, scene, text in _facts_on(play, args.text)
    ]
    if not items:
        return Reply(
            "No fact matches." if args.text else "No facts yet. Start a line with ! to fix one."
        )
    return shown(
        Listing(f"World dictionary · {counted(len(items), 'fact')}", items, "go there", fuzzy=False)
    )


class RetconArgs(Args):
    text: Annotated[str, Text("FACT", limit=2000)] = ""


def _fact_meant(play: Play, typed: str) -> Entry:
    entry = play.db.get(Entry, int(typed)) if typed.isdecimal() and len(typed) < 10 else None
    if entry and entry.field == Part.FIXED and entry.retconned is None:
        return entry
    whole = fold(unmarked(typed))
    found = search.facts(play.db, [whole.strip()]) or search.facts(play.db, search_words(typed))
    found = [fact for fact in found if fold(unmarked(fact[2])) == whole][:1] or found
    if not found:
        raise Refusal(f"No current fact contains “{shorten(typed)}”. /facts lists them.")
    if len(found) > 1:
        raise Refusal(f"That could be {either([f'{n} “{text}”' for n, _, text in found], 4, 90)}.")
    return play.db.get_one(Entry, found[0][0])


def _preview_retcon(play: Play, args: RetconArgs) -> str:
    if not args.text:
        return "Choose a fact that stops being true"
    return f"No longer true: {shorten(_fact_meant(play, args.text).text)}"


@action("retcon", example="/retcon sluice", preview=_preview_retcon)
def retcon(play: Play, args: RetconArgs) -> Reply:
    """Say that a fact has stopped being true, by some of its words or its entry number.

    It stays in its scene, struck out, and no longer appears in /facts or under “Already settled”.
    """
    if not args.text:
        items = [
            Item(unmarked(text), f"scene {scene}", then=f"/retcon {entry}")
            for entry, scene, text in search.facts(play.db, [])
        ]
        return shown(Listing("Which fact stops being true?", items, "retcon", fuzzy=False))
    entry = _fact_meant(play, args.text)
    entry.retconned = play.scene_number()
    return Reply(f"No longer true: {entry.text}", step=f"/retcon {entry.text}")


def search_words(text: str) -> list[str]:
    words = dict.fromkeys(fold(word).strip() for word in unmarked(text).split())
    if len(words) > MOST_WORDS:
        raise Refusal(f"Search for at most {MOST_WORDS} words.")
    return list(words)


class FindArgs(Args):
    text: Annotated[str, Text(limit=500)]


@action("find", also="grep", search="search", example="/find sluice", writes=False)
def find(play: Play, args: FindArgs) -> Reply:
    """Search the whole campaign, ignoring case and accents.

    It finds the entries that hold every word, newest first, and then the scene titles, dossiers,
    sheets, changes, rooms, counters, macros and tables that do.
    """
    needles = search_words(args.text)
    entries = search.containing(play.db, needles, MOST_FOUND + 1)
    # A name also finds what calls its owner by another name, or by a pronoun.
    if len(owners := cast.everyone(play.db).called(unmarked(args.text).strip())) == 1:
        naming = cast.entries_naming(play.db, owners[0], count=MOST_FOUND + 1)
        by_id = {entry.id: entry for entry in (*entries, *naming)}
        entries = [by_id[number] for number in sorted(by_id, reverse=True)]
    items = [
        Item(
            unmarked(entry.line),
            f"scene {entry.scene} · {Part(entry.field).name.title()} {entry.id}"
            + (" · retconned" if entry.retconned else ""),
            then=Jump(entry.scene, entry.id),
            muted=entry.retconned is not None,
        )
        for entry in entries[:MOST_FOUND]
    ]
    for number, title in search.scenes_titled(play.db, needles)[:MOST_FOUND]:
        items.append(Item(title, f"scene {number}", then=Jump(number)))
    for look in FINDERS.of(play.features):
        items += islice(look(play, needles), MOST_FOUND)
    if not items:
        return Reply("Nothing matches.")
    more = len(entries) > MOST_FOUND
    title = f"The newest {MOST_FOUND} matches" if more else counted(len(items), "match", "matches")
    return shown(Listing(title, items, "go there", fuzzy=False))
