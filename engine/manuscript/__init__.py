"""Manuscripts, read into one located document model and then into claims."""
