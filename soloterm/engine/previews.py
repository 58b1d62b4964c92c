"""What the screen shows of a line while it is typed."""

from dataclasses import replace

from soloterm.engine import parser, roles
from soloterm.engine.play import Play
from soloterm.engine.registry import Call, known_action
from soloterm.engine.reply import Preview, Span
from soloterm.rules.errors import Refusal
from soloterm.rules.text import shorten


def of_line(play: Play, line: str, writing: bool) -> tuple[Preview, Call | None]:
    """What Enter would do, with how each word is read, and the call that the line was read as."""
    text, call = line.strip(), None
    try:
        call = parser.read(play, line, writing)
        said = _with_story(parser.preview(play, call), call)
    except Refusal as refusal:
        said = Preview(str(refusal), problem=True, roles=_with_fault(text, call, refusal))
    is_story = call is not None and call.name == "write"
    other = call.readings.other if call and call.readings else "" if is_story else f"/write {text}"
    spans = roles.shifted(said.roles, len(line) - len(line.lstrip()))
    return replace(said, command=call.name if call else "", roles=spans, other_reading=other), call


def _with_story(said: Preview, call: Call) -> Preview:
    offer = f" · then offers: {call.offer.label}" if call.offer else ""
    story = f" · writes “{shorten(call.story, 24)}” first" if call.story else ""
    return replace(said, rest=offer + said.rest + story, roles=call.roles)


def _with_fault(text: str, call: Call | None, refusal: Refusal) -> list[Span]:
    """The roles in a refused line, as far as they are known."""
    if isinstance(refusal, parser.Misread):
        return refusal.roles
    if not text.startswith("/"):
        return roles.with_fault(text, call.roles if call else [], refusal.word)
    name = text.split()[0]
    command = Span(0, len(name), "command" if known_action(name[1:]) else "fault")
    return roles.with_fault(text, call.roles if call else [command], refusal.word)
