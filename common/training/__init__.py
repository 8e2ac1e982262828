"""Fitting a network to signals."""
