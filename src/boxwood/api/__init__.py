"""The Python API: two estimators, and the fitted model that they share with `boxwood.load`."""
