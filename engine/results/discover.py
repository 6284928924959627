"""Finding a folder's result files and reading them. What is left out is named, with the reason."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from engine.errors import InputError
from engine.findings import Finding, counted
from engine.results.delimited import read_delimited
from engine.results.nested import read_json, read_json_lines
from engine.results.sheet import Sheet
from engine.textfile import MEGABYTE, read_text
from engine.workspace.root import is_workspace, relative
from engine.workspace.walk import Listing, list_files

MAX_RESULT_BYTES = 64 * MEGABYTE
MAX_TOTAL_CELLS = 20_000_000

READERS: dict[str, Callable[[str, str], Sheet]] = {
    ".csv": read_delimited,
    ".tsv": read_delimited,
    ".json": read_json,
    ".jsonl": read_json_lines,
    ".ndjson": read_json_lines,
}
# Formats that hold results and have no reader.
_NOT_READ = {".rds", ".rdata", ".rda", ".xlsx", ".xls", ".parquet", ".npy", ".npz", ".mat", ".h5"}
_NOT_READ |= {".pkl", ".pickle", ".feather", ".dta", ".sav"}
_ABOUT_THE_PAPER = re.compile(
    r"(?i)(paper|manuscript|article|reported|printed)[_ -]?(numbers|values|claims)|traceab"
)
_TOOL_FILES = re.compile(r"(?i)(package(-lock)?|tsconfig|codemeta|composer|.*[.-]schema)\.json")


@dataclass
class Results:
    """`unread` counts the files that may hold results and were not read, or not in full."""

    sheets: list[Sheet] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    unread: int = 0


def result_files(root: Path) -> Listing:
    def wanted(name: str) -> bool:
        suffix = Path(name).suffix.lower()
        return (suffix in READERS or suffix in _NOT_READ) and not _TOOL_FILES.fullmatch(name)

    listing = list_files(root, wanted)
    # Records and the wiki quote the paper, so they are no evidence for it.
    own = [root / "wiki", root / "records"] if is_workspace(root) else []
    own.append(root / "records" / "review")
    listing.files = [p for p in listing.files if not any(map(p.is_relative_to, own))]
    return listing


def _repeats_the_paper(path: Path, text: str) -> bool:
    """A list of the paper's numbers, or the saved output of an audit."""
    is_an_audit = all(f'"{key}":' in text for key in ("claims", "contradicted", "unsourced"))
    return is_an_audit or bool(_ABOUT_THE_PAPER.search(path.stem))


def read_results(root: Path) -> Results:
    listing = result_files(root)
    results = Results(findings=listing.findings, unread=len(listing.findings))
    other_formats = [path for path in listing.files if path.suffix.lower() in _NOT_READ]
    cells = 0
    for path in listing.files:
        if (reader := READERS.get(path.suffix.lower())) is None:
            continue
        name = relative(path, root)
        try:
            if cells > MAX_TOTAL_CELLS:
                raise InputError(f"over {MAX_TOTAL_CELLS:,} values have been read already")
            decoded = read_text(path, MAX_RESULT_BYTES)
            if not decoded.text.strip():
                raise InputError("it is empty", line=1)
            if _repeats_the_paper(path, decoded.text):
                message = "seems to repeat the paper's own numbers, so it is no evidence; not read"
                results.findings.append(Finding("not-evidence", "info", message, name))
                continue
            sheet = reader(name, decoded.text)
        except InputError as error:
            error.message += "; file not read"
            results.findings.append(error.finding("unreadable-result", name, "warning"))
            results.unread += 1
            continue
        if line := decoded.first_bad_line:
            results.findings.append(Finding("encoding", "info", decoded.guess, name, line))
        results.findings += sheet.findings
        results.unread += bool(sheet.findings)
        results.sheets += [sheet] if len(sheet.values) else []
        cells += len(sheet.values)
    results.unread += len(other_formats)
    for suffix, count in Counter(path.suffix.lower() for path in other_formats).items():
        first = next(path for path in other_formats if path.suffix.lower() == suffix)
        message = f"{suffix} is not a format that Zvirka reads; {counted(count, 'file')} not read"
        fix = "Export the numbers that the paper prints to CSV or JSON."
        results.findings.append(
            Finding("unread-format", "info", message, relative(first, root), fix=fix)
        )
    return results
