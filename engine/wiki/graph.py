"""Typed edges, citations and links, as one networkx graph over page ids."""

from dataclasses import dataclass

import networkx as nx

from engine.wiki.wiki import Wiki

LINK = "link"


@dataclass(frozen=True, slots=True)
class Edge:
    """`field` is the front-matter field that holds a link, where one does."""

    source: str
    type: str
    target: str
    field: str | None
    symmetric: bool


def build_graph(wiki: Wiki) -> "nx.MultiDiGraph[str]":
    """An edge's key is its type, so a repeated row or link is one edge."""
    graph: nx.MultiDiGraph[str] = nx.MultiDiGraph()
    graph.add_nodes_from(wiki.pages)
    for row in (*wiki.edges, *wiki.citations):
        if not (name := row.text("type")):
            continue
        known = wiki.schema.edges.get(name)
        symmetric = known.direction == "symmetric" if known else row.values.get("symmetric") is True
        for source in wiki.ends(row, "from"):
            for target in wiki.ends(row, "to"):
                graph.add_edge(source.id, target.id, key=name, symmetric=symmetric)
    for page, link, target in wiki.links():
        if target is not page and not graph.has_edge(page.id, target.id, LINK):
            graph.add_edge(page.id, target.id, key=LINK, field=link.field)
    return graph


def neighbourhood(
    graph: "nx.MultiDiGraph[str]", centre: str, depth: int
) -> tuple[list[str], list[Edge]]:
    """Pages within `depth` steps either way, nearest first, and the edges walked to them."""
    steps = nx.single_source_shortest_path_length(graph.to_undirected(as_view=True), centre, depth)
    inner = [node for node, distance in steps.items() if distance < depth]
    touching = (
        *graph.out_edges(inner, keys=True, data=True),
        *graph.in_edges(inner, keys=True, data=True),
    )
    edges = {
        Edge(source, name, target, data.get("field"), data.get("symmetric", False))
        for source, target, name, data in touching
    }
    return (
        sorted(steps, key=lambda node: (steps[node], node)),
        sorted(edges, key=lambda edge: (edge.type == LINK, edge.type, edge.source, edge.target)),
    )
