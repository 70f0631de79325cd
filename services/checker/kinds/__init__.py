"""How each kind of app is judged."""
