"""Finding models and corpora, and the source code that each depends on."""
