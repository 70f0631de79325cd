"""What an agent is told besides the task's own prompt."""

_WITH_TOOLS = (
    "Use the practonaut tools: call observe first, make the change, and call finish when you are "
    "done. Leave everything else on the board as it is."
)
_WITH_A_FILE = (
    "The drawing is the file {board}. Edit it in place. It is judged as the app shows it once you "
    "exit. Leave everything else in it as it is."
)


def brief(prompt: str, *, board: str = "") -> str:
    return f"{prompt}\n\n{_WITH_A_FILE.format(board=board) if board else _WITH_TOOLS}"
