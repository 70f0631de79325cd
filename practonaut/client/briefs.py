"""What an agent is told besides the task's own prompt."""

from practonaut.kinds import kind_of

_WITH_TOOLS = (
    "Use the practonaut tools: call observe first, make the change, and call finish when you are "
    "done. Leave everything else on the {state} as it is."
)
_WITH_A_FILE = (
    "The {document} is the file {file}. Edit it in place. It is judged as the app shows it once "
    "you exit. Leave everything else in it as it is."
)


def brief(app: str, prompt: str, *, file: str = "") -> str:
    """The prompt, and how to work: with the tools, or on `file` if one is given."""
    kind = kind_of(app).tools
    template = _WITH_A_FILE if file else _WITH_TOOLS
    how = template.format(state=kind.state_name, document=kind.document_name, file=file)
    return f"{prompt}\n\n{how}"
