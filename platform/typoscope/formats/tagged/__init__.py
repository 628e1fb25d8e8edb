"""Readers of tagged text and treebanks."""
