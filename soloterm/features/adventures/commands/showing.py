"""Opening the book of the adventure in play, and writing its parts into the journal."""

import re
from functools import cache

from soloterm.content.data_files import DATA
from soloterm.content.openings import ready_books
from soloterm.engine.play import Play
from soloterm.engine.reply import Reply
from soloterm.features.adventures.rules.leads import Way, leads_in, ways_in
from soloterm.features.adventures.rules.parts import Outline, Part, Step, outline_of, plain_title
from soloterm.features.adventures.views import ADVENTURES, Adventure, Adventures, Seen, current
from soloterm.features.books import shelf
from soloterm.features.books.commands.rulebooks import take_foes
from soloterm.features.books.document import Book
from soloterm.features.books.hooks import STAT_BLOCKS
from soloterm.rules.errors import Refusal
from soloterm.store.models import journal
from soloterm.story.fights.commands.foes import (
    game_foes,
    known_monsters,
    own_bestiary,
    surroundings,
)

NO_ADVENTURE = "No adventure is under way. /adventure starts one, or returns to it."
_LONGEST_TRAIL = 100
_THE_END = re.compile(r"(?i)(?:^|[.!?] )(?:the end|(?:the|your) (?:game|story) is over)\W*$")
_outlines: dict[tuple[str, str], tuple[Book, Outline]] = {}


@cache
def _bundled(file: str) -> Book:
    from soloterm.features.books.readers.reading import book_from

    return book_from((DATA / "books" / file).read_text("utf-8"), file)


def book_called(title: str) -> Book:
    """One of soloterm's own books, unless the player has imported one with its title."""
    own = next((each for each in ready_books() if each.title == title), None)
    if own and all(label.title != title for label in shelf.labels("adventure")):
        return _bundled(own.file)
    return shelf.book(title)


def outline_for(title: str, chapter: str) -> Outline:
    """The book's parts. They are worked out again only when its file has changed."""
    book, known = book_called(title), _outlines.get((title, chapter))
    if known is None or known[0] is not book:
        known = _outlines[title, chapter] = book, outline_of(book, chapter)
    return known[1]


def is_playing(play: Play) -> bool:
    """An adventure waits while the party is inside a dungeon that soloterm has made."""
    return current(play.db) is not None and not surroundings(play).name


def not_playing(play: Play) -> str | None:
    if current(play.db) and (inside := surroundings(play).name):
        return f"The party is inside {inside}. /leave returns to the adventure."
    return None if current(play.db) else NO_ADVENTURE


def _in_words(step: Step) -> str:
    """A step as journal text. An @ in a book must not make an element, so it loses that sign."""
    text = "\n".join(each.text if each.rows else each.markdown for each in step)
    text = text.removeprefix("- ") if len(step) == 1 and step[0].kind == "item" else text
    return re.sub(r"(?<!\w)@(?=\S)", "", text)


def _foe_names(play: Play) -> list[str]:
    kept = own_bestiary(play)
    names = kept.names() if kept else []
    if names and game_foes(play) is None:  # loading every monster would give only these names again
        return names
    return [*names, *(each.name for each in known_monsters(play))]


