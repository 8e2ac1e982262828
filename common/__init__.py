"""The stages and what they share. The public surface is commands, settings and files, not these names."""
