"""What a typed line means, and running it.

A line has one of four ends. It is done, it is written as story with a request on offer, it is
refused, or it is written as story. `phrases.py`, `questions.py` and `roll_lines.py` each read one
kind of line, and this file chooses among them. `gists.py` finds an offer where those find nothing.
"""

import re
from contextlib import suppress
from dataclasses import replace

from soloterm.engine import last_line, meters, roles
from soloterm.engine.arguments import (
    Args,
    option_in,
    parameters,
    split,
    unquoted,
    validate,
    words_of,
)
from soloterm.engine.gists import gists_in, has_a_short_name
from soloterm.engine.last_line import TwoReadings
from soloterm.engine.links import with_whole_names
from soloterm.engine.phrases import LONGEST_REQUEST, Words, asks_the_app, request_in
from soloterm.engine.play import Play
from soloterm.engine.questions import ASKS, Question, question_in, without_odds
from soloterm.engine.registry import (
    AFTER_A_LINE,
    PASTES,
    SHORTHANDS,
    Action,
    Call,
    action_in,
    as_meant,
    known_action,
)
from soloterm.engine.reply import Offer, Preview, Reply, Role, Span
from soloterm.engine.roll_lines import read_roll_line
from soloterm.rules.dice.typed import LIKE_A_ROLL, like_faces, without_faces, without_likely_faces
from soloterm.rules.errors import Refusal
from soloterm.rules.loose_words import StrayWord
from soloterm.rules.phrase_templates import Doubt
from soloterm.rules.text import MAX_TEXT, clean, shorten
from soloterm.store import library
from soloterm.store.models.journal import Part
from soloterm.store.models.macros import Macro
from soloterm.store.query_cache import reload_objects

_MARKS = {"=": "reading", "!": "fix", ">": "next", "#": "thread"}
_MARKS |= dict(zip("＝！＞＃", _MARKS.values(), strict=True))
_DIALOGUE = re.compile(r"""[–—―"“”„'‘’«»‹「『]|-(?![0-9]|d[0-9])""")
_STOPS, _CLOSING_QUOTES = ".!…。！", ('"', "”", "’", "'", "»", "」", "』")
_LONGEST_QUESTION = 120  # in writing mode
_BOT_ROLL = ("!r ", "!roll ")  # as Discord's dice bots are asked
_TO_A_BOT = re.compile(r"[!.$][a-z]")
_MOST_GISTS_TRIED = 3
_MOST_WORDS_IN_A_REMARK = 10
_OPTION = re.compile(r"([^\W\d][\w-]*):([^\s/].*)")


class Misread(Refusal):
    """A refusal that knows the roles of the line's words, and so which one is at fault."""

    def __init__(self, message: str, spans: list[Span]) -> None:
        super().__init__(message)
        self.roles = spans


def read(play: Play, line: str, writing: bool = False, *, in_macro: bool = False) -> Call:
    """What `line` asks for, in `writing` mode or out. Nothing is changed and no die is rolled.

    A macro's line is read as it stands: it offers nothing, and never replaces the last line.
    """
    if len(line) > MAX_TEXT:
        raise Refusal(f"That is {len(line):,} characters; the limit for a line is {MAX_TEXT:,}.")
    line = clean(line).strip()
    last = last_line.readings(play.db) if not in_macro else None
    call = _call(play, line, not in_macro)
    if writing and call.name in ("ask", "open") and _is_long_prose(line):
        call = _story(line)
    if last and call.name == "move" and call.values == {"entry": "story"}:
        call = replace(_other_reading(play, last, last.other), roles=call.roles)
    elif last and last.is_story and last.is_other(line):
        call = _other_reading(play, last, line)
    story, note = with_whole_names(play, call.story)
    if "text" in call.values and not line.startswith("/write"):
        call.values["text"], of_text = with_whole_names(play, call.values["text"])
        note = note or of_text
    if line.lower() == "/open" and not in_macro:
        note = "/open asks an open question. To open a campaign, use /load."
    return replace(call, story=story, note=note)


def _other_reading(play: Play, last: TwoReadings, line: str) -> Call:
    """The call that plays the last line the other way."""
    call = _call(play, line, checks=False)
    if last.is_story and last.tells_more:
        return call
    return replace(call, readings=replace(last, is_story=not last.is_story), replaces=last)


def _is_long_prose(line: str) -> bool:
    """Whether only its last mark makes a long line a question."""
    is_marked = line[0] in f"/{ASKS}" or line[-2:-1] in ASKS
    return len(line) > _LONGEST_QUESTION and line[-1] in ASKS and not is_marked


def _story(line: str) -> Call:
    return Call("write", {"text": line}, roles=[Span(0, len(line), "story")])


