"""Random tables: what one is, and how it is rolled."""
