"""Folders and S3 through one code path, and the stored formats."""
