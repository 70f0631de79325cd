"""The Player: it serves the page, opens tasks and makes them, and relays sessions from the host."""
