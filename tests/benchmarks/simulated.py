"""Simulated cohorts and p-values."""

import numpy as np
import pandas as pd


def cohort(rows, seed):
    """Six columns. `first` has hardly any ties, which is the hardest case for a curve."""
    random = np.random.default_rng(seed)
    ill = random.random(rows) < 0.3
    first = random.normal(ill * 1.2, 1)
    return pd.DataFrame(
        {
            "id": np.arange(1, rows + 1),
            "outcome": np.where(ill, "yes", "no"),
            "first": np.exp(first).round(6),
            "second": np.exp(first * 0.7 + random.normal(0, 0.7, rows)).round(2),
            "age": random.integers(18, 95, rows),
            "rapid": np.where(random.random(rows) < 0.1 + 0.75 * ill, "positive", "negative"),
        }
    )


def cohort_file(setting, rows, suffix=".csv"):
    path = setting.folder / f"cohort-{rows}{suffix}"
    if not path.exists():
        table = cohort(rows, setting.seed)
        if suffix == ".sav":
            import pyreadstat

            pyreadstat.write_sav(table, path)
        elif suffix == ".xlsx":
            table.to_excel(path, index=False, engine="xlsxwriter")
        else:
            table.to_csv(path, index=False)
    return path


def p_values(count, seed):
    """A tenth come from real effects."""
    random = np.random.default_rng(seed)
    return random.random(count) ** np.where(random.random(count) < 0.1, 8, 1)
