"""What an action says back, and what it asks the screen to show."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

from soloterm.rules.dice.source import Face

if TYPE_CHECKING:
    from soloterm.rules.settings import Preset

OPEN_QUOTE = ':"'
"""Ends a line whose last option takes several words. The prompt closes it, after the cursor."""
UNFINISHED = (" ", ":", OPEN_QUOTE)
"""A key or an offer whose line ends like this puts it in the prompt, for the player to finish."""


@dataclass(frozen=True, slots=True)
class Offer:
    """A line that makes sense now, one key away."""

    line: str
    label: str = ""
    hint: str = ""
    """What the hint line teaches while this is the first offer."""


@dataclass(frozen=True, slots=True)
class Jump:
    """Show this scene in the journal, at one entry if given."""

    scene: int
    entry: int | None = None


@dataclass(frozen=True, slots=True)
class Quit:
    """Leave the app."""


@dataclass(frozen=True, slots=True)
class OpenCampaign:
    path: Path


@dataclass(frozen=True, slots=True)
class NewCampaign:
    """Ask for a title, a game and an oracle, and make a new file of them."""

    games: Mapping[str, "Preset"]
    title: str = ""
    rules: str = ""
    """The preset that is selected at first, if not the open campaign's."""


@dataclass(frozen=True, slots=True)
class BeginCampaign:
    """Ask for a title, a game and an oracle for the campaign that is open."""

    games: Mapping[str, "Preset"]


@dataclass(frozen=True, slots=True)
class UseTheme:
    name: str


@dataclass(frozen=True, slots=True)
class Copy:
    """Put text on the clipboard."""

    text: str


@dataclass(frozen=True, slots=True)
class ShowMap:
    """Fill the screen with the map of this name, at one `level` if it has several."""

    name: str
    level: int | None = None


@dataclass(frozen=True, slots=True)
class ShowDossier:
    """Open the dossier of the element or thread with this uid."""

    uid: str


@dataclass(frozen=True, slots=True)
class ShowSheet:
    """Open the sheet of the hero with this name."""

    name: str


@dataclass(frozen=True, slots=True)
class UseShortcut:
    """Do what the key of this name does."""

    name: str


Request = (
    UseShortcut
    | Quit
    | OpenCampaign
    | NewCampaign
    | BeginCampaign
    | UseTheme
    | Copy
    | ShowMap
    | ShowDossier
    | ShowSheet
)
"""Something only the screen can do. mypy fails until `tui/app.py` handles a new one."""


@dataclass(frozen=True, slots=True)
class Item:
    """One row of a listing. Enter plays or shows `then`."""

    label: str
    note: str = ""
    detail: str = ""
    then: str | Jump | Request | None = None
    muted: bool = False
    found_by: Sequence[str] = ()
    """Words that a search finds it by, though they are not shown."""


@dataclass(frozen=True, slots=True)
class Listing:
    """Rows to search and choose from, with the chosen row's `detail` beside them."""

    title: str
    items: Sequence[Item]
    verb: str = "choose"
    selected: int = 0
    fuzzy: bool = True
    unlisted: Sequence[Item] = ()
    """Rows that a search shows only by their whole label, or when it finds nothing else."""
    asks: bool = False
    """It asks for the rest of a line, so the key for an offer takes the chosen row too."""
    search: Callable[[Any, str], Sequence[Item]] | None = None
    """Finds the rows afresh after each key, from a `Play` and the words that are typed."""
    typed: str = ""
    """The words that such a search starts with."""


@dataclass(frozen=True, slots=True)
class Page:
    """Text to read. A line that starts with `# ` is a heading; `| ` keeps a line unwrapped."""

    title: str
    text: str
    on_enter: Offer | None = None
    """What Enter plays, where it does more than close the page."""
    choices: Sequence[Offer] = ()
    """What the keys 1 to 9 play."""


def page_lines(text: str) -> Iterator[tuple[Literal["heading", "row", "prose"], str]]:
    """Each line of a page's text, as its kind and its words without the mark."""
    for line in text.split("\n"):
        if line.startswith(("# ", "| ")):
            yield "heading" if line[0] == "#" else "row", line[2:]
        else:
            yield "prose", line


@dataclass(frozen=True, slots=True)
class Editor:
    """Text to edit. Saving runs `action` with `values`, and the text as its `text` argument.

    With no text, the same call must give the editor afresh: that is how saving tells whether
    another window has changed what is being edited (`engine/editor_conflicts.py`).
    """

    title: str
    text: str
    action: str
    values: dict[str, Any]
    subject: str = ""
    """The lasting name of what is being edited, such as its uid."""
    original: str | None = None
    """The text when the editor opened. A draft from format 1 has neither this nor a subject."""


