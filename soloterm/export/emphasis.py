"""Finding the emphasis in words that are already cut into links and plain text."""

from collections import deque
from collections.abc import Iterator

from soloterm.export.book import Subject, Words, plain
from soloterm.rules.emphasis import Mark, marks


def with_marks(words: Words) -> Iterator[tuple[str, Subject | None, Mark | None]]:
    """The same runs, with each mark of emphasis as a run of its own. A link's name stays whole."""
    # Hiding the stars within names keeps every mark inside a plain run.
    hidden = plain([(text.replace("*", "x") if to else text, to) for text, to in words])
    ahead = deque(marks(hidden))
    start = 0
    for text, to in words:
        done = 0
        while ahead and ahead[0].start < start + len(text):
            mark = ahead.popleft()
            yield text[done : mark.start - start], to, None
            yield "*" * mark.stars, None, mark
            done = mark.end - start
        yield text[done:], to, None
        start += len(text)
