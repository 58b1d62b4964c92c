"""A file for each step, run in the order of their names: `fFORMAT_ORDER_what_it_does.py`.

A released step is never edited, and uses no code that may change, such as a table's class.
"""
