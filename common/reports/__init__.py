"""The label stage: from reports to a catalog."""
