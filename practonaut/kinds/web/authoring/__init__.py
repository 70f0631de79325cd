"""Makes a task from takes. A take is one recording of somebody doing the job.

Reading: `takes` reads a session, `edits` says what it did to each row, `merging` compares several
takes, and `references` finds links by type and id. `app_facts` is what only the running app shows.
Proposing: `proposal` makes the goal from the `evidence`, with `matches` for each value, `subjects`
to name rows, `leeway` and `picking` for the author's choices, and `advice` and `noise` for notes
and the profile. `renumbering` refuses ids that shift.
The app's own values: `stamps`, `timing`, `moments`, `renewals`, `counters`, `numbering`,
`positions`, `derived`, `composed` and `hidden_texts`. `uploads` ties rows to their files.
The app's own rows: `logs`, `feeds`, `histories`, `old_and_new`, `versions`, `lookups` and `logins`.
`deeds` are the rows of a log that are asked for.
Finishing: `reference` gives the actions, and `replaying` and `drafts` try it all out in the real
app. `review` is what the Player shows of a draft. `near_misses` keeps wrong attempts, and `marking`
prepares a finished task for variants.
"""
