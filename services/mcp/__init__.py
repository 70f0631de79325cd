"""The MCP gateway: on stdio for one client, and over streamable HTTP for the group."""