Showable = Listing | Page | Editor | Jump | Request


@dataclass(slots=True)
class Reply:
    """The result of one line.

    `asked` and `headline` go above and below the dice in the Oracle pane, and `pane` names the side
    pane that should come forward. `command`, `faces` and `changed` are filled in afterwards.
    """

    text: str
    outcomes: Sequence[str] = ()
    total: int | None = None
    asked: str = ""
    headline: str = ""
    related: Sequence[str] = ()
    about: Sequence[str] = ()
    offers: Sequence[Offer] = ()
    show: Showable | None = None
    pane: str = ""
    in_journal: bool = False
    """The journal shows the result, so the screen need not repeat `text`."""
    step: str = ""
    """What undo calls this, where the line itself would not say."""
    keeps_offers: bool = False
    """The line only adds to the last one, whose offers therefore stand."""
    first_drawn: int = 0
    """The Oracle pane draws the faces from this one on."""
    faces: list[Face] = field(default_factory=list)
    changed: frozenset[str] = frozenset()
    remarks: Sequence[str] = ()
    """The last lines of `text`, which the journal does not hold."""
    command: str = ""
    """The command that played, which is `write` for story."""
    odds: str | None = None
    """The odds at which a question was asked."""
    every_offer: Sequence[Offer] = ()
    """Its own offers and then the campaign's, as the screen shows them. `Game.play` fills it in."""

    def as_json(self) -> dict[str, Any]:
        """The object that `--json` prints."""
        return {
            "text": self.text,
            "faces": [face.value for face in self.faces],
            "total": self.total,
            "outcomes": list(self.outcomes),
            "related": list(self.related),
            "about": list(self.about),
            "command": self.command,
            "odds": self.odds,
            "offers": [{"line": o.line, "label": o.label or o.line} for o in self.every_offer],
        }


def combined(replies: Sequence[Reply], asked: str) -> Reply:
    """One reply for the several results of a line. What can only be one is the last one's."""
    if len(replies) == 1:
        return replies[0]
    latest = replies[::-1]
    return Reply(
        "\n".join(reply.text for reply in replies),
        [outcome for reply in replies for outcome in reply.outcomes],
        next((reply.total for reply in latest if reply.total is not None), None),
        asked=asked,
        headline=" · ".join(reply.headline for reply in replies if reply.headline),
        offers=next((reply.offers for reply in latest if reply.offers), ()),
        show=next((reply.show for reply in latest if reply.show), None),
        pane=next((reply.pane for reply in latest if reply.pane), ""),
    )


def shown(what: Listing | Page) -> Reply:
    """A reply that opens a listing or a page on the screen, and spells it out for a script."""
    if isinstance(what, Page):
        lines = [words for _, words in page_lines(what.text)]
    else:
        lines = ["  ·  ".join(filter(None, [item.label, item.note])) for item in what.items]
    return Reply("\n".join([what.title, *lines]), show=what)


@dataclass(frozen=True, slots=True)
class Note:
    """A further line of a preview. The first `fuller` text that has room replaces its `text`."""

    label: str
    text: str
    fuller: Sequence[str] = ()


Role = Literal[
    "command", "name", "amount", "dice", "odds", "option", "faces", "label", "story", "fault"
]


@dataclass(frozen=True, slots=True)
class Span:
    """What the characters from `start` up to `end` of a typed line are taken for."""

    start: int
    end: int
    role: Role


@dataclass(frozen=True, slots=True)
class Preview:
    """What Enter will do, or the `problem` with the line. `question` is for “Already settled”.

    The screen highlights `lead`, and sets `rest` straight after it.
    """

    lead: str
    rest: str = ""
    problem: bool = False
    question: str = ""
    notes: Sequence[Note] = ()
    """The most useful first."""
    command: str = ""
    """The command that Enter would play, which is `write` for story."""
    roles: Sequence[Span] = ()
    """How each part of the line is read, in the order of the line."""
    other_reading: str = ""
    """A whole line that reads a request as story, or story as the request that it may be."""

    @classmethod
    def of(cls, text: str, question: str = "") -> Self:
        """The short way to write one: `lead · rest`. It is for a lead with no ` · ` of its own."""
        lead, dot, rest = text.partition(" · ")
        return cls(lead, dot + rest, question=question)

    @property
    def text(self) -> str:
        return self.lead + self.rest
