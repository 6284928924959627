import re
import subprocess
import sys

import numpy as np
import pytest

from engine.results.discover import read_results
from tests.support.files import REPOSITORY, program


def test_the_script_computes_the_stored_results(tmp_path):
    track = REPOSITORY / "tracks/pmm2-regression"
    subprocess.run([sys.executable, track / "simulate.py", tmp_path], check=True)
    fresh, stored = read_results(tmp_path).sheets, read_results(track / "results").sheets
    assert [sheet.file for sheet in fresh] == ["errors.json", "summary.csv"]
    for one, other in zip(fresh, stored, strict=True):
        assert np.allclose(one.values, other.values, rtol=1e-5, atol=2e-6)
    copy = REPOSITORY / "tracks/tutorial/results/summary.csv"
    assert copy.read_bytes() == (track / "results/summary.csv").read_bytes()


def test_every_number_of_the_paper_is_confirmed(zvirka, example):
    run = zvirka(example, "audit", "numbers", "pmm2-regression", "--json")
    assert (run.status, run.json["summary"]["supported"]) == (0, 57)


def test_the_tutorial_has_exactly_the_faults_that_its_readme_lists(zvirka, example):
    readme = (example / "tracks/tutorial/README.md").read_text()
    rows = re.findall(r"^\| (\d+) \| ([\d., ]+) \| (\w+) \|", readme, re.MULTILINE)
    listed = {
        (int(line), text, verdict) for line, texts, verdict in rows for text in texts.split(", ")
    }
    claims = zvirka(example, "audit", "numbers", "tutorial", "--json").json["claims"]
    assert {(c["line"], c["text"], c["verdict"]) for c in claims if c["severity"]} == listed


def test_the_wiki_is_clean_and_the_opinions_are_marked(zvirka, example):
    from engine.records.reviews import load_reviews

    assert zvirka(example, "wiki", "lint", "--json").json["findings"] == []
    reviews, _ = load_reviews(example)
    assert [review.state for review in reviews] == ["current", "current"]
    assert all(opinion.illustration for review in reviews for opinion in review.opinions)


@pytest.mark.parametrize("name", ["pmm2-regression/paper/main.tex", "tutorial/draft.tex"])
def test_the_manuscripts_compile(tmp_path, name):
    command = [program("pdflatex"), "-halt-on-error", "-jobname=out", REPOSITORY / "tracks" / name]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, stdin=subprocess.DEVNULL)
    assert (tmp_path / "out.pdf").stat().st_size > 10_000
