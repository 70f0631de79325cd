"""How to work in a web app on each interface: what an agent is told after the task's prompt."""

_ONLY_THE_TASK = "Change nothing else in the app."
_WITH_ACTIONS = (
    "Use the practonaut tools: call observe first, do the task, and call finish when you are done, "
    f"with the answer if the task asks for one. {_ONLY_THE_TASK}"
)
_AT_A_URL = (
    "The app is at {app_url}, where you are logged in. It is judged as it is once you exit. If the "
    "task asks a question, write only the answer into the file {answer_file}. If the task is "
    f'impossible, change nothing and write "cannot be done" there. {_ONLY_THE_TASK}'
)

BRIEFS = {"actions": _WITH_ACTIONS, "pixels": _WITH_ACTIONS, "url": _AT_A_URL}
# A screenshot shows no address bar and no tabs, so these keys stand in for them.
ABOUT_THE_SCREEN = (
    "Alt+ArrowLeft goes back, Control+l asks for a path to open, Control+Tab switches tabs and "
    "Control+w closes one."
)
