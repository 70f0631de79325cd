"""Prints each speed row beside its yardstick, as a Markdown table."""

import argparse
import asyncio
import math
import os
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import rows, web_rows
from benchmarks.measuring import command
from practonaut.base.canvas import Canvas, Line, Text

GROUPS = {
    "calls": rows.calls,
    "starts": rows.starts,
    "episodes": rows.episodes,
    "throughput": rows.throughput,
    "memory": rows.memory,
    "pixels": rows.pixels,
    "player": rows.player,
    "scaling": rows.scaling,
    "authoring": rows.authoring,
    "reports": rows.reports,
    "challenges": rows.challenges,
    "tokens": rows.tokens,
    "web": web_rows.web,
}
HEADS = ("Work", "Median", "p95", "Yardstick, median", "Ratio", "Target", "")


async def measured(names, folder):
    print(f"| {' | '.join(HEADS)} |\n{'|---' * len(HEADS)}|")
    found = []
    for name in names:
        async for row in GROUPS[name](folder):
            print(f"| {' | '.join(row.cells())} |", flush=True)
            found.append(row)
    return found


def chart(found):
    """Each row as a share of its target."""
    found = [row for row in found if row.target]
    left = 330
    unit = 260
    step = 22
    canvas = Canvas(
        left + 2 * unit + 20, step * len(found) + 50, title="Each row as a share of its target"
    )
    for number, row in enumerate(found):
        y = 40 + number * step
        share = row.share_of_target
        canvas.marks.append(Text(row.work.replace("`", ""), left - 8, y, 13, "#1b1b24", "end"))
        canvas.box(
            left,
            y - 7,
            left + math.ceil(min(share, 2) * unit),
            y + 7,
            fill="#5b52d6" if share <= 1 else "#c2255c",
        )
    canvas.marks.append(
        Line(
            [(left + unit, 24), (left + unit, canvas.height - 14)], "#1b1b24", width=1, closed=False
        )
    )
    canvas.marks.append(
        Text("target (shorter is better)", left + unit, 14, 13, "#1b1b24", "middle")
    )
    return canvas.svg()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", help=f"Default: all of {', '.join(GROUPS)}.")
    parser.add_argument("--chart", type=Path, help="Also draw them into this SVG.")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        os.environ["PRACTONAUT_HOME"] = f"{scratch}/home"
        try:
            found = asyncio.run(measured(options.groups or GROUPS, Path(scratch)))
        finally:
            command("down")
    if options.chart:
        options.chart.write_text(chart(found))
