"""Significance tests on plain arrays. docs/statistics.md says which one answers which question."""

ALPHA = 0.05
