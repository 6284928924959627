import random

import pytest

from engine.errors import InputError
from engine.manuscript.extract import extract_claims
from engine.manuscript.reading import choose_manuscript, read_manuscript
from engine.workspace.tracks import Track
from tests.support.files import latex, table


def read(root, name="main.tex"):
    document = read_manuscript(root / name, root)
    claims = [claim for claim in extract_claims(document).all if not claim.ignored]
    return claims, [(f.rule, f.file, f.line) for f in document.findings]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (r"\href{https://example.org}{Code} gives 0.84.", ["0.84"]),
        (r"\def\pair#1#2{#1 (#2)} \pair{0.31}{0.02}", ["0.31", "0.02"]),
        (r"\def\pair(#1,#2){#2 and #1} \pair(0.31,0.02)", ["0.02", "0.31"]),
        (r"\newcommand{\gain} [1] {#1\%} \gain{43}", ["43"]),
        (
            r"\newcommand{\re}[2][0.5]{#1, #2} \re{0.6} and \re[0.7]{0.8}",
            ["0.5", "0.6", "0.7", "0.8"],
        ),
        (
            r"\newcommand{\be}{\begin{equation}}\newcommand{\ee}{\end{equation}}"
            r" \be x=1 \ee Bias is 0.07.",
            ["0.07"],
        ),
        (r"\newcommand{\unused}{0.11} \let\old\cite \old{k2020} 0.12", ["0.12"]),
        (r"\iffalse 0.11 \figno\ 0.12 \else 0.13 \fi", ["0.13"]),
        (r"\iffalse \ifx\a\b 0.11 \else 0.12 \fi \fi 0.13", ["0.13"]),
        (r"\newif\iflong \longtrue \iflong 0.11 \else 0.12 \fi", ["0.11"]),
        ("\\if0\n0.11\n\\fi 0.12", ["0.12"]),
        (r"\href{https://example.org/a%20b}{Code} gives 0.84.", ["0.84"]),
        (r"\url{a.org/1.5%20} \verb|2.5%| 0.84", ["0.84"]),
        (r"Done. % see \url{example.org/private} 0.99", []),
        (r"94\% % was 91", ["94"]),
        (r"0.52 \\% 0.99", ["0.52"]),
        ("% \\end{document}\nRE is 1.62.", ["1.62"]),
        ("1.62 \\end{document} 1.63", ["1.62"]),
        ("\\begin{lstlisting}\nx = 0.5 { $\n\\end{lstlisting} 0.6", ["0.6"]),
        (r"\begin{tikzpicture}\draw (0.5,1.5);\end{tikzpicture} 0.6", ["0.6"]),
        (r"\num{1.5e-3} and \SI{2.5}{\percent}", ["1.5", "2.5"]),
        (r"a\footnote{It is 0.31.} b 0.32", ["0.31", "0.32"]),
        ("{" * 400 + "0.5" + "}" * 400, ["0.5"]),
    ],
)
def test_what_is_printed(folder, body, expected):
    claims, findings = read(folder({"main.tex": latex(body)}))
    assert ([claim.text for claim in claims], findings) == (expected, [])


@pytest.mark.parametrize(
    ("body", "text", "value", "step"),
    [
        (r"$1{,}68$", "1{,}68", 1.68, 0.01),
        (r"10\,000 runs", r"10\,000", 10000, 1),
        (r"1{,}200 runs", "1{,}200", 1200, 1),
        ("25 089 runs", "25 089", 25089, 1),
        ("25,089.5", "25,089.5", 25089.5, 0.1),
        (r"$4.16\times 10^{-17}$", "4.16", 4.16e-17, 1e-19),
        (r"$1.5 \cdot 10^3$", "1.5", 1500, 100),
        ("2.0e-3", "2.0", 0.002, 1e-4),
        ("it is −2.1", "2.1", -2.1, 0.1),
        ("it is $-$0.045", "0.045", -0.045, 0.001),
        (r"it is \textbf{--3.9}", "3.9", -3.9, 0.1),
        ("$r = .84$", ".84", 0.84, 0.01),
        ("зміщення 0,06", "0,06", 0.06, 0.01),
        ("2000 replications", "2000", 2000, 1),
        ("$d = 7$", "7", 7, 1),
    ],
)
def test_a_number_as_typed(folder, body, text, value, step):
    (claim,), _ = read(folder({"main.tex": latex(body)}))
    assert (claim.text, claim.number.value, claim.number.step) == (text, value, step)
    assert (claim.line, claim.column) == (2, body.index(text) + 1)


