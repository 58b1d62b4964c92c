"""`python -m soloterm`."""

from soloterm.cli import main

main(prog_name="soloterm")
