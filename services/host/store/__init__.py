"""The host's SQLite database. A write has reached the disk when its method returns."""
