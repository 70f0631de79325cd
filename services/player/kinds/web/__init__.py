"""Web apps in the Player: the engine's own page, shown live."""
