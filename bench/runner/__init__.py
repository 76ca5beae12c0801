"""From a plan to a table of scores: prepare, fit in isolation, cache and score."""
