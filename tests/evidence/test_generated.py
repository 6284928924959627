"""Seeded studies in every way of storing and labelling, with faults planted in the table."""

import random

import pytest

from engine.evidence.audit import audit_numbers
from tests.support.files import write
from tests.support.studies import LANGUAGES, STORAGE, make_study, plant

SEEDS = [
    pytest.param(range(3), id="sample"),
    pytest.param(range(3, 25), id="all", marks=pytest.mark.slow),
]


def audited(root, study):
    write(root, {**study.files, "main.tex": study.latex()})
    return study.verdicts(audit_numbers(root / "main.tex", root))


@pytest.mark.parametrize("seeds", SEEDS)
@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("storage", STORAGE)
def test_a_true_table_is_confirmed_and_one_wrong_number_is_named(
    tmp_path, storage, language, seeds
):
    for seed in seeds:
        study = make_study(seed, storage, language)
        assert set(audited(tmp_path / f"{seed}", study).values()) == {"supported"}, seed
        wrong = plant(study, "one number", random.Random(seed))
        found = audited(tmp_path / f"{seed}", study)
        assert {place for place, verdict in found.items() if verdict == "contradicted"} == wrong, (
            seed
        )


@pytest.mark.parametrize("seeds", SEEDS)
@pytest.mark.parametrize(
    "fault", ["stale column", "rows shifted", "rows swapped", "columns swapped"]
)
@pytest.mark.parametrize("storage", STORAGE)
def test_misplaced_numbers_are_never_confirmed_nor_true_ones_accused(
    tmp_path, storage, fault, seeds
):
    for seed in seeds:
        study = make_study(seed, storage, "english")
        wrong = plant(study, fault, random.Random(seed))
        for place, verdict in audited(tmp_path / f"{seed}", study).items():
            assert verdict not in (
                ("supported", "derived", "ignored") if place in wrong else ("contradicted",)
            ), seed


@pytest.mark.parametrize("storage", STORAGE)
def test_another_studys_results_confirm_nothing(tmp_path, storage):
    for seed in range(5):
        study = make_study(seed, storage, "unreadable")
        study.files = make_study(seed + 100, storage, "english").files
        assert not {"supported", "derived"} & set(audited(tmp_path / f"{seed}", study).values())
