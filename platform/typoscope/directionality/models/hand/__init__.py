"""The hand-feature model of Wang & Eisner 2017."""
