"""`neurocontrol reproduce`."""

import json
from pathlib import Path

import click

MAX_SEEDS = 1000


@click.command()
@click.argument("paper", type=click.Choice(["fel", "wfnn"], case_sensitive=False))
@click.option("--json", "as_json", is_flag=True, help="Print the rows as one JSON object.")
@click.option(
    "--plot",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Redraw the paper's figures in this file (.png, .pdf, .svg).",
)
@click.option(
    "--seeds",
    type=click.IntRange(1, MAX_SEEDS),
    default=20,
    show_default=True,
    help="Runs of each row, each from other initial weights.",
)
def reproduce(paper: str, as_json: bool, plot: Path | None, seeds: int) -> None:
    """Run a paper's experiments, and print its tables beside what was measured.

    fel is Lee et al. (2005); wfnn is Oh et al.
    """
    from tqdm import tqdm

    from robot_neurocontrol.papers import rows, tables
    from robot_neurocontrol.simulation.report import checked_picture, writing

    plot = plot and checked_picture(plot)
    with tqdm(
        total=seeds * len(rows.PAPERS[paper]), desc=paper, unit="run", leave=False, mininterval=0.5
    ) as bar:
        measured = rows.reproduce(paper, seeds, bar.update)
    summaries = {key: row.summary() for key, row in measured.items()}
    as_text = tables.fel_tables if paper == "fel" else tables.wfnn_tables
    click.echo(json.dumps(summaries, indent=2) if as_json else as_text(summaries))
    if plot:
        from robot_neurocontrol.papers import figures

        with writing(plot):
            figures.draw(paper, measured, plot)
        click.echo(f"Wrote {plot}", err=True)
