"""Any web app: a manifest says how to start it, and its state is read as rows."""
