"""An engine worker: it runs the real apps in a browser, for the host."""
