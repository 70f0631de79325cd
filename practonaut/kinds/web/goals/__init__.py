"""Goals on rows: their language, what they name and how they read. Only the checker judges."""
