"""Web apps as their manifests describe them: registered, installed, seeded and served."""
