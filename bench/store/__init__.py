"""Everything kept on disk: downloaded corpora, cached work and finished runs."""
