"""One function for each RPC. The table in `servicer.py` says who may call which.

A handler that takes a session runs under that session's lock.
"""
