"""Who is one person, which recordings are copies, who trains and who tests, and the one check of that."""
