"""Counts, kappa, intervals and resampling."""
