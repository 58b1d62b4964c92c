"""Helpers that tests, benchmarks and generated docs share."""
