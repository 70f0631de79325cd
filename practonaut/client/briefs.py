"""What an agent is told besides the task's own prompt."""

from practonaut.kinds import kind_of


def brief(app: str, prompt: str, interface: str = "actions", **places: str) -> str:
    """The prompt, and how to work. `places` are the files and addresses that the latter names."""
    how = kind_of(app).tools.briefs[interface].format(**places)
    return f"{prompt}\n\n{how}".lstrip("\n")
