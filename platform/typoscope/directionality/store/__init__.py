"""Treebanks and synthetic languages as rows of a feature store, and back as a training set."""
