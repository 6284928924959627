"""Monte Carlo comparison of OLS and PMM2 for the slope of a straight line.

    python simulate.py [FOLDER]

Writes summary.csv and errors.json to FOLDER, by default results/ beside this file.
"""

import csv
import json
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

SEED = 20261225
REPLICATIONS = 2000
SAMPLE_SIZES = (50, 200)
INTERCEPT, SLOPE = 1.0, 2.0
NEWTON_STEPS = 8
# Each has mean 0 and variance 1.
ERRORS: dict[str, Callable[[np.random.Generator, tuple[int, int]], Array]] = {
    "gaussian": lambda rng, shape: rng.standard_normal(shape),
    "gamma": lambda rng, shape: (rng.gamma(2.0, size=shape) - 2) / np.sqrt(2),
    "exponential": lambda rng, shape: rng.exponential(size=shape) - 1,
}


def moments(residuals: Array) -> list[Array]:
    return [np.mean(residuals**power, axis=1, keepdims=True) for power in (2, 3, 4)]


def fit(design: Array, responses: Array) -> tuple[Array, Array, Array]:
    """OLS and PMM2 coefficients, and OLS residuals. Each row is one replication."""
    ols = np.linalg.lstsq(design, responses.T, rcond=None)[0].T
    residuals = responses - ols @ design.T
    m2, m3, m4 = moments(residuals)
    pmm2 = ols.copy()
    for _ in range(NEWTON_STEPS):
        e = responses - pmm2 @ design.T
        score = ((m4 - m2**2) * e - m3 * (e**2 - m2)) @ design
        slope_of_score = np.einsum("rn,ni,nj->rij", m4 - m2**2 - 2 * m3 * e, design, design)
        pmm2 += np.linalg.solve(slope_of_score, score[..., None])[..., 0]
    return ols, pmm2, residuals


def main(folder: Path) -> None:
    rng = np.random.default_rng(SEED)
    rows, shapes = [], {}
    for name, draw in ERRORS.items():
        for n in SAMPLE_SIZES:
            design = np.column_stack([np.ones(n), np.linspace(0, 1, n)])
            responses = design @ [INTERCEPT, SLOPE] + draw(rng, (REPLICATIONS, n))
            ols, pmm2, residuals = fit(design, responses)
            for method, estimates in (("OLS", ols), ("PMM2", pmm2)):
                error = estimates[:, 1] - SLOPE
                mse = np.mean(error**2)
                efficiency = np.mean((ols[:, 1] - SLOPE) ** 2) / mse
                figures = (error.mean(), mse, np.std(error**2) / REPLICATIONS**0.5, efficiency)
                rows.append([name, n, method, REPLICATIONS, *(f"{x:.7g}" for x in figures)])
        m2, m3, m4 = moments(residuals)
        skewness, kurtosis = m3 / m2**1.5, m4 / m2**2 - 3
        shape = {"skewness": skewness, "kurtosis": kurtosis, "g2": 1 - skewness**2 / (2 + kurtosis)}
        shapes[name] = {key: round(float(values.mean()), 6) for key, values in shape.items()}

    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "summary.csv").open("w", newline="") as stream:
        header = "errors,n,method,replications,bias,mse,mse_se,relative_efficiency"
        csv.writer(stream, lineterminator="\n").writerows([header.split(","), *rows])
    document = {"n": SAMPLE_SIZES[-1], "residuals": shapes}
    (folder / "errors.json").write_text(json.dumps(document, indent=2) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent / "results")
