"""Tables of what leaves an app, and so changes no record."""

_SENT = ("mail", "sms", "fax", "notif", "webhook", "outbox")
OUTPUTS = (*_SENT, "remind", "download", "export", "print")


def is_sent(table: str) -> bool:
    """Going by its name, its rows have reached somebody, and cannot be taken back."""
    return any(word in table.lower() for word in _SENT)
