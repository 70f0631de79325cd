"""Causes of a failed run that the engine reports, and that the host must tell apart."""

LOGIN_LOST = (
    "The app's login ended during the run, and the agent was not seen to log out. "
    "Have the app keep a login for longer than a run takes, and run `apps add` again."
)
