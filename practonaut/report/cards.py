"""A result to share: a card and a badge. Both say how far it can be trusted."""

from practonaut.base.canvas import Canvas, Text, text_width
from practonaut.report.format import Report
from practonaut.report.headline import headline_of
from practonaut.report.wording import counted, percent, score_text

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
_CARD_SIZE = 1280, 640
_MOST_LETTERS = 200
# Half the width of the mark for the rate, as a share of the bar.
_MARK = 0.003
_BADGE_HEIGHT = 20
_BADGE_FONT = 11
_BADGE_PADDING = 16
# Places on the card.
_LEFT = 80
_MIDDLE = 560
_RIGHT = 1200
_BAR = 430
_COLUMN_WIDTH = 210


def card(report: Report, standing: str, theme: str) -> Canvas:
    colours = THEMES[theme]
    headline = headline_of(report)
    rate = headline.rate
    title = f"{report.agent_name}: pass@1 {rate}; {headline.counts}"
    canvas = Canvas(*_CARD_SIZE, colours["page"], title)

    def write(text: str, x: float, y: float, size: int, colour: str) -> None:
        text = " ".join(text[:_MOST_LETTERS].split())
        while text_width(text, size) > _RIGHT - x:
            text = text[:-2] + "…"
        canvas.marks.append(Text(text, x, y, size, colours[colour]))

    def bar(start: float, end: float, height: int, colour: str) -> None:
        left, right = (_LEFT + share * (_RIGHT - _LEFT) for share in (start, end))
        canvas.box(left, _BAR - height, right, _BAR + height, fill=colours[colour])

    tasks = counted(len({one.task for one in report.instances}), "task")
    if report.has_candidates:
        tasks += " (candidates)"
    interval = f"95% interval {percent(rate.low)} to {percent(rate.high)}"
    score = percent(rate.value)
    write("Practonaut", _LEFT, 76, 30, "accent")
    write(report.agent_name, _LEFT, 140, 46, "ink")
    write(score, _LEFT, 276, 150 if len(score) <= len("99.5%") else 100, "ink")
    write(f"pass@1 on {tasks}", _MIDDLE, 222, 34, "ink")
    write(f"{interval}, n = {counted(rate.n, 'instance')}", _MIDDLE, 266, 28, "soft")
    write(headline.counts, _MIDDLE, 306, 28, "soft")
    if headline.score:
        write(f"mean score {headline.score.as_score()}", _MIDDLE, 346, 28, "soft")
    if not headline.is_complete:
        write(headline.range, _LEFT, 388, 28, "ink")
    bar(0, 1, 9, "track")
    bar(rate.low, rate.high, 9, "band")
    bar(rate.value - _MARK, rate.value + _MARK, 20, "accent")
    facts = {
        "Interface": report.setup.interface,
        "Mode": report.mode,
        "Isolation": report.isolation_name,
        "Verification": standing,
    }
    for column, (name, value) in enumerate(facts.items()):
        write(name, _LEFT + column * _COLUMN_WIDTH, 510, 22, "soft")
        write(value, _LEFT + column * _COLUMN_WIDTH, 550, 28, "ink")
    return canvas


def badge(report: Report, standing: str) -> Canvas:
    headline = headline_of(report)
    rate = headline.rate
    score = f"{percent(rate.value)} ({percent(rate.low)}–{percent(rate.high)}), n={rate.n}"
    terms = []
    if graded := headline.score:
        interval = f"{score_text(graded.low)}–{score_text(graded.high)}"
        terms.append(f"score {score_text(graded.value)} ({interval})")
    if not headline.is_complete:
        missing = counted(headline.without_score, "unscored run")
        terms.append(f"up to {percent(headline.at_most)} with {missing}")
    if headline.retries:
        terms.append(headline.retried)
    terms += [report.setup.interface, report.isolation_name, standing.partition(",")[0]]
    if report.mode == "model-only":
        terms.append("model-only")
    if report.has_candidates:
        terms.append("candidate")
    cells = {"practonaut": "#3c3b4a", score: "#5b52d6", " · ".join(terms): "#5d5c70"}
    canvas = Canvas(0, _BADGE_HEIGHT, title=" ".join(cells))
    for text, colour in cells.items():
        left = canvas.width
        canvas.width += round(text_width(text, _BADGE_FONT)) + _BADGE_PADDING
        canvas.box(left, 0, canvas.width, _BADGE_HEIGHT, fill=colour)
        middle = (left + canvas.width) / 2
        canvas.marks.append(Text(text, middle, _BADGE_HEIGHT / 2, _BADGE_FONT, "#ffffff", "middle"))
    return canvas
