"""Makes the verdict: it tests the goal itself, judges a board, and traces each mistake."""
