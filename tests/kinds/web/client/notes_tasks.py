"""Tasks on the notes app, which between them use most kinds of action."""

import json


def move(name, **params):
    return {"name": name, "params": params}


def link(name):
    return {"role": "link", "name": name}


TASKS = {
    "add": {
        "prompt": 'Add a pinned note "Visa" to the folder Travel.',
        "conditions": [
            {"added": "notes", "values": {"title": "Visa", "folder_id": 3, "pinned": 1}}
        ],
        "reference": [
            move("click", ref=link("New note")),
            move("fill", ref={"role": "textbox", "name": "Title"}, text="Visa"),
            move("select", ref="Folder", option="Travel"),
            move("check", ref="Pinned"),
            move("press", ref="Title", keys="Enter"),
        ],
    },
    "delete": {
        "prompt": 'Delete the note "Groceries".',
        "conditions": [{"removed": "notes", "where": {"title": "Groceries"}}],
        "reference": [
            move("goto", path="/notes/1"),
            move("click", ref={"role": "button", "name": "Delete"}),
            move("dialog", accept=True),
        ],
    },
    "ask": {
        "prompt": "In which room is the team meeting?",
        "conditions": [{"answer": 204}],
        "reference": [move("click", ref=link("Team meeting"))],
        "answer": 204,
    },
}


def write_tasks(folder, app):
    for name, task in TASKS.items():
        world = {"format": 2, "app": app, "title": name}
        world |= {field: task[field] for field in ("prompt", "conditions")}
        oracle = {"format": 1, "reference": task["reference"], "answer": task.get("answer")}
        (folder / name / "world").mkdir(parents=True)
        (folder / name / "world/world.json").write_text(json.dumps(world))
        (folder / name / "oracle.json").write_text(json.dumps(oracle))
    return folder
