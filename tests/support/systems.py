"""What a test cannot set up on Windows."""

import sys

import pytest

WINDOWS = sys.platform == "win32"

QUESTION_MARK = "？" if WINDOWS else "?"
"""For an awkward file name. Windows allows no `?` in one."""

removes_an_open_file = pytest.mark.skipif(
    WINDOWS, reason="Windows lets nobody move, delete or replace an open campaign"
)

makes_links = pytest.mark.skipif(
    WINDOWS, reason="Windows needs special rights to make a symbolic link, and wine makes none"
)
