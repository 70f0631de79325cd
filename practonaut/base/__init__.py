"""What every part needs: errors, limits, files and plain values."""
