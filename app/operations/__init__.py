"""Typed functions with pydantic results, shared by the command line and the workbench."""
