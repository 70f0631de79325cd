"""What the scripted agents do on a diagram."""
