"""Web apps in the engine: each open session has a server and a page of its own."""
