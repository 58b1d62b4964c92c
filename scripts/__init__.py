"""Tools for working on soloterm. Run them from the project's folder: `python -m scripts.NAME`."""
