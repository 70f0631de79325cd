"""`apps check`: tries an app as an agent would use it, and says what needs mending."""
