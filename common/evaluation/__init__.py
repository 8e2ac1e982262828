"""Scores, metrics and the evaluation report."""
