"""One preparation of text, shared by all models: sentences, terms and counts."""
