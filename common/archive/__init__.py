"""What an archive holds: layouts, manifests, headers and sessions."""
