"""Tries a task's reference and near misses in real sessions."""
