"""Split delimited text, or a YAML list of waypoints, into named cells with their line numbers."""

import csv
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import yaml

from robot_neurocontrol.files import parse_yaml
from robot_neurocontrol.settings import InputError
from robot_neurocontrol.trajectory.columns import has_position, is_unit, meaning
from robot_neurocontrol.trajectory.limits import MAX_POINTS

SEPARATORS = "\t;| ,"  # a space stands for any white space
BLANK = SEPARATORS + '"-:\xa0\x1a'
COMMENT = re.compile(r'[ \t"]*(#(?![A-Z/0]+[!?]|N/A)|%|//|```)')  # not a spreadsheet's #REF!
NUMBER = re.compile(r"[-+]?(\d+(\.\d*|,\d+)?|[.,]\d+)([eE][-+]?\d+)?")
QUOTED = re.compile(r'(?<![^\n\t;|,])"[^"]*(?:""[^"]*)*"(?![^\n\t;|,])')
MAX_PREAMBLE = 500  # lines above the header
MAX_LINE = 100_000  # characters


class Table(NamedTuple):
    names: list[str]  # empty if there is no header
    lines: list[int]
    rows: list[list[str]]


def delimited(text: str) -> Table:
    """Rows under any separator, past comments, blank rows and a title."""
    lines = _lines(text)
    body = [(n, line) for n, line in lines if not _is_comment(line)]
    if not any(re.search(r"\d", line) for _, line in body):
        raise InputError("it holds no points")
    separator = max(SEPARATORS, key=lambda s: sum(_numbers(_cells(r, s)) for _, r in body[-20:]))

    def is_row(cells: list[str]) -> bool:
        return len(cells) > 1 and 2 * _numbers(cells) >= len(cells)

    split = [(n, _cells(line, separator)) for n, line in body]
    numeric = (n for n, cells in split if len(cells) > 1 and _numbers(cells) == len(cells))
    above = next(numeric, body[-1][0] + 1)
    preamble = [(n, line) for n, line in lines[:MAX_PREAMBLE] if n < above]
    width = max((len(cells) for _, cells in split[-20:] if _numbers(cells)), default=0)
    header, names = _header(preamble, separator, width)
    split = [(n, cells) for n, cells in split if n > header]
    if not names:
        first = next(
            (i for i, (_, c) in enumerate(split) if is_row(c) or _numbers(c[:1]) == len(c)), 0
        )
        if first and len(split[first - 1][1]) == len(split[first][1]):
            names = split[first - 1][1]  # a header, though not one that we understand
        split = split[first:]
    elif split and not _numbers(units := split[0][1]) and any(map(is_unit, units)):
        units += [""] * len(names)
        for i, (name, unit) in enumerate(zip(names, units, strict=False)):
            names[i] = name if meaning(name)[1] else f"{name} {unit}".strip()
        split = split[1:]
    if split and {"total", "totals", "sum"} & {cell.casefold() for cell in split[-1][1]}:
        raise InputError(
            f"line {split[-1][0]} looks like a total, not a point; remove or rename it"
        )
    return Table(names, [n for n, _ in split], [cells for _, cells in split])


def _lines(text: str) -> list[tuple[int, str]]:
    """The rows that are not blank or a mere rule, each with the number of its first line."""
    too_many = InputError(f"it has more than the limit of {MAX_POINTS:,} points")
    if text.count("\n") > 2 * MAX_POINTS + MAX_PREAMBLE:  # some savers leave every other blank
        raise too_many
    if '"' in text:  # a quoted cell may hold line breaks
        text = QUOTED.sub(lambda cell: cell[0].replace("\n", "\r"), text)
    lines, n = [], 1
    for line in text.replace("\N{MINUS SIGN}", "-").split("\n"):
        if len(line) > MAX_LINE or "\0" in line:
            raise InputError(f"line {n} is not a row of a table")
        if line.strip(BLANK):
            lines.append((n, line.replace("\r", " ")))
        n += 1 + line.count("\r")
    if len(lines) > MAX_POINTS + MAX_PREAMBLE:
        raise too_many
    return lines


