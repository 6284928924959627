"""Typed edges, citations and links, as one graph over page ids."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from engine.wiki.wiki import Wiki

if TYPE_CHECKING:
    import networkx as nx

LINK = "link"


@dataclass(frozen=True, slots=True)
class Edge:
    """`field` is the front-matter field that holds a link, where one does."""

    source: str
    type: str
    target: str
    field: str | None = None
    symmetric: bool = False


class Graph:
    """A repeated row or link is one edge."""

    def __init__(self, wiki: Wiki) -> None:
        self.nodes = list(wiki.pages)
        distinct: dict[tuple[str, str, str], Edge] = {}
        for edge in _edges(wiki):
            distinct.setdefault((edge.source, edge.type, edge.target), edge)
        self.edges = list(distinct.values())
        self._touching: dict[str, list[Edge]] = defaultdict(list)
        for edge in self.edges:
            self._touching[edge.source].append(edge)
            self._touching[edge.target].append(edge)

    @cached_property
    def network(self) -> "nx.MultiDiGraph[str]":
        """For walks and algorithms. Importing networkx costs as much as reading 300 pages."""
        import networkx as nx

        network: nx.MultiDiGraph[str] = nx.MultiDiGraph()
        network.add_nodes_from(self.nodes)
        for edge in self.edges:
            network.add_edge(edge.source, edge.target, key=edge.type, edge=edge)
        return network

    def backlinks(self, page: str) -> list[str]:
        return sorted(e.source for e in self._touching[page] if e.type == LINK and e.target == page)

    def neighbourhood(self, centre: str, depth: int) -> tuple[list[str], list[Edge]]:
        """Pages within `depth` steps either way, nearest first, and the edges walked to them."""
        inner = self._steps(centre, depth - 1) if depth > 1 else dict.fromkeys([centre][:depth], 0)
        edges = {edge for node in inner for edge in self._touching[node]}
        steps = {end: depth for e in edges for end in (e.source, e.target)} | inner | {centre: 0}
        return (
            sorted(steps, key=lambda node: (steps[node], node)),
            sorted(
                edges, key=lambda edge: (edge.type == LINK, edge.type, edge.source, edge.target)
            ),
        )

    def _steps(self, centre: str, most: int) -> dict[str, int]:
        import networkx as nx

        either_way = self.network.to_undirected(as_view=True)
        return nx.single_source_shortest_path_length(either_way, centre, most)


def _edges(wiki: Wiki) -> Iterator[Edge]:
    for row in (*wiki.edges, *wiki.citations):
        name = row.text("type")
        known = wiki.schema.edges.get(name)
        symmetric = known.direction == "symmetric" if known else row.values.get("symmetric") is True
        for source in wiki.ends(row, "from") if name else ():
            for target in wiki.ends(row, "to"):
                yield Edge(source.id, name, target.id, symmetric=symmetric)
    for page, link, target in wiki.links():
        if target is not page:
            yield Edge(page.id, LINK, target.id, link.field)
