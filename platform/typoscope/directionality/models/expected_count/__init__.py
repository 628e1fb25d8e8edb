"""The expected-count baseline of Wang & Eisner 2017, §5."""
