"""An engine worker: it has the real app perform actions, export and draw, and keeps nothing."""
