"""The select stage: which recordings train, validate and test."""
