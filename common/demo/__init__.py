"""A synthetic archive in Temple's layouts."""
