"""Tune each peer for each robot and plant, with hindsight, on the runs that are reported.

python -m benchmark.tune
"""

import json
from collections.abc import Callable
from functools import cache, partial
from itertools import product
from multiprocessing import Pool
from pathlib import Path
from statistics import geometric_mean

import click
from tqdm import tqdm

from benchmark.ground import PLANTS, RIGS, SIZES, Case, Metrics, cases, run_case
from benchmark.peers import make_peer
from benchmark.results import output_of

TUNED = Path(__file__).with_name("tuned.json")

RATIO = 2**0.25  # between neighbours on a gain's grid
PREVIEW_STEP = 0.005  # s; the preview's grid is linear, since it may be zero or negative
REACH = 40  # points on each side of a grid's centre: a factor of 1024, or 0.2 s
STRIDES = (4, 2, 1)
LEAST_GAIN = 0.001  # a move must lower the error by this part
HOPELESS = 0.02  # a point that is this much worse on a third of the runs is spared the rest

_POSE = {"along": 6.0, "lateral": 24.0, "heading": 4.0, "preview": 0.02}
_LAGS = {"speed_lag": 0.08, "turn_lag": 0.08}
_LOOP = {"speed_p": 10.0, "speed_i": 10.0, "turn_p": 10.0, "turn_i": 10.0}
CENTRES = {
    "ltv": _POSE,
    "nmpc": _POSE | _LAGS,
    "ltv_torque": _POSE | _LOOP,
    "nmpc_torque": _POSE | _LAGS | _LOOP,
}

Point = tuple[int, ...]


def gains_at(peer: str, point: Point) -> dict[str, float]:
    return {
        name: centre + PREVIEW_STEP * k if name == "preview" else centre * RATIO**k
        for (name, centre), k in zip(CENTRES[peer].items(), point, strict=True)
    }


def run_peer(case: Case, peer: str, point: Point) -> Metrics:
    tracker = make_peer(peer, case.robot, case.rig.rate, gains_at(peer, point))
    return run_case(case, tracker, output_of(peer))[1]


def pattern_search(better: Callable[[Point, Point], bool], start: Point, strides=STRIDES) -> Point:
    """Hooke and Jeeves's search. No neighbour along an axis improves on the point returned."""

    def explore(point: Point, stride: int) -> Point:
        for axis in range(len(point)):
            for step in (stride, -stride):
                trial = (*point[:axis], point[axis] + step, *point[axis + 1 :])
                if better(trial, point):
                    point = trial
                    break
        return point

    best = start
    for stride in strides:
        while (moved := explore(best, stride)) != best:
            while better(
                further := tuple(2 * m - b for m, b in zip(moved, best, strict=True)), moved
            ):
                best, moved = moved, further
            best = moved
    return best


def key(suite: str, plant: str, size: str, peer: str) -> str:
    return f"{suite} {plant} {size} {peer}"


def load_tuned() -> dict[str, dict]:
    return json.loads(TUNED.read_text()) if TUNED.exists() else {}


def tune(job: tuple[str, str, str, str], strides=STRIDES) -> tuple[str, dict]:
    """Minimise the geometric mean of the RMS error over all of one robot's runs."""
    suite, plant, size, peer = job
    runs = cases(suite, [plant], [size])
    sample = [runs[3 * i + i % 3] for i in range(len(runs) // 3)]  # each condition once

    @cache
    def error(point: Point, case: Case) -> float:
        return run_peer(case, peer, point).rms_error

    def cost(point: Point, over: list[Case] = runs) -> float:
        return geometric_mean(error(point, case) for case in over)

    def better(point: Point, than: Point) -> bool:
        return (
            max(map(abs, point)) <= REACH
            and cost(point, sample) < cost(than, sample) * (1 + HOPELESS)
            and cost(point) < cost(than) * (1 - LEAST_GAIN)
        )

    # Start from the best of the grid's centre and this peer's points for any robot or plant.
    known = {tuple(row["point"]) for name, row in load_tuned().items() if name.split()[3] == peer}
    starts = sorted([*known, (0,) * len(CENTRES[peer])], key=lambda point: cost(point, sample))
    best = pattern_search(better, min(starts[:3], key=cost), strides)
    gains = {name: float(f"{gain:.4g}") for name, gain in gains_at(peer, best).items()}
    return key(*job), {"point": best, "gains": gains, "rms_error": round(cost(best), 8)}


@click.command()
@click.option("--suite", type=click.Choice(list(RIGS)), default="report", show_default=True)
@click.option("--plant", "plants", type=click.Choice(PLANTS), multiple=True, default=PLANTS)
@click.option(
    "--peer", "peers", type=click.Choice(list(CENTRES)), multiple=True, default=[*CENTRES]
)
@click.option("--jobs", type=click.IntRange(1), help="Processes; one per core by default.")
@click.option("--passes", type=click.IntRange(0, 3), default=3, help="Each halves the stride.")
def main(suite: str, plants: list[str], peers: list[str], jobs: int | None, passes: int) -> None:
    """Tune the peers, going on from the points in benchmark/tuned.json, and update that file."""
    work = [(suite, plant, size, peer) for plant, peer, size in product(plants, peers, SIZES)]
    search = partial(tune, strides=STRIDES[:passes])
    with Pool(jobs) as pool:
        for name, result in tqdm(pool.imap_unordered(search, work), "tuning", len(work)):
            rows = sorted((load_tuned() | {name: result}).items())
            lines = ",\n".join(f"  {json.dumps(k)}: {json.dumps(row)}" for k, row in rows)
            draft = TUNED.with_suffix(".part")  # other searches are reading the file
            draft.write_text(f"{{\n{lines}\n}}\n")
            draft.replace(TUNED)


if __name__ == "__main__":
    main()
