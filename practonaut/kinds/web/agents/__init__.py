"""A web app's share of the scripted agents."""
