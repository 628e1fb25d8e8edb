"""The neural-feature model of Wang & Eisner 2017."""
