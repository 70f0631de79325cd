"""`python -m practonaut` is the `practonaut` command."""

from practonaut.cli import main

main()
