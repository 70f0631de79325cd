"""Web apps in the host. An engine runs the app, and the host records the rows that change."""
