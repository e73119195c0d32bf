"""A game's screens, and the parts that they are composed of.

`round_screen`, `score_screen` and `offer_screen` each show a `viewpoint`. A move is made with the
`move_picker`, and the `pause_panel` deals with whoever holds the table up. The `seats_screen` has
all that changes who sits: the `offers` to the table, and what a player does with their `own_seat`.
"""
