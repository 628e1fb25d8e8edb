"""Feature vectors of languages, the distances between them, and the language to transfer from."""
