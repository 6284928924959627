"""LaTeX to the document model: tokens, then macro expansion, then text and tables."""