@pytest.mark.parametrize("body", ["0.06--0.11", "0,06-0,11", "$0.06 - 0.11$"])
def test_a_dash_between_numbers_is_no_sign(folder, body):
    claims, _ = read(folder({"main.tex": latex(body)}))
    assert [claim.number.value for claim in claims] == [0.06, 0.11]


@pytest.mark.parametrize(
    "body",
    [
        "Box and Jenkins (1970), and over 1851--1913",
        r"Table~3, Theorem 2.1 and Sections 4 and 5",
        "у таблиці 3 та на рис. 2",
        "Llama-3.1-8B, GPT-4o, PMM2 and ARIMA(1,1,0)",
        r"$\frac{1}{2}\log(2\pi\sigma^2) + x_{i+1} \in [0,1]$",
        r"\vspace{0.5em}\includegraphics[width=0.8\textwidth]{a1.png}\vskip 2mm \label{t:1}",
        r"\cite[p.~12]{box1970} \rowcolor{green!20}",
        r"the 95\% confidence interval",
        "version 0.3.2, doi:10.5281/zenodo.17529589, 27 Oct 2025",
        "because (1) it works; (2) it is fast",
        r"\begin{thebibliography}{20}\bibitem{a} 114(13), 3521.\end{thebibliography}",
    ],
)
def test_is_no_claim(folder, body):
    assert read(folder({"main.tex": latex(body)})) == ([], [])


def test_a_number_in_a_macro_is_found_where_it_was_typed(folder):
    root = folder(
        {"main.tex": latex(r"\acc{} and \acc", r"\input{n}"), "n.tex": "%\n\\def\\acc{0.84}"}
    )
    assert {(c.file, c.line, c.column) for c in read(root)[0]} == {("n.tex", 2, 10)}


@pytest.mark.parametrize(
    "command",
    [
        r"\input{t/a_b}",
        r"\input t/a_b.tex ",
        r"\include{t/a_b}",
        r"\def\d{t}\input{\d/a_b}",
        r"\import{t/}{a_b}",
    ],
)
def test_inputs(folder, command):
    claims, findings = read(
        folder({"main.tex": latex(f"{command} 0.2"), "t/a_b.tex": "x\n0.1\\endinput 0.9"})
    )
    assert ([(c.file, c.line, c.text) for c in claims], findings) == (
        [("t/a_b.tex", 2, "0.1"), ("main.tex", 2, "0.2")],
        [],
    )


def test_a_subfile_gives_only_its_body(folder):
    root = folder(
        {"main.tex": latex(r"\subfile{s} 0.2"), "s.tex": latex("0.1", r"\def\x{0.9} 0.8")}
    )
    assert [claim.text for claim in read(root)[0]] == ["0.1", "0.2"]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: b"\xef\xbb\xbf" + text.encode(),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("cp1251"),
    ],
)
def test_columns_count_characters_however_the_file_was_saved(folder, save):
    (claim,), _ = read(folder({"main.tex": save(latex("Зміщення дорівнює 0,07."))}))
    assert (claim.line, claim.column, claim.number.value) == (2, 19, 0.07)


