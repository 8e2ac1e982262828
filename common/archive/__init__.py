"""The index stage: what an archive holds."""
