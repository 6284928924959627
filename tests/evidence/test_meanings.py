"""Digits that agree, under labels or units that say that they should not."""

import json

import pytest

from engine.evidence.audit import audit_numbers
from tests.support.files import latex, table

ROWS = ("OLS & 0.123 & 1.457", "Ridge & 0.287 & 1.221", "PMM2 & 0.394 & 1.862")
STORED = "ols,0.1234,1.4567\nridge,0.2871,1.2213\npmm2,0.3942,1.8619\n"
OTHER = "ols,0.1534,1.6567\nridge,0.2271,1.3213\npmm2,0.3542,1.9619\n"
PLAIN = {"r.csv": "method,bias,rmse\n" + STORED}
HEAD = "Method & Bias & RMSE"


@pytest.fixture
def audit(folder):
    def run(body, files):
        root = folder({"main.tex": latex(body), **files})
        return audit_numbers(root / "main.tex", root)

    return run


@pytest.fixture
def marks(audit):
    """+ for confirmed, x for contradicted, ? for the rest."""
    signs = {"supported": "+", "derived": "+", "contradicted": "x"}
    return lambda *case: "".join(
        signs.get(a.judgement.verdict, "?") for a in audit(*case).claims if not a.claim.ignored
    )


@pytest.mark.parametrize(
    ("head", "stored", "expected"),
    [
        ("Method & Bias & MAE", "method,bias,rmse", "+?+?+?"),
        ("Method & Bias & Test RMSE", "method,bias,train_rmse", "+?+?+?"),
        ("Method & Bias & Time (ms)", "method,bias,time_s", "+?+?+?"),
        ("Method & Bias & Time (ms)", "method,bias,time_ms", "++++++"),
        (r"Method & Bias ($\times 10^{-3}$) & RMSE", "method,bias,rmse", "?+?+?+"),
        ("Method & Bias & Root mean squared error", "method,bias,rmse", "++++++"),
    ],
)
def test_headings(marks, head, stored, expected):
    assert marks(table(head, *ROWS), {"r.csv": f"{stored}\n{STORED}"}) == expected


@pytest.mark.parametrize(("stored", "instead"), [("pmm2", "pmm3"), ("ridge", "lasso")])
def test_a_row_that_plainly_names_another_thing(marks, stored, instead):
    found = marks(table(HEAD, *ROWS), {"r.csv": PLAIN["r.csv"].replace(stored, instead)})
    assert found == ("++++??" if stored == "pmm2" else "++??++")


def test_a_row_with_another_name_is_confirmed_and_the_audit_says_how(audit):
    done = audit(table(HEAD, *ROWS).replace("PMM2", "Ours"), PLAIN)
    assert done.summary()["supported"] == 6
    assert [(f.rule, f.line) for f in done.findings] == [("placed-by-numbers", 5)]


def test_a_fraction_with_a_per_cent_sign(marks):
    assert marks(table(HEAD, *ROWS).replace("0.287", r"0.287\%"), PLAIN) == "++?+++"


def test_a_whole_number_among_decimals(marks):
    assert marks(table(HEAD, *ROWS).replace("0.287", "0"), PLAIN) == "++?+++"


@pytest.mark.parametrize(
    ("caption", "right", "wrong"),
    [("On the test set", "test", "train"), ("Lognormal errors", "lognormal", "gamma")],
)
def test_the_caption_picks_the_file(marks, caption, right, wrong):
    files = {f"{wrong}.csv": PLAIN["r.csv"], f"{right}.csv": "method,bias,rmse\n" + OTHER}
    assert marks(table(HEAD, *ROWS, caption=caption), files) == "xxxxxx"


def test_a_caption_against_the_only_stored_setting(marks):
    files = {"r.csv": "n,method,bias,rmse\n" + "".join(f"100,{row}\n" for row in STORED.split())}
    assert "+" not in marks(table(HEAD, *ROWS, caption="$n = 500$"), files)


def test_bounds_in_row_labels(marks):
    files = {"r.csv": "age,bias,rmse\n<65,0.1234,1.4567\n>=65,0.2871,1.2213\n"}
    assert (
        marks(
            table("Age & Bias & RMSE", r"$\geq 65$ & 0.123 & 1.457", "$<65$ & 0.287 & 1.221"), files
        )
        == "xxxx"
    )


def test_an_estimate_swapped_with_its_error(marks):
    files = {"r.csv": "term,estimate,std.error\nage,0.1231,0.0452\nincome,0.7891,0.2122\n"}
    caption = "Standard errors in parentheses"
    assert (
        marks(
            table("Term & Fit", "Age & 0.123 (0.045)", "Income & 0.789 (0.212)", caption=caption),
            files,
        )
        == "++++"
    )
    assert "+" not in marks(
        table("Term & Fit", "Age & 0.045 (0.123)", "Income & 0.212 (0.789)", caption=caption), files
    )