@pytest.mark.parametrize(
    ("body", "rule", "line"),
    [
        ("0.11\n\\textbf{open\n\n0.12", "unbalanced", 3),
        ("0.11\n\\label{open\n\n0.12", "unbalanced", 3),
        ("0.11\nstray }\n0.12", "unbalanced", 3),
        ("0.11\n$x\n\n0.12", "unbalanced", 3),
        ("0.11\n\\iffalse\n0.12", "unbalanced", 3),
        ("0.11\n\\begin{equation}\n0.12", "unbalanced", 3),
        (
            "\\resizebox{1cm}{!}{" + table("a & b", r"x & \textbf{0.11", "y & 0.12") + "}",
            "unbalanced",
            3,
        ),
        ("0.11\n\\input{gone}\n0.12", "missing-input", 3),
        ("0.11\n\\input{main}\n0.12", "circular-input", 3),
        ("0.11\n\\input{../secret}\n0.12", "outside-folder", 3),
        ("0.11\n\\input{link}\n0.12", "outside-folder", 3),
        ("0.11\n\\input{loop}\n0.12", "missing-input", 3),
        ("0.11\n\\input{binary}\n0.12", "unreadable", 3),
        ("0.11 \\def\\a{\\a}\n\\a\n0.12", "runaway-macro", 3),
        ("0.11 \\def\\a{\\a\\a}\n\\a\n0.12", "runaway-macro", 3),
        ("0.11 \\def\\a#1{\\a{#1#1}}\n\\a{x}\n0.12", "runaway-macro", 3),
    ],
)
def test_a_fault_is_one_located_finding_and_the_rest_is_read(folder, tmp_path, body, rule, line):
    root = folder({"main.tex": latex(body), "binary.tex": b"\0\1\2"})
    (tmp_path / "secret.tex").write_text("0.99")
    (root / "link.tex").symlink_to(tmp_path / "secret.tex")
    (root / "loop.tex").symlink_to("loop.tex")
    claims, findings = read(root)
    assert ([claim.text for claim in claims], findings) == (
        ["0.11", "0.12"],
        [(rule, "main.tex", line)],
    )


def test_two_files_that_input_each_other(folder):
    root = folder(
        {"main.tex": latex(r"\input{a}"), "a.tex": "0.11 \\input{b}", "b.tex": "0.12\n\\input{a}"}
    )
    claims, findings = read(root)
    assert (len(claims), findings) == (2, [("circular-input", "b.tex", 2)])


def test_the_main_file_is_chosen_and_the_choice_is_said(folder):
    figure = "\\documentclass{standalone}\\begin{document}x\\end{document}"
    root = folder(
        {
            "supplement.tex": latex("long " * 99),
            "p/draft.tex": latex("x"),
            "fig.tex": figure,
            "part.tex": "y",
        }
    )
    path, (note,) = choose_manuscript(Track("t", root))
    assert path == root / "p/draft.tex"
    assert "supplement.tex" in note.message


def test_any_source_is_read_and_its_numbers_are_where_they_are_said_to_be(folder):
    pieces = [
        *"{}$&%^_[]#~,- \n",
        "\n\n",
        "\\\\",
        " 0.25 ",
        " 17 ",
        "\\",
        "\\a",
        "#1",
        "\\def\\a",
        "$$",
        "\\[",
        "\\]",
    ]
    pieces += [
        rf"\{name}"
        for name in (
            "textbf",
            "newcommand",
            "iffalse",
            "else",
            "fi",
            "let",
            "input",
            "verb",
            "caption",
            "hline",
            "frac",
            "num",
            "if",
            "endhead",
            "ifx",
            "ifnum",
            "ifthenelse",
            "csname",
            "expandafter",
            "edef",
            "newif",
            "NewEnviron",
            "IfFileExists",
            "usepackage",
            "'",
        )
    ]
    pieces += [
        r"\begin{tabular}{l}",
        r"\end{tabular}",
        r"\begin{table}",
        r"\end{table}",
        r"\multicolumn{2}{c}",
        r"\multirow{-2}{*}",
        r"\begin{align}",
        r"\end{align}",
    ]
    root, count = folder(), 0
    for seed in range(1500):
        text = "".join(random.Random(seed).choices(pieces, k=40))
        (root / "main.tex").write_text(text)
        try:
            claims, _ = read(root)
        except InputError as error:
            assert "more faults follow" in error.message, seed
            continue
        for claim in claims:
            count += 1
            assert text.split("\n")[claim.line - 1][claim.column - 1] == claim.text[0], seed
    assert count > 300
