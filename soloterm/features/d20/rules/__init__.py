"""The d20 rules, which know no database and no screen."""
