"""Where the processes keep their data, and how they start and reach each other."""
