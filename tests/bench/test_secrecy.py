"""What is taken out of a command before it is stored."""

from practonaut.bench import secrecy


def test_a_password_in_an_address_is_hidden(monkeypatch):
    monkeypatch.setattr(secrecy, "_typed", set())
    shown = secrecy.without_secrets("agent --server=http://me:made-up-word@localhost:80/v1")
    assert shown == "agent --server=http://me:[hidden]@localhost:80/v1"
