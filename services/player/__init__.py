"""The Player: the web page on which a person does, watches and creates tasks, and its server."""
