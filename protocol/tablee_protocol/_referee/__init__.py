"""The one referee of live play, resuming and verifying. It holds public state only.

`referee` weighs each entry as evidence and answers with one of the `rulings`. What it accepts goes
to `progress`, which keeps the `chain` of hashes and the open step. `start` finds the charter's
game, and `script` turns that game's needs into steps: those of the dealing, and its own `steps`.
`seating` says which changes of seats a game allows, and what each does to it.
"""
