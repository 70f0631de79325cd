"""How a session's history is cut into parts and chained, for any kind of app."""
