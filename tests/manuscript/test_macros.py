"""The ways in which authors' own commands decide what is printed. 0.139 always is."""

import pytest

from engine.manuscript.extract import extract_claims
from engine.manuscript.reading import read_manuscript
from tests.support.files import latex, table

FILES = {
    "n.tex": r"\newcommand{\x}{0.139}",
    "s/b.tex": "0.139",
    "nums.sty": r"\def\x{0.139}\def\y@z{1.5}",
}


@pytest.fixture
def read(folder):
    def claims_and_rules(preamble, body):
        root = folder(FILES | {"main.tex": latex(body, preamble)})
        document = read_manuscript(root / "main.tex", root)
        claims = extract_claims(document)
        return claims, [finding.rule for finding in document.findings]

    return claims_and_rules


@pytest.mark.parametrize(
    ("preamble", "cell"),
    [
        (r"\newcommand{\best}[1]{\ifmmode\mathbf{#1}\else\textbf{#1}\fi}", r"\best{0.139}"),
        (r"\newcommand{\best}[1]{\ifodd\c\textit{#1}\else\textbf{#1}\fi}", r"\best{0.139}"),
        (r"\newcommand{\best}[1]{\ifdim#1pt<0.2pt\textbf{#1}\else0.9\fi}", r"\best{0.139}"),
        (r"\newcommand{\best}[1]{\ifthenelse{\isodd{\c}}{#1}{\bf #1}}", r"\best{0.139}"),
        (r"\NewDocumentCommand{\best}{s m}{\IfBooleanTF{#1}{#2}{0.9}}", r"\best*{0.139}"),
        (r"\newboolean{old}\setboolean{old}{false}", r"\ifthenelse{\boolean{old}}{0.9}{0.139}"),
        (r"\newtoggle{new}\toggletrue{new}", r"\iftoggle{new}{0.139}{0.9}"),
        (r"\def\v{2}", r"\ifnum\v>1 0.139\else 0.9\fi"),
        (r"\IfFileExists{n.tex}{\input{n}}{\newcommand{\x}{0.9}}", r"\x"),
        (r"\IfFileExists{gone.tex}{\input{gone}}{\newcommand{\x}{0.139}}", r"\x"),
        (r"\def\x{0.139}\ifdefined\x\else\def\x{0.9}\fi", r"\x"),
        (r"\usepackage{booktabs,nums}\providecommand{\x}{0.9}", r"\x"),
        (r"\def\a{0.139}\edef\x{\a}\def\a{0.9}", r"\x"),
        (r"\expandafter\def\csname r1\endcsname{0.139}", r"\csname r1\endcsname"),
        (r"\makeatletter\@namedef{r}{0.139}\def\x{\@nameuse{r}}\makeatother", r"\x"),
        (r"\makeatletter\let\inp\@@input\makeatother", r"\inp s/b.tex "),
        (r"\makeatletter\def\input@path{{s/}}\makeatother", r"\input{b}"),
        ("", r"\InputIfFileExists{s/b}{}{0.9}"),
        ("", r"\replaced{0.139}{0.9}"),
        (r"\iffalse { \fi", "0.139"),
    ],
)
def test_a_cell(read, preamble, cell):
    claims, rules = read(preamble, table("M & A", "x & 0.511", f"y & {cell}"))
    (printed,) = claims.tables
    assert ([claim.text for claim in printed.entries.values()], rules) == (["0.511", "0.139"], [])


@pytest.mark.parametrize(
    ("preamble", "body"),
    [
        (r"\def\x{0.139}", r"{\def\x{0.9}} \begin{center}\renewcommand{\x}{0.9}\end{center} \x"),
        (r"\def\x{0.9}", r"{\gdef\x{0.139}} \x"),
        (r"\lstnewenvironment{rcode}{}{}", "\\begin{rcode}\nx$a{0.9\n\\end{rcode} 0.139"),
        ("", r"0.139 \input{\jobname.bbl}"),
        ("", "0.139\n\\end{document} notes } $"),
    ],
)
def test_prose(read, preamble, body):
    claims, rules = read(preamble, body)
    assert ([claim.text for claim in claims.all], rules) == (["0.139"], [])


@pytest.mark.parametrize(
    "preamble",
    [
        r"\newenvironment{res}{\tabularx{\linewidth}{lX}}{\endtabularx}",
        r"\NewDocumentEnvironment{res}{}{\begin{tabular}{ll}}{\end{tabular}}",
        r"\NewEnviron{res}{\begin{tabular}{ll}\BODY\end{tabular}}",
    ],
)
def test_a_table_in_the_authors_own_environment(read, preamble):
    claims, _ = read(preamble, r"\begin{res} M & A \\ \hline x & 0.139 \end{res}")
    assert [claim.context for claim in claims.tables[0].entries.values()] == ["x | A"]


@pytest.mark.parametrize(
    ("preamble", "body", "rule"),
    [
        ("", table("M & A", "x & 0.511", r"y & \mystery", r"z & \checkmark"), "unknown-macro"),
        (r"\ifodd\c\def\x{0.139}\else\def\x{0.9}\fi", r"\x", "undecided-macro"),
        ("", r"\begin{odd} x & 0.1 \\ y & 0.2 \end{odd}", "unknown-table"),
    ],
)
def test_what_cannot_be_known_is_said(read, preamble, body, rule):
    assert read(preamble, body)[1] == [rule]


def test_the_arguments_of_an_unknown_command_are_not_glued(read):
    assert [claim.text for claim in read("", r"\res{0.139}{0.004}")[0].all] == ["0.139", "0.004"]
