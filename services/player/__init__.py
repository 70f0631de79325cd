"""The Player: it serves the page, and relays to the host. It holds no state of any session."""