def _call(play: Play, line: str, checks: bool) -> Call:
    if "\n" in line and line.startswith("/write "):
        return _story(line.removeprefix("/write "))
    for read_paste in PASTES.of(play.features) if checks and "\n" in line else ():
        if pasted := read_paste(play, line):
            return pasted
    if "\n" in line or not line or _DIALOGUE.match(line):
        return _story(line)
    if line.startswith("/"):
        return _slashed(play, line, checks)
    if line.lower().startswith(_BOT_ROLL) and (roll := _roll(play, line)):
        return roll
    if _TO_A_BOT.match(line):
        with suppress(Refusal):
            if (
                call := _plain(play, line, line[1:].rstrip('"'), 1, checks)
            ) and call.name != "write":
                return call
    if line[0] in _MARKS:
        text = line[1:].strip()
        spans = roles.around(line, [(line[0], "command")], "label")
        return Call(_MARKS[line[0]], {"text": text}, roles=spans)
    offering, refusal = None, None
    for text, start in _wordings(play, line):
        try:
            call = _plain(play, line, text, start, checks)
        except Refusal as fault:
            refusal = refusal or (fault if text == line else None)
            continue
        if call and call.name != "write":
            return call
        offering = offering or call
    if refusal:
        is_a_name = isinstance(refusal, Misread) and checks and has_a_short_name(play, line)
        if is_a_name and (call := _gist(play, line, Doubt.UNSURE)):
            return call
        raise refusal
    if offering and offering.readings and offering.readings.tells_more:
        return _gist(play, line, Doubt.UNSURE) or offering  # a gist that explains every word
    return offering or (_gist(play, line) if checks else None) or _story(line)


def _wordings(play: Play, line: str) -> list[tuple[str, int]]:
    """The line, and the line without its courtesies, each with where it starts in the line."""
    if len(line) > LONGEST_REQUEST:
        return [(line, 0)]
    body = without_likely_faces(line)[0]
    words = Words(play, body)
    is_polite = bool(words.fit("asks_politely"))  # `can you roll a d6?` is not for the oracle
    words = words.part(body.rstrip(ASKS)) if is_polite else words
    start, end = words.without_asides()
    bare = (body[start:end] + line[len(body) :], start)
    if bare[0] == line:
        return [bare]
    return [bare, (line, 0)] if is_polite else [(line, 0), bare]


def _plain(play: Play, line: str, text: str, start: int, checks: bool) -> Call | None:
    """The request that this wording of a line makes, or else the line as story with an offer."""
    offering = None
    readers = (_roll, _request) if LIKE_A_ROLL.match(text) else (_request, _roll)
    if is_for_the_app := asks_the_app(play, text.rstrip(ASKS)):
        text = text.rstrip(ASKS)
    for reader in readers if is_for_the_app else (_question, *readers):
        call = reader(play, text)
        if call and call.name != "write" and text != line:
            spans = roles.shifted(call.roles, start)
            call = replace(call, roles=spans, is_narrated=reader is not _roll)
        if call and call.name != "write" and not (checks and _fails_as_prose(play, call)):
            story = without_likely_faces(line)[0] if reader is _question else line
            return replace(call, readings=TwoReadings(story, line, is_story=False))
        if call and call.readings and checks:
            offering = offering or _with_offer(play, replace(call.readings, story=line))
    return offering


def _gist(play: Play, line: str, most: Doubt = Doubt.ALSO_STORY) -> Call | None:
    """The line as story, with the offer of a request whose key words it holds."""
    if len(line) > LONGEST_REQUEST:
        return None
    body = without_likely_faces(line)[0]
    text, options, _ = _without_options(body)
    is_a_sentence = text.endswith((".", "…", "。"))
    for found in gists_in(play, text, options, is_a_sentence=is_a_sentence)[:_MOST_GISTS_TRIED]:
        if body != line and not action_in(play, found.line.split()[0][1:]).rolls:
            continue  # the faces would be taken for its words
        request, stays = found.line + line[len(body) :], found.doubt is Doubt.ALSO_STORY
        readings = TwoReadings(line, request, is_story=True, tells_more=stays)
        if found.doubt <= most and (call := _with_offer(play, readings)):
            return call
    return None


def _slashed(play: Play, line: str, checks: bool) -> Call:
    known = command_called(play, line[1:].partition(" ")[0])
    call = (not known and _shorthand(play, line)) or _command(play, line)
    if call.name == "ask" and "text" in call.values and "odds" not in call.values:
        text, odds = without_odds(play, call.values["text"], call.values.get("oracle", ""))
        call.values.update({"text": text, "odds": odds} if odds else {})
    body = without_faces(line)[0] if call.faces else line
    call = replace(call, roles=[*roles.of_command(play, body, call), *_faces_in(line, body)])
    if call.name == "write" and checks and (text := call.values.get("text", "")):
        try:
            unslashed = _call(play, text, checks) if text[0] != "/" else None
        except Refusal:
            return call
        if unslashed and unslashed.readings:
            return replace(call, readings=replace(unslashed.readings, is_story=True))
    return call