def _header(lines: list[tuple[int, str]], separator: str, width: int) -> tuple[int, list[str]]:
    """The last line that names x and y. A comment counts only if it is as wide as the rows."""
    for n, line in sorted(lines, key=lambda entry: (_is_comment(entry[1]), -entry[0])):
        text = re.sub(r"^(columns?|fields|format)\s*:", "", line.lstrip("#%/ "), flags=re.I)
        for candidate in separator + SEPARATORS:
            names = _cells(re.sub(r" +(?=[(\[])", "", text), candidate)
            own = candidate == separator and not _is_comment(line)
            shifted = candidate == " " and len(names) > width  # a name has a space in it
            if has_position(names) and not shifted and (own or len(names) == width):
                return n, names
    return 0, []


def _is_comment(line: str) -> bool:
    return COMMENT.match(line) is not None


def _cells(line: str, separator: str) -> list[str]:
    if '"' in line:
        line = line.replace("\t", " ").strip() if separator == " " else line
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    else:
        cells = line.split(None if separator == " " else separator)
    cells = [cell.strip() for cell in cells]
    if "#" in line:  # a comment may follow a number
        for i, cell in enumerate(cells):
            before, mark, _ = cell.partition("#")
            if mark and (NUMBER.fullmatch(before.strip()) or (separator == " " and not before)):
                cells[i:] = [before.strip()]
                break
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _numbers(cells: list[str]) -> int:
    return sum(NUMBER.fullmatch(cell) is not None for cell in cells)


def waypoints(text: str) -> Table:
    """A YAML list, bare or under a key, of [x, y], [x, y, yaw] or mappings."""
    node = parse_yaml(text, yaml.compose)
    lists = [found for found in _lists(node, depth=3) if found.value]
    if len(lists) != 1:
        raise InputError(f"it must hold one list of waypoints, not {len(lists)}")
    items = lists[0].value
    lines = [item.start_mark.line + 1 for item in items]
    if all(isinstance(item, yaml.SequenceNode) for item in items):
        rows = [[_text(cell) for cell in item.value] for item in items]
        return Table(["x", "y", "yaw"] if max(map(len, rows)) <= 3 else [], lines, rows)
    records: list[dict[str, str]] = []
    spelt: dict[str, str] = {}  # each key as it is first written, whatever its case later
    for line, item in zip(lines, items, strict=True):
        if not isinstance(item, yaml.MappingNode):
            raise InputError(f"line {line}: write every waypoint as [x, y] or as {{x: 0, y: 0}}")
        cells = list(_flat(item, "", depth=3))
        records.append({spelt.setdefault(key.casefold(), key): cell for key, cell in cells})
        if len(records[-1]) < len(cells):
            raise InputError(f"line {line}: a key is given twice")
    names = list(spelt.values())[:100]
    return Table(names, lines, [[record.get(name, "") for name in names] for record in records])


def _lists(node: Any, depth: int) -> Iterator[Any]:
    """The lists of lists or mappings in a document."""
    if isinstance(node, yaml.SequenceNode):
        if not all(isinstance(item, yaml.ScalarNode) for item in node.value):
            yield node
    elif isinstance(node, yaml.MappingNode) and depth:
        for _, value in node.value[:50]:
            yield from _lists(value, depth - 1)


def _flat(node: Any, prefix: str, depth: int) -> Iterator[tuple[str, str]]:
    """The leaves of a mapping, named as in pose.position.x."""
    for key, value in node.value[:20]:
        if isinstance(value, yaml.MappingNode) and depth > 1:
            yield from _flat(value, f"{prefix}{_text(key)}.", depth - 1)
        else:
            yield prefix + _text(key), _text(value)


def _text(node: Any) -> str:
    return str(node.value) if isinstance(node, yaml.ScalarNode) else "[...]"
