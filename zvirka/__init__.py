"""The public library that a user's own code may import. It imports nothing from the rest."""

__version__ = "0.1.0"
