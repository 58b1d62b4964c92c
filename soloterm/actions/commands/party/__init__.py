"""Heroes, counters and macros."""
