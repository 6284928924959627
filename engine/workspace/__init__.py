"""The workspace on disk: its root, settings, tracks, git and transactions."""
