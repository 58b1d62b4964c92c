"""A file for each feature, with its tables and its queries. Every file here is loaded.

Undo tracks every table, so each extends `Row` and has only integer, boolean or text columns.
"""
