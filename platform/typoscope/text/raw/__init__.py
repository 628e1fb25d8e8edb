"""Word order from plain text alone."""
