"""Progress tracks of ten boxes: ranked ones, legacies, and what a finished track pays."""

import re
from typing import TYPE_CHECKING, Literal, get_args

from soloterm.rules.errors import Refusal
from soloterm.rules.names import choose

if TYPE_CHECKING:
    from soloterm.features.ironsworn.rules.book import Books


Rank = Literal["troublesome", "dangerous", "formidable", "extreme", "epic"]
RANKS: tuple[Rank, ...] = get_args(Rank)
TICKS_FOR_A_MARK: dict[str, int] = dict(zip(RANKS, (12, 8, 4, 2, 1), strict=True))
BOXES = 10
TICKS_IN_A_BOX = 4
FULL = BOXES * TICKS_IN_A_BOX
SCENE_CHALLENGE = "scene challenge"
_OWN_RANK = re.compile(r"([1-9]|[1-3]\d|40)[- ]?ticks?")
_BOX_BY_TICKS = "□-=≡■"
_KIND_BY_PART_OF_ID = {
    "/combat/": "combat",
    "/quest/": "vow",
    "/connection/": "connection",
    "/exploration/": "expedition",
    "journey": "expedition",
    "/delve/": "delve",
    "/scene_challenge/": "scene challenge",
}
_SAME_KIND = {"journey": "expedition", "fight": "combat", "site": "delve", "quest": "vow"}


def boxes(ticks: int) -> int:
    """The full boxes, which a progress roll sets against the challenge dice."""
    return ticks // TICKS_IN_A_BOX


def marked(ticks: int, rank: str, times: int = 1) -> int:
    """The ticks after marking progress. Marking a negative number of times rubs it out."""
    return max(0, min(FULL, ticks + ticks_for_a_mark(rank) * times))


def rank_named(typed: str) -> str:
    """The rank that starts with these letters, or has this number, or is one's own: `3-tick`."""
    if own := _OWN_RANK.fullmatch(typed.lower()):
        return f"{own[1]}-tick"
    if typed in ("1", "2", "3", "4", "5"):
        return RANKS[int(typed) - 1]
    try:
        return choose(typed, RANKS, str, "rank")
    except Refusal as refusal:
        if any(rank.startswith(typed.lower()) for rank in RANKS):
            raise
        own_rank = "For a rank of your own, say what a mark fills, as in rank:3-ticks"
        raise Refusal(f"{refusal} {own_rank}") from None


def is_a_rank(stored: str) -> bool:
    return stored in RANKS or bool(_OWN_RANK.fullmatch(stored))


def ticks_for_a_mark(rank: str) -> int:
    return TICKS_FOR_A_MARK.get(rank) or int(rank.partition("-")[0])


def level(rank: str) -> int:
    """From 1 for troublesome to 5 for epic. An own rank counts as the hardest that it reaches."""
    return max(1, sum(ticks >= ticks_for_a_mark(rank) for ticks in TICKS_FOR_A_MARK.values()))


def raised(rank: str) -> str:
    """The next rank. Epic stays epic."""
    return RANKS[min(level(rank), len(RANKS) - 1)]


def usual_kind(kind: str) -> str:
    """One word for the kinds that books call differently, such as a journey and an expedition."""
    kind = kind.lower().replace("_", " ").replace("-", " ")
    return _SAME_KIND.get(kind, kind)


def drawn(ticks: int) -> str:
    """`■■■=□□□□□□`. A box that is partly filled has a stroke for each tick."""
    held = (ticks - box * TICKS_IN_A_BOX for box in range(BOXES))
    return "".join(_BOX_BY_TICKS[max(0, min(TICKS_IN_A_BOX, count))] for count in held)


def in_words(ticks: int) -> str:
    """`3 boxes 2 ticks`."""
    full, over = divmod(ticks, TICKS_IN_A_BOX)
    said_boxes = "1 box" if full == 1 else f"{full} boxes"
    said_ticks = "1 tick" if over == 1 else f"{over} ticks"
    if not over:
        return said_boxes
    return f"{said_boxes} {said_ticks}" if full else said_ticks


def without_boxes(ticks: int, count: int) -> int:
    """The ticks after clearing some full boxes. A box that is partly filled stays."""
    return ticks - min(count, boxes(ticks)) * TICKS_IN_A_BOX


def kind_marked_by(move_id: str) -> str:
    """The kind of track that a move belongs with, going by its id. Empty if that does not tell."""
    return next((kind for part, kind in _KIND_BY_PART_OF_ID.items() if part in move_id), "")


Reward = Literal["full", "lower", "higher", "none"]
LEGACY_OF_KIND = {
    "vow": "quests_legacy",
    "connection": "bonds_legacy",
    "expedition": "discoveries_legacy",
}
_LEGACY_TICKS = (0, 1, 2, 4, 8, 12, 16)
"""The ticks that a finished track adds to a legacy, indexed by `reward_level`."""


def special_tracks(books: "Books") -> dict[str, str]:
    """The word for each special track, by its key. With no book they are the three legacies."""
    declared = books.rules.special_tracks
    keys = list(declared) if books else list(LEGACY_OF_KIND.values())
    usual_first = [*(key for key in LEGACY_OF_KIND.values() if key in keys), *keys]
    labels = {key: track.label for key, track in declared.items()}
    return {key: word_for(labels.get(key) or key) for key in usual_first}


def word_for(label: str) -> str:
    """`quests`, for `quests_legacy`."""
    return label.lower().replace("_", " ").removesuffix(" legacy").removesuffix(" track")


def special_key(books: "Books", written: str) -> str | None:
    """The key that is meant. Classic's moves say `bonds_track` for its track `bonds`."""
    known = special_tracks(books)
    if written in known:
        return written
    return next((key for key, word in known.items() if word == word_for(written)), None)


def is_a_legacy(key: str) -> bool:
    """A legacy pays experience and clears when it is full. Other special tracks only fill."""
    return key.endswith("_legacy")


def experience(all_ticks: int) -> int:
    """What a legacy has paid in all: 2 a box until it first clears, and then 1."""
    filled = boxes(all_ticks)
    return filled + min(filled, BOXES)


def special_score(ticks: int, cleared: int) -> int:
    """What a special track sets against the challenge dice."""
    return BOXES if cleared else boxes(ticks)


def reward_level(rank: str, reward: Reward) -> int:
    """From 1 for troublesome to 5 for epic, which is also a vow's experience in Classic."""
    return 0 if reward == "none" else level(rank) + {"lower": -1, "full": 0, "higher": 1}[reward]


def legacy_reward(kind: str, rank: str, reward: Reward) -> tuple[str, int]:
    """The key of the legacy that a finished track adds to, and the ticks. `("", 0)` for none."""
    key = LEGACY_OF_KIND.get(usual_kind(kind), "")
    return key, _LEGACY_TICKS[reward_level(rank, reward)] if key else 0
