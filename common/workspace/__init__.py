"""Stages, the runner that walks them, and all that a workspace stores."""
