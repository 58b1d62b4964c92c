"""`Game`, through which everything plays a line, previews a line, or reads a campaign."""

import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from secrets import token_hex
from typing import Concatenate, ParamSpec, Self, TypeVar

from soloterm.engine import completion, editor_conflicts, last_line, parser, previews
from soloterm.engine.change_recording import record_changes
from soloterm.engine.play import Play
from soloterm.engine.registry import Call, action_named, offers_now
from soloterm.engine.reply import Item, Listing, Offer, Preview, Reply
from soloterm.rules.dice.source import Dice, NeedDie
from soloterm.rules.progress import Progress, quietly
from soloterm.rules.settings import DEFAULT_PRESET
from soloterm.rules.text import clean, shorten
from soloterm.store import drafts, history, library
from soloterm.store.campaign import Db, Store
from soloterm.store.models import state
from soloterm.store.related import Known, RelatedSearch

P = ParamSpec("P")
T = TypeVar("T")


class Game:
    """An open campaign. Every change is one action, one transaction and one undo step."""

    def __init__(self, store: Store, seed: int | None = None) -> None:
        self.store = store
        self.window = token_hex(4)
        self._rng = random.Random(seed)
        self._fresh_offers: Sequence[Offer] = ()
        self._previewed: dict[tuple[str, bool, int], Call | None] = {}

    @classmethod
    def open(
        cls, path: str | Path, seed: int | None = None, *, progress: Progress = quietly
    ) -> Self:
        """An existing campaign. `progress` follows the upgrade of one in an earlier format."""
        return cls(Store.open(Path(path), progress), seed)

    @classmethod
    def create(
        cls,
        path: str | Path,
        title: str = "",
        rules: str = DEFAULT_PRESET,
        opening: str = "",
        seed: int | None = None,
    ) -> Self:
        """A new campaign file. Never overwrites, and leaves nothing behind if refused."""
        path = Path(path)
        calls = [
            Call("set", {"key": "title", "value": title.strip() or path.stem}),
            Call("set", {"key": "rules", "value": rules}),
            *([Call("opening", {"id": opening})] if opening else []),
        ]
        rng = random.Random(seed)
        with Store.creating(path) as db:
            for call in calls:
                parser.perform(Play(db, Dice(rng), path), call)
        game = cls.open(path)
        game._rng = rng
        return game

    @property
    def path(self) -> Path:
        return self.store.path

    def close(self) -> None:
        self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def play(self, line: str) -> Reply:
        """Play a line as if typed. The result is on disk when this returns; a `Refusal` is not."""
        call = self.understand(line)
        question = self._question(call)
        known = list(self.settling(question))[-1] if question else None
        reply = self.run(call, line)
        if known:
            reply.related = [each.line for each in known.settled]
            reply.about = [each.line for each in known.about]
        if (reply.changed or reply.offers) and not reply.keeps_offers:
            self._fresh_offers = reply.offers
        lines = {offer.line for offer in self._fresh_offers}
        reply.every_offer = [
            *self._fresh_offers,
            *(o for o in self.offers() if o.line not in lines),
        ]
        return reply

    def understand(self, line: str, writing: bool = False) -> Call:
        """Read a line, unless its preview has just read it in this same state of the campaign."""
        previewed, self._previewed = self._previewed, {}
        with self._looking() as play:
            call = previewed.get((line, writing, self.store.revision))
            return call or parser.read(play, line, writing)

    def run(
        self,
        call: Call,
        label: str,
        *,
        faces: Sequence[str] = (),
        typed: bool = False,
        on_screen: bool = False,
        progress: Progress | None = None,
    ) -> Reply:
        """Run a call as the undo step `label`, with more `faces` after its own.

        A line `typed` at the prompt joins the prompt's history and clears the saved draft.
        """
        action = action_named(call.name)
        before = self._rng.getstate()
        writes = action.writes or call.replaces is not None
        with ExitStack() as stack:
            if writes:
                db = stack.enter_context(self.store.writing())
            elif action.slow:
                copy = stack.enter_context(closing(self.store.snapshot()))
                db = stack.enter_context(copy.reading())
            else:
                db = stack.enter_context(self.store.reading())
            if call.replaces:
                last_line.take_back(db, call.replaces)
            play = Play(db, Dice(), self.path, on_screen=on_screen)
            play.dice = Dice(self._rng, [*call.faces, *faces], play.setting("dice") == "manual")
            play.dice.recent = recent = state.load_recent_rows(db)
            play.progress = progress or play.progress
            if call.editor:
                call = editor_conflicts.reconciled(play, call.editor)
            try:
                reply = parser.perform(play, call)
            except NeedDie:
                self._rng.setstate(before)  # the next try must make the same random picks
                raise
            play.dice.finish()
            reply.command, reply.faces = action.name, play.dice.faces
            reply.in_journal |= play.has_recorded
            if writes:
                state.save_recent_rows(db, recent)
                library.copy_borrowed(db)
                record_changes(play)
                said = call.replaces.other if call.replaces else label
                history.name_step(db, step := shorten(clean(reply.step or said), 100))
                if action.name not in ("undo", "redo"):
                    last_line.keep(db, step, call.readings, call.replaces is not None)
                drafts.put(db, "played", datetime.now(UTC).isoformat(timespec="seconds"))
                if typed:
                    drafts.note_line(db, clean(label))
                    drafts.put(db, drafts.draft_key(self.window, "prompt"), "")
        reply.remarks = list(dict.fromkeys(play.remarks))
        reply.text = "\n".join([reply.text, *reply.remarks])
        play.offers[:0] = filter(None, [call.offer])
        if play.offers:
            reply.offers = list(dict.fromkeys([*play.offers, *reply.offers]))
        if writes:
            reply.changed = self.store.changed
        if play.afterwards:
            reply.text = play.afterwards(self.store)
        return reply

    def preview(self, line: str, writing: bool = False) -> Preview:
        """What playing the line would do."""
        with self._looking() as play:
            preview, call = previews.of_line(play, line, writing)
            self._previewed = {(line, writing, self.store.revision): call}
            return preview

    def settling(self, question: str) -> Iterator[Known | None]:
        """Search for “Already settled” in steps. Each yields None, and the last the result."""
        settling = RelatedSearch(question)
        while self.view(settling.step):
            yield None
        yield settling.found

    def complete(self, line: str) -> list[completion.Completion]:
        with self._looking() as play:
            return completion.complete(play, line)

    def offers(self) -> list[Offer]:
        """The lines that make sense now, most urgent first."""
        with self._looking() as play:
            return offers_now(play)

    def search(self, listing: Listing, typed: str) -> Sequence[Item]:
        """The rows for these words, of a listing that searches for itself."""
        with self._looking() as play:
            return listing.search(play, typed) if listing.search else listing.items

    def view(self, look: Callable[Concatenate[Db, P], T], *args: P.args, **keys: P.kwargs) -> T:
        """Take one of the pictures in `soloterm.story.scenes.views`."""
        with self.store.reading() as db:
            return look(db, *args, **keys)

    def save_drafts(self, values: dict[str, str]) -> None:
        """Save drafts, outside the undo history."""
        with self.store.writing() as db:
            for key, value in values.items():
                drafts.put(db, key, clean(value))

    @staticmethod
    def _question(call: Call) -> str:
        return str(call.values.get("text", "")) if call.name in ("ask", "open") else ""

    @contextmanager
    def _looking(self) -> Iterator[Play]:
        with self.store.reading() as db:
            yield Play(db, Dice(), self.path)
