"""Makes a task from takes. A take is one recording of somebody doing the job.

`takes` reads a session, `edits` says what it did to each row, and `merging` compares several takes.
`proposal` turns that into a goal, with `leeway` for the author's choices and `noise` for the
profile. `stamps`, `counters`, `derived`, `logs`, `histories`, `old_and_new`, `versions` and
`logins` tell the app's own traces from content. `uploads` ties rows to their files.
`reference` gives the actions, and `replaying` and `drafts` try it all out in the real app.
`review` is what the Player shows of a draft. `near_misses` keeps wrong attempts, and `marking`
prepares a finished task for variants.
"""
