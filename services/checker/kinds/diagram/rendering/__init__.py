"""Works out what the app would paint, so that the guard can tell what a person would see."""
