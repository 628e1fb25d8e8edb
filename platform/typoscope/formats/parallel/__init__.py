"""Untagged text, alone or with a translation."""
