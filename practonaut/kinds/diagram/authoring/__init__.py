"""Makes tasks from drawings, and checks that a task is sound."""
