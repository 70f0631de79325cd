"""A web app's share of an agent's tools and their replies."""
