"""Verdicts. A gate reads only files and records, so it can be repeated offline. Private."""
