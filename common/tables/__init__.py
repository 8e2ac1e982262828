"""Tables as people save them, in; declared tables and safe CSV, out."""
