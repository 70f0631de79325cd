"""The diagram's share of the pages of a report."""
