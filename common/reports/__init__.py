"""From reports, tables and review sheets to labels."""
