import pytest

from engine.manuscript.extract import extract_claims
from engine.manuscript.reading import read_manuscript
from tests.support.files import latex, table


@pytest.fixture
def tables(folder):
    def read(body):
        root = folder({"main.tex": latex(body)})
        return extract_claims(read_manuscript(root / "main.tex", root)).tables

    return read


def contexts(printed):
    return {claim.printed: claim.context for claim in printed.entries.values()}


def test_spans_blanks_and_group_rows(tables):
    (printed,) = tables(
        r"""\begin{tabular}{llcc}\toprule
        & & \multicolumn{2}{c}{Gamma} \\ \cmidrule(lr){3-4}
        Model & Method & Bias & \makecell{M\\SE} \\ \midrule
        \multicolumn{4}{l}{\emph{Small}} \\
        \multirow{2}{*}{AR} & OLS & 0.11 & 0.12 \\
         & PMM & 0.21 & \textbf{0.22}$^{*}$ \\[2pt]
        \multicolumn{4}{l}{Large} \\
        MA & OLS & 0.31 & -- \\
         & PMM & & 0.42 \\ \bottomrule \end{tabular}"""
    )
    assert contexts(printed) == {
        "0.11": "Small / AR / OLS | Gamma / Bias",
        "0.12": "Small / AR / OLS | Gamma / M SE",
        "0.21": "Small / AR / PMM | Gamma / Bias",
        "0.22": "Small / AR / PMM | Gamma / M SE",
        "0.31": "Large / MA / OLS | Gamma / Bias",
        "0.42": "Large / MA / PMM | Gamma / M SE",
    }


@pytest.mark.parametrize(
    "rows",
    [
        (
            " & a & 0.11",
            "AR & b & 0.12",
            r" & c & 0.13 \\ \hline  & a & 0.21",
            "MA & b & 0.22",
            " & c & 0.23",
        ),
        (
            " & a & 0.11",
            " & b & 0.12",
            r"\multirow{-3}{*}{AR} & c & 0.13",
            "MA & a & 0.21",
            " & b & 0.22",
            " & c & 0.23",
        ),
    ],
)
def test_a_label_below_the_top_of_its_block(tables, rows):
    (printed,) = tables(table("Model & Case & MSE", *rows))
    assert [str(row) for row in printed.rows] == [f"{m} / {c}" for m in ("AR", "MA") for c in "abc"]


def test_the_parts_of_a_cell(tables):
    (printed,) = tables(
        table(r"M & Bias [95\% CI] & MSE", r"a & $-0.3$ [$-0.4$, $0.2$] & $1.5 \pm 0.1$")
    )
    assert contexts(printed) == {
        "-0.3": "a | Bias",
        "-0.4": "a | Bias [95% CI] (lower)",
        "0.2": "a | Bias [95% CI] (upper)",
        "1.5": "a | MSE",
        "0.1": "a | MSE (spread)",
    }


def test_standard_errors_under_their_estimates(tables):
    (printed,) = tables(
        table("Term & A & B", "x & 0.51 & 0.52", " & (0.03) & (0.04)", "z & 0.61 & 0.62")
    )
    assert (len(printed.rows), contexts(printed)["0.04"]) == (2, "x | B (extra)")


def test_settings_are_labels_and_results_are_not(tables):
    (printed,) = tables(
        table(
            "$n$ & $\\rho$ & Power",
            "50 & 0.1 & 0.3",
            "50 & 0.5 & 0.6",
            "100 & 0.1 & 0.4",
            "100 & 0.5 & 0.9",
        )
    )
    assert contexts(printed)["0.9"] == "100 / 0.5 | Power"
    (printed,) = tables(
        table("Method & Acc & F1", "Ours & 85.3 & 0.71", "Ours & 81.2 & 0.66", "Base & 83.9 & 0.69")
    )
    assert len(printed.entries) == 6


def test_numbers_as_headings(tables):
    (printed,) = tables(
        table(r" & \multicolumn{2}{c}{$n$} \\ Method & 50 & 100", "OLS & 0.31 & 0.16")
    )
    assert contexts(printed) == {"0.31": "OLS | n / 50", "0.16": "OLS | n / 100"}


def test_a_table_ruled_at_every_row(tables):
    (printed,) = tables(table("M & MSE", r"\hline a & 0.31", r"\hline b & 0.32"))
    assert contexts(printed) == {"0.31": "a | MSE", "0.32": "b | MSE"}


def test_a_longtable(tables):
    (printed,) = tables(
        r"""\begin{longtable}{lr}\caption{Long} \\ \toprule M & MSE \\ \midrule \endfirsthead
        M & MSE \\ \midrule \endhead \multicolumn{2}{r}{continued} \\ \endfoot \bottomrule \endlastfoot
        a & 0.31 \\ b & 0.32 \\ \end{longtable}"""
    )
    assert (printed.caption, contexts(printed)) == ("Long", {"0.31": "a | MSE", "0.32": "b | MSE"})


BODY = r"\begin{tabular}{lr} M & MSE \\ \hline a & 0.31 \end{tabular}"


@pytest.mark.parametrize(
    ("body", "captions"),
    [
        (rf"\begin{{table}}{BODY}\caption{{Below}}\end{{table}} {BODY}", ["Below", ""]),
        (rf"\begin{{center}}{BODY}\end{{center}}\captionof{{table}}{{Loose}}", ["Loose"]),
        (rf"\begin{{table}}\caption{{A}}{BODY}\caption{{B}}{BODY}\end{{table}}", ["A", "B"]),
        (rf"\begin{{figure}}\caption{{Figure}}\end{{figure}} {BODY}", [""]),
        (
            rf"\begin{{table}}\caption{{All}}\begin{{subtable}}{{5cm}}\caption{{One}}{BODY}\end{{subtable}}\end{{table}}",
            ["One All"],
        ),
    ],
)
def test_captions(tables, body, captions):
    assert [printed.caption for printed in tables(body)] == captions


def test_a_table_keeps_its_own_decimal_mark(tables):
    prose = "Маємо 0,5 і 0,25 та 1,75."
    one, other = tables(
        prose + table("M & A & B", "a & 1,250 & 2,500") + table("M & A & B", "a & 1,250 & 0.5")
    )
    assert [claim.number.value for claim in one.entries.values()] == [1.25, 2.5]
    assert [claim.number.value for claim in other.entries.values()] == [1250, 0.5]
