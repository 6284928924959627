"""A page's neighbours, drawn as branches with each edge's type and direction."""

from collections import defaultdict
from collections.abc import Iterator

from textual.content import Content

from app.display import one_line
from app.operations.wiki import Neighbours

_MAX_LABEL = 20


def branches(around: Neighbours) -> Iterator[tuple[str, Content]]:
    """A line for each neighbour and edge type. Its key is the neighbour's id, then the type."""
    centre = around.nodes[0]
    ways: dict[tuple[str, str], set[str]] = defaultdict(set)
    labels: dict[tuple[str, str], str] = {}
    for edge in around.edges:
        is_out = edge.source == centre
        key = (edge.target if is_out else edge.source, edge.type)
        ways[key] |= {"out", "in"} if edge.symmetric else {"out" if is_out else "in"}
        if edge.field or key not in labels:
            labels[key] = one_line(edge.field or edge.type)[:_MAX_LABEL]
    width = max(map(len, labels.values()), default=0)
    for number, ((page, edge_type), way) in enumerate(ways.items(), 1):
        label = labels[page, edge_type]
        folder, _, slug = one_line(page).partition("/")
        yield (
            f"{page}\n{edge_type}",
            Content.assemble(
                "└" if number == len(ways) else "├",
                "◀ " if "in" in way else "─ ",
                (label, "dim" if edge_type == "link" else "bold $text-accent"),
                f" {'─' * (width - len(label))}{'▶' if 'out' in way else '─'} ",
                (f"{folder}/", "dim"),
                slug,
                (f"  {one_line(around.titles[page])}", "dim italic"),
            ),
        )
