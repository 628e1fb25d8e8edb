"""Embedding jobs: search on validation items, train, and probe each snapshot."""
