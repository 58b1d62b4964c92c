"""Any table as a yes/no oracle."""

import re

_ANSWER = re.compile(r"\W*(yes|no)\b(?:\W+(and|but)\b)?", re.IGNORECASE)


def outcome_of(words: str) -> tuple[str, ...]:
    """The outcome id, such as `yes-but`, of a row that a player wrote. Other rows have none."""
    found = _ANSWER.match(words)
    return ("-".join(filter(None, found.groups())).lower(),) if found else ()
