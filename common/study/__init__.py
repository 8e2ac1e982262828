"""Several configurations × seeds, and the tables that compare them."""
