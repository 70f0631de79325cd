"""`--agent model`: a plain loop that gives a model the session's tools."""
