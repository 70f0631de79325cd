"""A result to show around: a card and a badge. Both say how far it can be trusted."""

from practonaut.board.canvas import Canvas, Text, text_width
from practonaut.report.format import Report

THEMES = {
    "light": {
        "page": "#fbfaff",
        "ink": "#1b1b24",
        "soft": "#5d5c70",
        "track": "#e4e2f2",
        "accent": "#5b52d6",
        "band": "#b9b4f2",
    },
    "dark": {
        "page": "#15141c",
        "ink": "#f1f0fa",
        "soft": "#a9a7bf",
        "track": "#2d2b3d",
        "accent": "#b0a9ff",
        "band": "#57509e",
    },
}
_LEFT, _RIGHT = 80, 1200


def card(report: Report, standing: str, theme: str) -> Canvas:
    colours, rate = THEMES[theme], report.summary.pass_at_1
    canvas = Canvas(1280, 640, colours["page"], f"{report.agent_name}: pass@1 {rate or 'none'}")

    def write(text: str, x: float, y: float, size: int, colour: str) -> None:
        text = " ".join(text[:200].split())
        while text_width(text, size) > _RIGHT - x:
            text = text[:-2] + "…"
        canvas.marks.append(Text(text, x, y, size, colours[colour]))

    def bar(start: float, end: float, height: int, colour: str) -> None:
        left, right = (_LEFT + share * (_RIGHT - _LEFT) for share in (start, end))
        canvas.box(left, 400 - height, right, 400 + height, fill=colours[colour])

    tasks = len({one.task for one in report.instances})
    write("Practonaut", _LEFT, 76, 30, "accent")
    write(report.agent_name, _LEFT, 140, 46, "ink")
    write(f"{rate.value:.0%}" if rate else "–", _LEFT, 276, 150, "ink")
    write(
        f"pass@1 on {tasks} task{'s' * (tasks != 1)}" + " (candidates)" * report.has_candidates,
        520,
        232,
        34,
        "ink",
    )
    write(str(report.summary), 520, 324, 28, "soft")
    bar(0, 1, 9, "track")
    if rate:
        write(
            f"95% interval {rate.low:.0%} to {rate.high:.0%}, n = {rate.n} instance"
            + "s" * (rate.n > 1),
            520,
            282,
            28,
            "soft",
        )
        bar(rate.low, rate.high, 9, "band")
        bar(rate.value - 0.003, rate.value + 0.003, 20, "accent")
    facts = {
        "Interface": report.setup.interface,
        "Mode": report.mode,
        "Isolation": report.isolation,
    }
    for column, (name, value) in enumerate((facts | {"Verification": standing}).items()):
        write(name, _LEFT + column * 210, 500, 22, "soft")
        write(value, _LEFT + column * 210, 540, 28, "ink")
    return canvas


def badge(report: Report, standing: str) -> Canvas:
    rate = report.summary.pass_at_1
    score = f"{rate.value:.0%} ({rate.low:.0%}–{rate.high:.0%}), n={rate.n}" if rate else "no score"
    terms = [report.setup.interface, report.isolation, standing.partition(",")[0]]
    terms += ["model-only"] * (report.mode == "model-only") + ["candidate"] * report.has_candidates
    if report.summary.scored < report.summary.planned:
        terms.append(f"{report.summary.scored} of {report.summary.planned} scored")
    cells = {"practonaut": "#3c3b4a", score: "#5b52d6", " · ".join(terms): "#5d5c70"}
    canvas = Canvas(0, 20, title=" ".join(cells))
    for text, colour in cells.items():
        left, canvas.width = canvas.width, canvas.width + round(text_width(text, 11)) + 16
        canvas.box(left, 0, canvas.width, 20, fill=colour)
        canvas.marks.append(Text(text, (left + canvas.width) / 2, 10, 11, "#ffffff", "middle"))
    return canvas
