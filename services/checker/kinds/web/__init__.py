"""Judges a web app's rows. It never runs the app.

`replay` rebuilds the rows from a history, and `reading` reads the app's final stores to confirm
them. `rubric` turns the goal into `expectations`, which `pairing` pairs with the rows of the
`difference` from the start. What is left over or wrong becomes `mistakes`, and those a verdict.
"""