def _faces_in(line: str, body: str) -> list[Span]:
    return [Span(line.rindex("["), len(line), "faces")] if body != line else []


def _maybe(line: str, request: str, doubt: Doubt = Doubt.UNSURE) -> Call:
    """Story that may be this request."""
    readings = TwoReadings(line, request, is_story=True, tells_more=doubt is Doubt.ALSO_STORY)
    return replace(_story(line), readings=readings)


def _tried(play: Play, call: Call) -> Preview | None:
    """The call's preview, or None if it would be refused."""
    try:
        return preview(play, call)
    except Refusal:
        return None
    finally:
        reload_objects(play.db)  # a preview may try its change on the party


def _fails_as_prose(play: Play, call: Call) -> bool:
    return call.is_narrated and _tried(play, call) is None


def _with_offer(play: Play, readings: TwoReadings) -> Call | None:
    """The story with its request as an offer, if that request can be played now."""
    try:
        call = _call(play, readings.request, checks=False)
    except Refusal:
        return None
    if (said := _tried(play, call)) is None:
        return None
    label = said.lead if action_in(play, call.name).preview else readings.request
    label = f"ask: {call.values['text']}" if call.name in ("ask", "open") else label
    offer = Offer(readings.request, shorten(label, 50))
    return replace(_story(readings.story), readings=readings, offer=offer)


def _roll(play: Play, line: str) -> Call | None:
    if (reading := read_roll_line(play, line)) is None:
        return None
    spans = [Span(*each) for each in reading.roles]
    if reading.refusal:
        raise Misread(str(reading.refusal), spans)
    return replace(reading.call, roles=spans) if reading.call else _maybe(line, reading.offer)


def _without_options(text: str) -> tuple[str, dict[str, str], list[Span]]:
    """The text with spaces in place of each `key:value`, and those options with their spans."""
    options, spans = {}, []
    for word in words_of(text) if ":" in text and len(text) <= LONGEST_REQUEST else ():
        if word.start() and (found := _OPTION.fullmatch(word[0])):
            text = text[: word.start()] + " " * len(word[0]) + text[word.end() :]
            options[found[1].lower()] = found[2]
            spans.append(Span(*word.span(), "option"))
    return text.rstrip(), options, spans


def _takes(play: Play, command: str, options: dict[str, str]) -> bool:
    return all(option_in(f"{key}:x", action_in(play, command).args) for key in options)


def _question(play: Play, line: str) -> Call | None:
    body, faces = without_faces(line)
    if not (like_faces(faces) or body.rstrip("+-− ").endswith(tuple(ASKS))):
        body, faces = line, []
    elif not like_faces(faces) and without_odds(play, line)[1]:
        body, faces = line, []  # `Is it locked? [likely]`
    text, options, _ = _without_options(body)
    if options and (_takes(play, "ask", options) or _takes(play, "open", options)):
        text = " ".join(text.split())
    else:
        text, options = body, {}
    if text[0] not in ASKS and text.endswith((*_STOPS, *_CLOSING_QUOTES)):
        request = text.rstrip(_STOPS)  # `Is it locked? Likely.`
        found = question_in(play, request) if request and request[-1] not in ASKS else None
        return _maybe(line, request) if found and found.odds and request != text else None
    found = question_in(play, text, unquoted(options.get("oracle", "")))
    if found is None:
        return _question_with_a_remark(play, line)
    if found.doubt and not (faces or options):
        return _maybe(line, f"{line}?")
    command = next(c for c in (found.command, "ask", "open") if _takes(play, c, options))
    values = {"text": found.text} | ({"odds": found.odds or "even"} if command == "ask" else {})
    values |= {key: unquoted(value) for key, value in options.items()}
    spans = [*_question_roles(body, found, options), *_faces_in(line, body)]
    return Call(command, values, faces, story=found.story, roles=spans)


def _question_with_a_remark(play: Play, line: str) -> Call | None:
    """`Is he lying? he looks shifty` is written, and offers its question."""
    asked, mark, remark = line[:LONGEST_REQUEST].partition("?")
    is_short = mark and remark.count(" ") <= _MOST_WORDS_IN_A_REMARK
    found = question_in(play, asked) if is_short and asked else None
    return _maybe(line, asked + mark, Doubt.ALSO_STORY) if found and not found.doubt else None


def _question_roles(line: str, question: Question, options: dict[str, str]) -> list[Span]:
    parts: list[tuple[str, Role]] = [(question.story, "story")]
    parts.append((question.text.rstrip(ASKS), "label"))
    parts += [(f"{key}:{value}", "option") for key, value in options.items()]
    return roles.around(line, parts, "odds" if question.odds else "command")


