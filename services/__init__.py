"""The five processes. None imports another."""
