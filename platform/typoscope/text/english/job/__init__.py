"""The job that trains the English analyser and scores it."""
