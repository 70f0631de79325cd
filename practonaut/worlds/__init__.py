"""Tasks, and the one way from (task, seed, language) to a world and its oracle."""
