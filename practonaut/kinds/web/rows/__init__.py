"""An app's state as rows, whatever stores it.

`model`, `profile` and `stores` are data, which the checker shares. The rest reads: `sources/` get
raw records out of each kind of store, `shaping` unpacks them and applies the profile, and `reader`
keeps track of what changed. `docs/stores.md` states the rules that both readers follow.
"""
