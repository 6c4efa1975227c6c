"""The results as Markdown, with each target marked as met or missed."""

from statistics import geometric_mean, median
from typing import NamedTuple

from benchmark.ground import CONDITIONS, PLANTS, SIZES
from benchmark.results import LABELS, PEERS, Results, output_of

JUDGED = ("fel", "wfnn", "fel_torque")
PLANT_NAMES = {"mujoco": "MuJoCo", "rigid": "the rigid body"}


class Target(NamedTuple):
    entrant: str
    claim: str
    value: float
    bound: float
    at_least: bool = True

    @property
    def met(self) -> bool:
        return self.value >= self.bound if self.at_least else self.value <= self.bound


def targets(results: Results) -> list[Target]:
    results, found = results.on("mujoco"), []
    for name in JUDGED:
        worst, condition = min((results.lead(name, condition=c), c) for c in CONDITIONS)
        found += [
            Target(name, "Lead in RMS error", results.lead(name), 2),
            Target(name, "Lead in smoothness", results.lead(name, "roughness"), 1),
            Target(name, f"Lead in its worst condition ({condition})", worst, 1),
        ]
        for change in ("payload", "floor"):
            ratio = results.mean(name, "recovery", condition=change)
            found.append(Target(name, f"Recovery from the {change}", ratio, 1.5, at_least=False))
    without, with_rules = (
        results.mean(n, condition="dead_band") for n in ("wfnn_no_rules", "wfnn")
    )
    claim = "Lead over its rules at zero, with the dead band"
    return [*found, Target("wfnn", claim, without / with_rules, 1.3)]


def table(header: list[str], rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


def target_table(results: Results) -> str:
    rows = [
        [
            LABELS[target.entrant],
            target.claim,
            f"{'at least' if target.at_least else 'at most'} {target.bound:g}",
            f"{target.value:.2f}",
            "met" if target.met else "**missed**",
        ]
        for target in sorted(targets(results), key=lambda target: JUDGED.index(target.entrant))
    ]
    return table(["Tracker", "Figure", "Target", "Measured", "Result"], rows)


def overall_table(results: Results) -> str:
    header = ["Tracker", "RMS (mm)", "Worst (mm)", "Heading (mrad)", "Roughness (%)", "Step (us)"]
    rows = [
        [
            label,
            *(f"{1e3 * results.mean(name, m):.2f}" for m in ("rms_error", "max_error")),
            f"{1e3 * results.mean(name, 'heading_error'):.1f}",
            f"{100 * results.mean(name, 'roughness'):.2f}",
            f"{1e6 * median(results.values(name, 'step_time')):.0f}",
            str(sum(results.values(name, "faulted"))),
            f"{results.lead(name):.2f}",
        ]
        for name, label in LABELS.items()
    ]
    return table([*header, "Faults", "Lead"], rows)


def breakdown_table(results: Results, plant: str) -> str:
    """The best peer's error and our lead, for each condition and for each robot."""
    groups = [(name, {"condition": name}) for name in CONDITIONS]
    groups += [(f"{size} robot", {"size": size}) for size in SIZES]
    header, rows = ["Runs"], [[label] for label, _ in groups]
    for output in PEERS:
        ours = [name for name in JUDGED if output_of(name) == output]
        header += [f"Best {output} peer (mm)", *(f"Lead of {LABELS[name]}" for name in ours)]
        for row, (_, where) in zip(rows, groups, strict=True):
            peer = f"{1e3 * results.mean(ours[0], **where) * results.lead(ours[0], **where):.2f}"
            if "size" in where:
                peer += f" ({LABELS[results.best_peer(output, plant, where['size'])]})"
            row += [peer, *(f"{results.lead(name, **where):.2f}" for name in ours)]
    return table(header, rows)


def single_run_table(results: Results) -> str:
    """What the geometric means hide."""
    rows = []
    for name in JUDGED:
        leads = results.leads(name)
        ratios = [
            r for c in ("payload", "floor") for r in results.values(name, "recovery", condition=c)
        ]
        lost, slow = sum(lead < 1 for lead in leads), sum(ratio > 1.5 for ratio in ratios)
        row = f"{lost} of {len(leads)}", f"{min(leads):.2f}", f"{slow} of {len(ratios)}"
        undelayed = [
            geometric_mean(results.lead(name, m, condition=c) for c in CONDITIONS if c != "delay")
            for m in ("rms_error", "roughness")
        ]
        rows.append([LABELS[name], *row, *(f"{x:.2f}" for x in (max(ratios), *undelayed))])
    header = ["Tracker", "Runs lost to the best peer", "Least lead", "Recoveries over 1.5"]
    header += ["Worst recovery", "Lead without the delay runs", "The same, in smoothness"]
    return table(header, rows)


def markdown(results: Results) -> str:
    parts = ["### Targets, on MuJoCo", target_table(results)]
    for plant in PLANTS:
        on = results.on(plant)
        parts += [f"### On {PLANT_NAMES[plant]}", overall_table(on)]
        parts += [breakdown_table(on, plant), single_run_table(on)]
    return "\n\n".join(parts)
