"""What every step gives: the text that is left, and the pieces that it removed."""

Edit = tuple[str, list[str]]
