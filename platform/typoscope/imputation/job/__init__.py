"""Imputation jobs: choose settings on held-out languages, and score the imputer."""
