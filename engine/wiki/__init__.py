"""The typed Markdown wiki: schema, pages, links, edges, graph and search."""
