"""Directionality jobs: featurize, search on the folds, refit and test."""
