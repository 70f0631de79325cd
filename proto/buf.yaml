version: v2
lint:
  # The stricter categories want one request and one response type for every call.
  use: [BASIC]
