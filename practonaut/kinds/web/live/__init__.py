"""A web app at work for one session: its state folder, its server, its page and its rows."""
