"""Relating one element or hero to another."""

from typing import Annotated

from soloterm.engine.arguments import Args, Option, Text, unquoted, words_of
from soloterm.engine.play import Play
from soloterm.engine.registry import action
from soloterm.engine.reply import Reply
from soloterm.rules.errors import Refusal
from soloterm.rules.names import either
from soloterm.rules.text import mentions, shorten, unmarked
from soloterm.store.models import lists, relations
from soloterm.store.models.lists import Element
from soloterm.store.models.relations import Relation
from soloterm.story.lists.commands.lists import element_names, meant

MAX_RELATIONS = 200
MAX_WORDS = 80


class RelateArgs(Args):
    text: Annotated[str, Text("A WORDS B [off]", choices=element_names, limit=1200)]
    was: Annotated[str, Option("WORDS")] = ""


def _whole_name_length(play: Play, runs: list[list[str]]) -> int:
    """How many of these words make up someone's whole name. It is 1 if they make up none."""
    for run in reversed(runs):
        name = " ".join(run)
        if lists.named(play.db, Element, name) or lists.with_alias(play.db, name):
            return len(run)
    return 1


def _read(play: Play, text: str) -> tuple[str, str, str, bool]:
    """The first name, the words, the second name, and whether the line ends in `off`."""
    for mention in reversed(list(mentions(text))):
        text = f'{text[: mention.start]}"{mention.name}"{text[mention.end :]}'
    typed = [word[0] for word in words_of(text)]
    off = typed[-1].lower() == "off"
    words = [unquoted(word) for word in (typed[:-1] if off else typed)]
    if len(words) < 3:
        raise Refusal("A relation is a name, some words and a name: /relate Corin owes Hanne")
    sizes = range(2, min(len(words) - 1, 8))
    first = _whole_name_length(play, [words[:size] for size in sizes])
    last = _whole_name_length(play, [words[-size:] for size in sizes if first + size < len(words)])
    between = " ".join(" ".join(words[first:-last]).split())
    if not 0 < len(between) <= MAX_WORDS:
        raise Refusal(f"The words between the names take 1 to {MAX_WORDS} characters.")
    return " ".join(words[:first]), between, " ".join(words[-last:]), off


def _end(play: Play, typed: str) -> Element:
    found = meant(play, typed, "element")
    assert isinstance(found, Element)
    return found


def _remove(play: Play, source: Element, words: str, target: Element) -> None:
    rows = relations.matching(play.db, source.id, words, target.id)
    if not rows:
        pair = {source.name, target.name}
        known = [
            " ".join(r) for r in relations.spelt_out(play.db, source.id) if {r[0], r[2]} == pair
        ]
        advice = f" Choose {either(known, length=80)}." if known else ""
        raise Refusal(f"There is no relation “{source.name} {words} {target.name}”.{advice}")
    for row in rows:
        play.db.delete(row)


def _preview(play: Play, args: RelateArgs) -> str:
    first, words, second, off = _read(play, args.text)
    new = {mention.name for mention in mentions(args.text)}
    source, target = (name if name in new else _end(play, name).name for name in (first, second))
    return f"{'End a relation' if off else 'Relate'} · {source} → {words} → {target}"


@action(
    "relate",
    also="relation",
    search="relationship bond link",
    example="/relate @Corin owes @Hanne",
    preview=_preview,
)
def relate(play: Play, args: RelateArgs) -> Reply:
    """Record a relation between two elements or heroes. It shows in both dossiers.

    Names with spaces go in quotes, `@` adds someone new, and a final `off` removes the relation.
    `was:` rewords one.
    """
    first, words, second, off = _read(play, args.text)
    play.mention(args.text)
    source, target = _end(play, first), _end(play, second)
    if source is target:
        raise Refusal(
            f"Both ends are “{shorten(source.name)}”. A relation needs two different names."
        )
    said = unmarked(f"{source.name} {words} {target.name}")
    if off:
        _remove(play, source, words, target)
        return Reply(f"No longer: {said}", pane="lists")
    if args.was:
        _remove(play, source, args.was, target)
    if relations.matching(play.db, source.id, words, target.id):
        return Reply(f"Already related: {said}", pane="lists")
    for end in (source, target):
        if len(relations.relations_of(play.db, end.id)) >= MAX_RELATIONS:
            raise Refusal(
                f"“{shorten(end.name)}” has {MAX_RELATIONS} relations, which is the limit."
            )
        play.touch(end)
    play.db.add(Relation(source=source.id, words=words, target=target.id))
    return Reply(f"Related: {said}", pane="lists")
