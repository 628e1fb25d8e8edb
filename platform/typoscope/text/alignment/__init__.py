"""Word alignment for small parallel texts, blind to the direction in which either is written."""
