"""What to run: suite files, and the options that override them."""
