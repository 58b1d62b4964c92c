"""A player's text file as text, however their system saved it."""

from pathlib import Path

from charset_normalizer import from_bytes

from soloterm.rules.errors import Refusal


def read_text_file(path: Path) -> str:
    """With plain line breaks. Raises `OSError` if the file cannot be read."""
    best = from_bytes(
        path.read_bytes(),
        cp_isolation=["utf_8", "utf_16", "cp1252"],  # given more, it misreads short files
        threshold=1.0,  # tables are full of symbols, which it would take for a wrong encoding
        preemptive_behaviour=False,  # a note may mention an encoding that it is not in
    ).best()
    if best is None:
        raise Refusal(
            f"{path.name} is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8."
        )
    return str(best).replace("\r\n", "\n").replace("\r", "\n")
