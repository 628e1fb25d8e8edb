"""Predict the values that a typological table lacks, with calibrated probabilities."""
