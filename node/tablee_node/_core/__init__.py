"""A node's logic, with no socket, thread or clock of its own: it is handed an `Environment`.

`core.Core` is the way in. It is always in one of the `stages`, which talk to other nodes over
`links` and, once play has begun, keep the `game`.
"""
