"""A player's text file as text, however their system saved it."""

from math import inf
from pathlib import Path

from charset_normalizer import from_bytes

from soloterm.rules.errors import Refusal


def read_text_file(path: Path) -> str:
    """With plain line breaks. Raises `OSError` if the file cannot be read."""
    readings = from_bytes(
        path.read_bytes(),
        cp_isolation=["utf_8", "utf_16", "cp1252"],  # given more, it misreads short files
        threshold=inf,  # tables are full of symbols, which it would take for a wrong encoding
        preemptive_behaviour=False,  # a note may mention an encoding that it is not in
    )
    # Nearly any bytes are valid Windows-1252, so it comes last, and only if it looks like text.
    best = min(readings, key=lambda reading: reading.encoding == "cp1252", default=None)
    if best is None or (best.encoding == "cp1252" and best.chaos >= 1):
        raise Refusal(
            f"{path.name} is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8."
        )
    return str(best).replace("\r\n", "\n").replace("\r", "\n")
