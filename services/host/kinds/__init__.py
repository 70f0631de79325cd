"""What the host does for each kind of app."""
