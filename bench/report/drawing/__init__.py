"""Charts as images. Importing the modules here imports matplotlib, which takes most of a second."""
