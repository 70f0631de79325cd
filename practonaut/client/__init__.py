"""The one way into the group, for the CLI, the gateway, the Player and users' own programs."""
