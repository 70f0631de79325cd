"""The server's side of Create, which makes a task from a person doing the job.

A draft is a task in the making: a start, up to two takes, and what the person has ticked and typed.
A take is one demonstration. In the calls, `draft` and `take` are ids.
A call that changes a draft answers with all of it. Any call may come twice, or from two tabs.
"""