def _request(play: Play, line: str) -> Call | None:
    body, faces = without_likely_faces(line)
    text, options, spans = _without_options(body)
    for words, given in [(text, options), *([(body, {})] if options else [])]:
        is_a_sentence = words.endswith((*_STOPS, *_CLOSING_QUOTES))
        doubt = Doubt.UNSURE if is_a_sentence else Doubt.NONE
        found = request_in(play, words.rstrip(_STOPS), given, doubt)
        if found and (found.refusal or _takes(play, found.line.split()[0][1:], given)):
            break
    else:
        return None
    spans = [*found.roles, *(spans if given else ()), *_faces_in(line, body)]
    if found.refusal:
        if found.doubt:
            return None
        raise Misread(found.refusal, spans)
    if found.doubt >= Doubt.UNSURE:
        return _maybe(line, found.line + line[len(body) :], found.doubt)
    spans.sort(key=lambda span: span.start)
    call = _command(play, found.line)
    _refuse_a_name_of_two_kinds(play, body, spans)
    return replace(call, faces=faces, roles=spans, is_narrated=bool(found.doubt))


def _refuse_a_name_of_two_kinds(play: Play, line: str, spans: list[Span]) -> None:
    """With no command to say which is meant, `Pip -1` is unclear if a clock is called Pip too."""
    if not any(span.role in ("amount", "dice") for span in spans):
        return
    every = meters.every(play)
    for span in (span for span in spans if span.role == "name"):
        name, rest = line[span.start : span.end], line[span.end :].strip()
        found = meters.called(name, every)
        if len({meter.command for meter in found}) > 1:
            meters.only(name, found, rest if re.fullmatch(r"[-+]\d+", rest) else "-1")


def command_called(play: Play, name: str) -> Action | None:
    """The command that `/name` plays. None if there is none, or if a macro of that name wins."""
    macro = library.named(play.db, Macro, name)
    if (macro and not macro.needs_run) or known_action(name) is None:
        return None
    return action_in(play, name)


def _shorthand(play: Play, line: str) -> Call | None:
    return next(filter(None, (known(play, line) for known in SHORTHANDS.of(play.features))), None)


def _command(play: Play, line: str) -> Call:
    name, rest = [*line[1:].split(maxsplit=1), "", ""][:2]
    if not name:
        raise Refusal("Type a command after the slash. Tab lists them.")
    body, faces = without_faces(rest)
    if not (action_in(play, name).rolls and like_faces(faces)):
        body, faces = rest, []
    name, body = as_meant(play, name, body)
    action = action_in(play, name)
    try:
        return Call(action.name, split(play, body, action.args), faces)
    except StrayWord:
        raise
    except Refusal as refusal:
        raise Refusal(f"{refusal} Usage: {action.usage}", word=refusal.word) from None


def is_unfinished(play: Play, call: Call) -> bool:
    """Whether an available action still waits for an argument that it needs."""
    action = action_in(play, call.name)
    lacking = any(p.required and not call.values.get(p.key) for p in parameters(action.args))
    return lacking and not (action.unavailable and action.unavailable(play))


def prepare(play: Play, call: Call) -> tuple[Action, Args]:
    """The action and its checked arguments, if it can run now."""
    action = action_in(play, call.name)
    if action.unavailable and (reason := action.unavailable(play)):
        raise Refusal(reason)
    try:
        return action, validate(play, call.values, action.args)
    except Refusal as refusal:
        if action.example and not any(call.values.values()):  # a bare command
            raise Refusal(f"{refusal} For example: {action.example}") from None
        raise


def perform(play: Play, call: Call) -> Reply:
    """Run a call on the play's dice, inside its transaction."""
    action, args = prepare(play, call)
    watchers = AFTER_A_LINE.of(play.features) if action.writes else []
    told = play.record(Part.TURN, call.story) if call.story else None
    reply = action.run(play, args)
    for take_note in watchers:
        take_note(play, call, reply)
    if told:
        reply.text = f"{told.text}\n{reply.text}"
    if call.note:
        reply.text += f"\nNote: {call.note}"
    return reply


def preview(play: Play, call: Call) -> Preview:
    """What a call would do. It refuses what the command's own preview refuses."""
    action, said = action_in(play, call.name), None
    if not is_unfinished(play, call):
        _, args = prepare(play, call)
        said = action.preview(play, args) if action.preview else None
    if not said:
        is_plain = call.readings and not call.readings.is_story
        return Preview(f"/{action.name}" if is_plain else action.usage, f"  ·  {action.summary}")
    return Preview.of(said) if isinstance(said, str) else said
