"""The Python API that `import practonaut` gives. It needs no extra, and imports none."""
