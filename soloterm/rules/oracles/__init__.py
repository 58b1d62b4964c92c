"""Answers to questions. The yes/no oracles themselves are in `data/presets/`."""