def test_the_caption_says_which_spread(marks):
    files = {"r.csv": "m,score,score_sd,score_se\na,0.712,0.0931,0.0294\nb,0.655,0.0812,0.0257\n"}
    rows = (r"a & $0.712 \pm 0.029$", r"b & $0.655 \pm 0.026$")
    assert marks(table("M & Score", *rows, caption="Mean and standard error"), files) == "++++"
    assert (
        marks(table("M & Score", *rows, caption="Mean and standard deviation"), files)[1::2] == "xx"
    )


def test_counts_with_their_shares(marks):
    files = {
        "r.csv": "v,drug_n,drug_pct,placebo_n,placebo_pct\nSmoker,330,76.08,731,71.21\nObese,616,29.34,819,45.16\n"
    }
    rows = (r"Smoker, n (\%) & 330 (76.1) & 731 (71.2)", r"Obese, n (\%) & 616 (29.3) & 819 (45.2)")
    body = table("Trait & Drug & Placebo", *rows)
    assert marks(body, files) == "+" * 8
    swapped = body.replace("330 (76.1)", "76.1 (330)").replace("616 (29.3)", "29.3 (616)")
    assert marks(swapped, files)[::4] == "xx"


COLUMNS = {
    "method": ["ols", "ridge", "pmm2"],
    "bias": [0.1234, 0.2871, 0.3942],
    "rmse": [1.4567, 1.2213, 1.8619],
}
RECORDS = [dict(zip(COLUMNS, row, strict=True)) for row in zip(*COLUMNS.values(), strict=True)]


@pytest.mark.parametrize(
    "files",
    [
        {"r.json": COLUMNS},
        {"r.json": {name: dict(enumerate(items)) for name, items in COLUMNS.items()}},
        {
            "r.json": {
                "columns": list(COLUMNS),
                "index": [0, 1, 2],
                "data": [list(r.values()) for r in RECORDS],
            }
        },
        {
            f"run_{i}.json": {
                "config": {"method": r["method"]},
                "metrics": {"bias": r["bias"], "rmse": r["rmse"]},
            }
            for i, r in enumerate(RECORDS)
        },
    ],
)
def test_labels_bind_in_every_layout_of_json(marks, files):
    files = {name: json.dumps(document) for name, document in files.items()}
    assert marks(table(HEAD, *ROWS), files) == "++++++"
    assert (
        marks(table(HEAD, ROWS[0], "Ridge & 0.394 & 1.862", "PMM2 & 0.287 & 1.221"), files)
        == "++xxxx"
    )


@pytest.mark.parametrize(
    ("printed", "stored", "expected"),
    [
        ("0·287", "0.2871", "+"),
        (r"0$\cdot$287", "0.2871", "+"),
        ("12.3M", "12341000", "+"),
        ("12,300", "12341", "?"),
        ("12,500", "12341", "x"),
        ("---0.287", "0.2871", "x"),
    ],
)
def test_other_ways_to_print_a_number(marks, printed, stored, expected):
    files = {"r.csv": PLAIN["r.csv"].replace("0.2871", stored)}
    assert marks(table(HEAD, *ROWS).replace("0.287", printed), files) == f"++{expected}+++"


def test_a_number_split_over_two_columns(marks):
    body = table(
        r"Method & \multicolumn{2}{c}{Bias} & RMSE", *(row.replace("0.", "0&", 1) for row in ROWS)
    )
    assert marks(body.replace("{tabular}{l}", "{tabular}{lr@{.}lr}"), PLAIN) == "++++++"


def test_an_uncertainty_in_the_last_digits(marks):
    files = {"r.csv": "m,rmse,se\na,1.4567,0.0121\nb,1.2213,0.0342\n"}
    assert marks(table("M & RMSE", "a & 1.457(12)", "b & 1.221(34)"), files) == "++++"


def test_a_size_without_its_sign_is_not_accused(marks):
    files = {"r.csv": PLAIN["r.csv"].replace("0.2871", "-0.2871")}
    assert marks(table("Method & $|$Bias$|$ & RMSE", *ROWS), files) == "++?+++"


@pytest.mark.filterwarnings("error")
def test_the_largest_float(marks):
    assert (
        marks(table(HEAD, *ROWS), {"r.csv": PLAIN["r.csv"].replace("0.2871", "1e308")}) == "++x+++"
    )


@pytest.mark.parametrize("header", ["method,bias,rmse", "Estimator,Bias (mean),RMSE (mean)"])
def test_a_typed_copy_does_not_outweigh_the_results(marks, header):
    body = table(HEAD, *ROWS).replace("0.287", "0.278")
    typed = f"{header}\nols,0.123,1.457\nridge,0.278,1.221\npmm2,0.394,1.862\n"
    assert marks(body, PLAIN | {"table1.csv": typed}) == "++?+++"


def test_a_saved_audit_is_no_evidence(zvirka, folder):
    root = folder({"main.tex": latex(table(HEAD, *ROWS))})
    folder({"audit.json": zvirka(root, "audit", "numbers", ".", "--json").out})
    again = zvirka(root, "audit", "numbers", ".", "--json").json
    assert (again["summary"]["unsourced"], again["findings"][0]["rule"]) == (6, "not-evidence")
