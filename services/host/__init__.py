"""The host: the only writer of sessions, histories and budgets. It never evaluates a goal.

One action passes through these modules, in this order:

1. `servicer` checks the caller's token against its table of RPCs, and locks the session.
2. `handlers/changes` checks the budget, and opens a `Transaction`.
3. The session's `workspace`, which its kind of app provides, has an engine perform the action, and
   adds what changed to the transaction.
4. `transaction` commits the new history entries to the `store`, or rolls all of them back.
"""
