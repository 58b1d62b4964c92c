"""The record of change: listing it, and the short forms that make a change with its reason."""

import re
from typing import Annotated

from soloterm.actions.arguments import Args, Name, unquoted, words_of
from soloterm.actions.commands.party import lookup
from soloterm.actions.commands.party.counters import holders
from soloterm.actions.commands.party.reasons import AMOUNT
from soloterm.actions.play import Play
from soloterm.actions.registry import Call, action, shorthand
from soloterm.actions.reply import Item, Jump, Listing, Reply, shown
from soloterm.rules.dice.typed import like_faces, without_faces
from soloterm.rules.errors import Refusal
from soloterm.rules.names import choose, either, name_key, namesake
from soloterm.rules.text import unmarked
from soloterm.store import named_rows
from soloterm.store.models import changes
from soloterm.store.models.counters import Counter
from soloterm.store.models.fights import Party
from soloterm.views.changes import all_changes, changes_of

_SHORT_FORM = re.compile(rf"(.{{1,200}}?) +([-+−])({AMOUNT})(?: +(.+))?")
_STAT = re.compile(r"(.+)\.([^\W\d][\w-]*)")


def _names(play: Play, _: str) -> list[str]:
    counters = [counter.name for counter in named_rows.every(play.db, Counter)]
    return list(
        dict.fromkeys([*lookup.hero_names(play, ""), *counters, *changes.subjects(play.db)])
    )


class ChangesArgs(Args):
    name: Annotated[str, Name(choices=_names)] = ""


@action("changes", example="/changes", writes=False, since=2)
def list_changes(play: Play, args: ChangesArgs) -> Reply:
    """List the changes to heroes, counters, clocks and tracks, or to one of them, newest first.

    A whole line makes one, and further words are its reason: torches -1, gold +40 the idol,
    Pip -1d6 the fall, Pip.xp +50, all.xp +50. With a final full stop it is story.
    """
    if args.name:
        name = choose(unmarked(args.name), _names(play, ""), str, "hero, counter or clock")
        title, found = f"Changes to {name}", changes_of(play.db, name)
    else:
        title, found = "Changes", all_changes(play.db)
    if not found:
        return Reply(f"{title}: none yet.")
    items = [
        Item(change.line, f"scene {change.scene}", then=Jump(change.scene, change.after))
        for change in reversed(found)
    ]
    return shown(Listing(title, items, "go there"))


def _hero_called(play: Play, typed: str) -> str:
    """The hero with this whole name, or with this capitalised word in theirs. "" if none has."""
    names, typed = lookup.hero_names(play, ""), unmarked(unquoted(typed))
    found = [name for name in names if name_key(name) == name_key(typed)]
    if not found and typed[:1].isupper():
        found = [name for name in names if namesake(typed, [name])]
    if len(found) > 1:
        raise Refusal(f"“{typed}” could be {either(found)}.")
    return found[0] if found else ""


def _several(play: Play, typed: str) -> str:
    """What was typed, if it is `all` or heroes' names with commas between them."""
    if typed != "all" and "," not in typed:
        return ""  # “All +2 to hit” opens like a sentence
    return typed if lookup.heroes_spelt_out(Party.of(play.db), typed) else ""


def _who_in(reason: str) -> tuple[str, str]:
    """The value of a `who:` among the words of a reason, and the other words."""
    for word in words_of(reason):
        if word[0].lower().startswith("who:"):
            rest = reason[: word.start()] + reason[word.end() :]
            return unquoted(word[0][len("who:") :]), rest.strip()
    return "", reason


@shorthand
def _short_change(play: Play, line: str) -> Call | None:
    """`gold +40 the idol`, `slots -1`, `Pip -1d6` or `all.xp +50`, as a whole line."""
    body, faces = without_faces(line)
    if not like_faces(faces):
        body, faces = line, []
    found = _SHORT_FORM.fullmatch(body)
    if found is None or body.startswith("/") or body.endswith((".", "…", "。")):
        return None
    name, sign, amount, reason = found.groups("")
    count = {"change": sign.replace("−", "-") + amount, "reason": reason}
    hero, counter = _hero_called(play, name), named_rows.named(play.db, Counter, unquoted(name))
    if counter and name_key(hero) == counter.key:
        raise Refusal(f"{hero} is a hero and a counter. Use /damage, /heal or /count.")
    who, rest = _who_in(reason)
    if who and not hero and (name.casefold() == "xp" or holders(play, name.casefold())):
        return Call("count", {"name": name, **count, "who": who, "reason": rest}, faces)
    if counter:
        return Call("count", {"name": counter.name, **count}, faces)
    if not hero and holders(play, name.casefold()):
        return Call("count", {"name": name, **count}, faces)
    if not hero and (stat := _STAT.fullmatch(name)):
        hero = _hero_called(play, stat[1]) or _several(play, stat[1])
        if hero and stat[2].lower() != "hp":
            return Call("count", {"name": stat[2], "who": hero, **count}, faces)
    hero = hero or _several(play, name)
    if not hero:
        return None
    values = {"name": hero, "amount": amount, "reason": reason}
    return Call("heal" if sign == "+" else "damage", values, faces)
