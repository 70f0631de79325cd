version: v2
lint:
  # The stricter categories want one request and one response type for every call.
  use: [BASIC]
breaking:
  # Stored histories use the numbers of fields, and history.json their names.
  use: [FILE]
