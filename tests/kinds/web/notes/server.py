"""Serves the notes in the folder NOTES_STATE: server.py PORT. The login is ada, notes."""

import email
import os
import re
import secrets
import sqlite3
import sys
import time
from contextlib import closing
from html import escape
from http.cookies import SimpleCookie
from http.server import SimpleHTTPRequestHandler
from pathlib import Path
from socketserver import ThreadingTCPServer
from urllib.parse import parse_qsl, urlsplit

STATE = Path(os.environ["NOTES_STATE"])
PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>{title}</title>
<link rel="icon" href="data:,"><link rel="stylesheet" href="/static/notes.css">
<nav><a href="/">All notes</a> <a href="/notes/new">New note</a>
<label><input type="checkbox" id="dark-mode"> Dark mode</label></nav>
<main><h1>{title}</h1>{content}</main><script src="/static/notes.js"></script>"""
LOGIN_FORM = """<form method="post" action="/login">
<label>User <input name="user"></label>
<label>Password <input name="password" type="password"></label>
<button>Log in</button></form>"""
NOTE_FORM = """<form method="post" enctype="multipart/form-data">
<label for="title">Title</label><input id="title" name="title" value="{title}" required>
<label for="body">Body</label><textarea id="body" name="body">{body}</textarea>
<label for="folder">Folder</label><select id="folder" name="folder">{folders}</select>
<label><input name="pinned" type="checkbox" {pinned}> Pinned</label>
<label for="file">Attachment</label><input id="file" name="attachment" type="file">
<button>Save</button></form>"""
NOTE_EXTRAS = """<p>{attachment}</p><h2>Comments</h2><ul>{comments}</ul>
<form method="post" action="/notes/{id}/comments">
<label>Comment <input name="text" required></label><button>Add comment</button></form>
<form method="post" action="/notes/{id}/delete" onsubmit="return confirm('Delete this note?')">
<button>Delete</button></form>"""
BLANK_NOTE = {"title": "", "body": "", "folder_id": 1, "pinned": 0}


class Notes(SimpleHTTPRequestHandler):
    def do_GET(self):
        if self.path.startswith("/static/"):
            super().do_GET()
        else:
            self.respond(PAGES)

    def do_POST(self):
        self.form, self.files = self.read_form()
        self.respond(FORMS)

    def respond(self, routes):
        with closing(sqlite3.connect(STATE / "notes.db")) as self.database:
            self.database.row_factory = sqlite3.Row
            self.database.execute("PRAGMA foreign_keys = ON")
            self.database.execute("PRAGMA synchronous = OFF")
            with self.database:
                status, headers, body = self.route(routes)
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(body)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def route(self, routes):
        path = urlsplit(self.path).path
        if path != "/login" and not self.is_logged_in():
            return redirect("/login")
        self.query("INSERT INTO visits (path, at) VALUES (?, ?)", path, time.time())
        for pattern, handler in routes.items():
            if match := re.fullmatch(pattern, path):
                return handler(self, *match.groups())
        return page("Not found", "", status=404)

    def read_form(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        if self.headers.get_content_type() != "multipart/form-data":
            return dict(parse_qsl(body.decode(), keep_blank_values=True)), {}
        header = f"Content-Type: {self.headers['Content-Type']}\r\n\r\n".encode()
        fields = {}
        files = {}
        for part in email.message_from_bytes(header + body).get_payload():
            content = part.get_payload(decode=True)
            if part.get_filename():
                files[Path(part.get_filename()).name] = content
            else:
                fields[part.get_param("name", header="Content-Disposition")] = content.decode()
        return fields, files

    def query(self, statement, *values):
        return self.database.execute(statement, values).fetchall()

    def is_logged_in(self):
        cookie = SimpleCookie(self.headers.get("Cookie", "")).get("session")
        return cookie and self.query("SELECT 1 FROM sessions WHERE token = ?", cookie.value)

    def show_login(self):
        return page("Sign in", LOGIN_FORM)

    def log_in(self):
        if self.form != {"user": "ada", "password": "notes"}:
            return page("Sign in", "<p>Wrong user or password.</p>" + LOGIN_FORM, status=403)
        token = secrets.token_hex()
        self.query("INSERT INTO sessions VALUES (?, 'ada')", token)
        return 303, {"Location": "/", "Set-Cookie": f"session={token}; Path=/; HttpOnly"}, b""

    def show_list(self):
        notes = self.query("SELECT * FROM notes ORDER BY pinned DESC, id")
        links = (f'<li><a href="/notes/{note["id"]}">{escape(note["title"])}</a>' for note in notes)
        return page("Notes", f"<ul>{''.join(links)}</ul>")

    def note_form(self, note):
        options = (
            f'<option value="{id}" {"selected" if id == note["folder_id"] else ""}>{escape(name)}'
            for id, name in self.query("SELECT id, name FROM folders")
        )
        return NOTE_FORM.format(
            title=escape(note["title"]),
            body=escape(note["body"]),
            folders="".join(options),
            pinned="checked" if note["pinned"] else "",
        )

    def show_new_note(self):
        return page("New note", self.note_form(BLANK_NOTE))

    def show_note(self, id):
        notes = self.query("SELECT * FROM notes WHERE id = ?", id)
        if not notes:
            return page("Not found", "", status=404)
        note = notes[0]
        name = escape(note["attachment"] or "")
        comments = self.query("SELECT text FROM comments WHERE note_id = ?", id)
        extras = NOTE_EXTRAS.format(
            id=id,
            attachment=f'<a href="/notes/{id}/attachment">{name}</a>' if name else "",
            comments="".join(f"<li>{escape(text)}" for (text,) in comments),
        )
        return page(note["title"], self.note_form(note) + extras)

    def download_attachment(self, id):
        [(name,)] = self.query("SELECT attachment FROM notes WHERE id = ?", id)
        return 200, {"Content-Disposition": "attachment"}, (STATE / "uploads" / name).read_bytes()

    def add_note(self):
        [(id,)] = self.query("INSERT INTO notes VALUES (NULL, '', '', 1, 0, NULL, 0) RETURNING id")
        return self.save_note(id)

    def save_note(self, id):
        self.query(
            "UPDATE notes SET (title, body, folder_id, pinned, updated_at) = (?, ?, ?, ?, ?)"
            " WHERE id = ?",
            self.form["title"],
            self.form["body"],
            self.form["folder"],
            "pinned" in self.form,
            time.time(),
            id,
        )
        for name, content in self.files.items():
            (STATE / "uploads" / name).write_bytes(content)
            self.query("UPDATE notes SET attachment = ? WHERE id = ?", name, id)
        return redirect("/")

    def add_comment(self, id):
        self.query(
            "INSERT INTO comments VALUES (NULL, ?, ?, ?)", id, self.form["text"], time.time()
        )
        return redirect(f"/notes/{id}")

    def delete_note(self, id):
        self.query("DELETE FROM notes WHERE id = ?", id)
        return redirect("/")


def page(title, content, status=200):
    html = PAGE.format(title=escape(title), content=content)
    return status, {"Content-Type": "text/html; charset=utf-8"}, html.encode()


def redirect(path):
    return 303, {"Location": path}, b""


PAGES = {
    "/": Notes.show_list,
    "/login": Notes.show_login,
    "/notes/new": Notes.show_new_note,
    r"/notes/(\d+)": Notes.show_note,
    r"/notes/(\d+)/attachment": Notes.download_attachment,
}
FORMS = {
    "/login": Notes.log_in,
    "/notes/new": Notes.add_note,
    r"/notes/(\d+)": Notes.save_note,
    r"/notes/(\d+)/comments": Notes.add_comment,
    r"/notes/(\d+)/delete": Notes.delete_note,
}

if __name__ == "__main__":
    ThreadingTCPServer.allow_reuse_address = True
    ThreadingTCPServer.daemon_threads = True
    ThreadingTCPServer(("127.0.0.1", int(sys.argv[1])), Notes).serve_forever()
