"""A file for each area of play, with its tables and its queries. Every file here is loaded.

Undo tracks every table, so each needs an integer `id` and only integer, boolean or text columns.
"""
