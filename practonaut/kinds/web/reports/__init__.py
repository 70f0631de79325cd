"""A web app's share of a report's pages."""
