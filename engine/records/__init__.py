"""What was learned from outside or decided by the author, kept verbatim."""
