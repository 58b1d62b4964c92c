"""Reading a line's @ links against the elements that the campaign already has."""

import re

from soloterm.actions.play import Play
from soloterm.rules.names import name_key, namesake
from soloterm.rules.text import Mention, mentions
from soloterm.store.models import lists
from soloterm.store.models.lists import Element

_MOST_LOOKED_UP = 50
_KANA = re.compile("[\u3041-\u3096]")


def _known_name(play: Play, text: str, mention: Mention) -> str:
    """The longest known name that the text spells out from the @, if the link alone misses it."""
    rest = text[mention.start + 1 :]
    for name in sorted(lists.keys_starting(play.db, rest[0]), key=len, reverse=True):
        spelt, after = rest[: len(name)], rest[len(name) : len(name) + 1]
        # Japanese has no spaces, but the particle after a name is in hiragana.
        if name_key(spelt) == name and (not after.isalnum() or _KANA.match(after)):
            runs_on = len(spelt) > len(mention.name) or bool(_KANA.match(after))
            return spelt if runs_on and '"' not in spelt else ""
    return ""


def with_whole_names(play: Play, text: str) -> str:
    """`@Old Tom` as `@"Old Tom"`, where there is an element of that name."""
    parts, position = [], 0
    for mention in [*mentions(text)][:_MOST_LOOKED_UP]:
        if mention.start >= position and (name := _known_name(play, text, mention)):
            parts += [text[position : mention.start], f'@"{name}"']
            position = mention.start + 1 + len(name)
    return "".join(parts) + text[position:]


def links_in(play: Play, text: str) -> str:
    """For a preview: the elements that a line would link, and which of them are new."""
    names = list(dict.fromkeys(mention.name for mention in mentions(text[:2000])))[:5]
    told = []
    for name in names:
        if lists.named(play.db, Element, name):
            told.append(name)
        else:
            like = namesake(name, lists.names_holding(play.db, name))
            more = re.search(rf"[@＠]{re.escape(name)}( [A-Z]\w+)", text[:2000])
            longer = f'; for both words, @"{name}{more[1]}"' if more else ""
            told.append(f"{name} (new, not {like})" if like else f"{name} (new{longer})")
    return f" · links {', '.join(told)}" if told else ""
