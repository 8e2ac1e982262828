"""The files that users bring: recordings, tables and text."""