class Reading:
    """The adventure in play, to change freely. Showing a part saves it."""

    def __init__(self, play: Play, begun: Adventure | None = None) -> None:
        self.play, self.kept = play, ADVENTURES.get(play.db) or Adventures()
        if begun:
            self.kept.begun[begun.title], self.kept.current = begun, begun.title
        self.adventure = self.kept.begun[self.kept.current]

    @property
    def outline(self) -> Outline:
        return outline_for(self.adventure.book, self.adventure.chapter)

    @property
    def here(self) -> Part | None:
        """None if the book has been imported again, and no longer has the part."""
        return self.outline.by_address.get(self.adventure.trail[-1])

    def save(self) -> None:
        ADVENTURES.set(self.play.db, self.kept)

    def last_played(self) -> Part | None:
        """The latest part on the trail that is not the referee's notes."""
        walked = map(self.outline.by_address.get, reversed(self.adventure.trail))
        return next((part for part in walked if part and part.role != "notes"), None)

    def unseen_next(self) -> Part | None:
        """The next part that has text left to show. An ending waits for every unseen place."""
        outline, seen, last = self.outline, self.adventure.seen, self.last_played()
        parts = outline.with_role("preface", "play", "ending")
        at = next((n for n, part in enumerate(parts) if part is last), -1)
        read = {key for key, each in seen.items() if not (each.unread and each.role == "play")}
        later = next((part for part in parts[at + 1 :] if part.address not in read), None)
        if (later and later.role != "ending") or (last and last.role == "ending"):
            return later
        passed = (part for part in parts[: max(at, 0)] if part.role == "play")
        return next((part for part in passed if part.address not in seen), later)

    def left_unfinished(self) -> Part | None:
        """The place that was left for the notes while it still had text or foes waiting."""
        last = self.last_played()
        if last is None or self.adventure.here.role != "notes":
            return None
        seen = self.adventure.seen[last.address]
        has_foes = any(lead.kind == "foe" and lead.is_pressing for lead in seen.leads)
        return last if seen.unread or has_foes else None

    def has_a_visit_left(self, part: Part) -> bool:
        seen = self.adventure.seen.get(part.address)
        return seen is None or seen.visits < len(part.steps)

    def next_preface(self) -> Part | None:
        prefaces = self.outline.with_role("preface")
        is_reading = all(each.role == "preface" for each in self.adventure.seen.values())
        unseen = (part for part in prefaces if part.address not in self.adventure.seen)
        return next(unseen, None) if is_reading else None

    def _onward(self, part: Part, step: Step) -> str:
        adventure, played = self.adventure, self.outline.with_role("play")
        if adventure.kind == "module":
            unfinished = self.left_unfinished()
            following = unfinished or self.unseen_next()
            adventure.following = following.address if following else ""
            if unfinished:
                return f"go back to {unfinished.title}"
            if following and following.role == "ending":
                return "go on to the ending"
            return "go on to the next part" if following else ""
        if part.role == "ending" or (step and _THE_END.search(step[-1].text)):
            return ""
        if self.next_preface():
            return "read on"
        if adventure.kind == "gamebook":
            return "begin" if part.role == "preface" and not adventure.here.ways else ""
        if adventure.kind == "cards":
            return "draw a card" if any(map(self.has_a_visit_left, played)) else ""
        if part.role == "preface":
            return "begin with the first prompt"
        if part is played[-1] or not any(map(self.has_a_visit_left, played)):
            return ""
        return f"roll {adventure.dice} and move" if adventure.dice else "go on to the next prompt"

    def _asides(self, part: Part) -> list[Way]:
        """A module's opening words can be read at its start, and all its background at its end."""
        adventure, first = self.adventure, self.outline.parts[0]
        has_ended = not adventure.onward and part.role in ("ending", "notes")
        is_an_opening = plain_title(first.title) in (plain_title(adventure.title), "introduction")
        labels = {}
        if first.role == "notes" and is_an_opening and (has_ended or part is self.outline.start):
            warning = "" if has_ended else ", which may hold spoilers"
            labels[first.address] = f"read the introduction{warning}"
        for notes in self.outline.background if has_ended else ():
            labels.setdefault(notes.address, f"read “{notes.title}”")
        known = {*adventure.seen, *(way.address for way in adventure.here.ways)}
        return [
            Way(self.outline.by_address[at].title, label, at, is_an_exit=False, is_an_aside=True)
            for at, label in labels.items()
            if at not in known
        ]

    def _take_its_stat_block(self, name: str) -> None:
        """A book's own foe joins the bestiary only once the shown text has named it."""
        if sections := self.outline.stat_blocks.get(name):
            page = Book(self.adventure.book, sections)
            if not any(take(self.play, page, False) for take in STAT_BLOCKS.all()):
                list(take_foes(self.play, page, preview=False))

    def _note(self, part: Part, step: Step) -> None:
        """Remember the leads and the ways that a step names."""
        adventure, seen = self.adventure, self.adventure.here
        if part.role not in ("notes", "preface"):
            known = _foe_names(self.play)
            for lead in leads_in(step, [*known, *self.outline.stat_blocks]):
                if lead.kind == "foe" and lead.what not in known:
                    self._take_its_stat_block(lead.what)
                is_known = lead.kind == "foe" and any(
                    (each.what, lead.amount) == (lead.what, "1") for each in seen.leads
                )
                seen.leads += [] if is_known else [lead]
        if part.role != "preface" or adventure.kind == "gamebook":
            drawn = [each.key for each in adventure.seen.values() if each.role == "play"]
            for way in ways_in(step, self.outline, part, drawn):
                same = [w for w in seen.ways if way.address and w.address == way.address]
                if not same:
                    seen.ways.append(way)
                elif way.is_an_exit and not same[0].is_an_exit:
                    seen.ways[seen.ways.index(same[0])] = way
                else:  # no roll closes a way that the text also opens without one
                    same[0].rolls = same[0].rolls and way.rolls and same[0].rolls + way.rolls
                    same[0].passes = way.passes if way.passes == same[0].passes else None

    def enter(self, part: Part, working: str = "", *, retracing: bool = False) -> Reply:
        """Go to a part, and show what it has for this visit."""
        adventure, title = self.adventure, part.title
        came_from = next(iter(adventure.trail[-1:]), "")
        if came_from and adventure.kind != "module":  # a passage is read afresh on each visit
            adventure.here.ways, adventure.here.leads = [], []
        seen = Seen(title, part.number or title, part.role, came_from)
        seen = adventure.seen.setdefault(part.address, seen)
        trail = adventure.trail[:-1] if retracing else [*adventure.trail, part.address]
        adventure.trail, step = trail[-_LONGEST_TRAIL:], part.steps[0]
        if adventure.kind == "module":
            step = () if seen.shown else step
            title = f"Back to {title}" if seen.shown else title
            seen.shown = max(seen.shown, 1)
            seen.unread = max(len(part.steps) - seen.shown, 0)
        else:
            visit = min(seen.visits - retracing, len(part.steps) - 1)
            step, seen.ways, seen.leads = part.steps[max(visit, 0)], [], []
            title += f", visit {visit + 1}" if visit > 0 else ""
        seen.visits += not retracing
        self._note(part, step)
        adventure.onward = self._onward(part, step)
        seen.ways += self._asides(part) if adventure.kind == "module" else []
        self.save()
        if working:  # the dice stand on a line of their own, above the part that they chose
            self.play.record(
                journal.Part.ORACLE, "Move", kind="roll", working=working, answer=title
            )
        text = f"**{title.replace('*', '')}**\n{_in_words(step)}".strip()
        reply = self.play.record(journal.Part.TURN, text.replace("**@", "**"), kind="passage")
        reply.text = reply.text.replace("**", "")
        reply.asked, reply.headline = adventure.title, title
        return reply

    def reveal(self, everything: bool) -> Reply:
        """Show the referee's next paragraph, or all that are left."""
        part, seen = self.here, self.adventure.here
        if part is None:
            raise Refusal(f"{seen.title} is no longer in the book. /go takes you to another part.")
        steps = part.steps[seen.shown :][: None if everything else 1]
        if not steps:
            raise Refusal(f"You have read all of {seen.title}.")
        for lead in seen.leads:  # foes who lie in wait are still there
            lead.is_pressing &= lead.kind == "foe"
        step = tuple(paragraph for each in steps for paragraph in each)
        seen.shown += len(steps)
        seen.unread = len(part.steps) - seen.shown
        self._note(part, step)
        self.save()
        reply = self.play.record(journal.Part.TURN, _in_words(step), kind="referee")
        reply.text, reply.asked = reply.text.replace("**", ""), self.adventure.title
        reply.headline = seen.title
        return reply
