"""Readers of the file formats that corpora and users' data come in."""
