"""The job that fits and validates the rankers."""
