"""Other people's sample files, which stay outside the project."""

import os
from pathlib import Path

import pytest

SAMPLES = Path(__file__).resolve().parents[3] / "shared" / "samples"

needs_samples = pytest.mark.skipif(not SAMPLES.is_dir(), reason="no samples folder")


def sample(name):
    """A file in the samples or in the folder that `MORE_SAMPLES` names, or else a skip."""
    for folder in filter(None, [SAMPLES, os.environ.get("MORE_SAMPLES")]):
        if Path(folder, name).exists():
            return Path(folder, name)
    return pytest.skip(f"no sample {name}")
