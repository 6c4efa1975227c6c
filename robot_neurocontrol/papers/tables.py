"""The rows' summaries as text."""

from collections.abc import Iterable
from typing import Any

Summaries = dict[str, dict[str, Any]]


def fel_tables(rows: Summaries) -> str:
    cases = [row for row in rows.values() if row["meets_paper"] is not None]
    payloads = [row for row in rows.values() if row["meets_paper"] is None]
    published = [row for row in cases if "weights" in row]
    learning = [row for row in payloads if "weights" in row]
    tables = [
        _errors("Final error: x, y (m), theta (rad)", cases),
        _table(
            "Final feedback torque: right, left (N m)",
            ["paper", "measured"],
            [(row["title"], row["feedback_torque"]) for row in published],
        ),
        _table(
            "Tables 2 and 3: w1, w2, w3 = w5, w4 = w6",
            ["ideal", "paper", "measured"],
            [(row["title"], row["weights"]) for row in published],
        ),
        _errors("Not in the paper. RMS error after mass and inertia double: x, y, theta", payloads),
        _table(
            "Weights just before they double, and at the end: w1, w2, w3, w4",
            ["ideal", "measured", "worst"],
            [
                (row["title"], row[when])
                for row in learning
                for when in ("weights_before", "weights")
            ],
        ),
    ]
    return "\n\n".join(tables)


def wfnn_tables(rows: Summaries) -> str:
    titled = [row | {"title": f"{row['title']} ({row['parameters']})"} for row in rows.values()]
    heading = "Table 1 (parameters), and two more rows. MSE: x, y (cm^2), theta (rad^2)"
    return _errors(heading, titled)


def _errors(heading: str, rows: list[dict[str, Any]]) -> str:
    lines = [heading]
    for row in rows:
        notes = [f"{row['diverged']} of {row['runs']} diverged"] if row["diverged"] else []
        if row["meets_paper"] is not None and None not in row["measured"]:
            ratio = max(m / p for m, p in zip(row["measured"], row["paper"], strict=True))
            verdict = "meets" if row["meets_paper"] else "MISSES"
            notes.append(f"{verdict} the paper: up to {ratio:.2g} times its error")
        columns = ["paper"] * any(row["paper"]) + ["measured"] + ["worst"] * (row["runs"] > 1)
        lines += _lines(row["title"], columns, row, ", ".join(notes))
    return "\n".join(lines)


def _table(heading: str, columns: list[str], rows: Iterable[tuple[str, dict[str, Any]]]) -> str:
    return "\n".join(
        [heading, *(line for title, row in rows for line in _lines(title, columns, row))]
    )


def _lines(title: str, columns: list[str], row: dict[str, Any], note: str = "") -> list[str]:
    lines = []
    for column in columns:
        figures = "".join("   diverged" if v is None else f"{v:11.4g}" for v in row[column])
        label = "median" if column == "measured" else column
        lines.append(f"  {title:34}{label:7}{figures}   {note * (column == 'measured')}".rstrip())
        title = ""
    return lines
