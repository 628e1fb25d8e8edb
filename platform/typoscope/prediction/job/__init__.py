"""The job that trains and validates the model for untagged text."""
