"""`challenge/plan`: put tickets into releases, for the most value that the teams can deliver."""
