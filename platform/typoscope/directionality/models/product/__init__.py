"""The weighted product of two experts."""
