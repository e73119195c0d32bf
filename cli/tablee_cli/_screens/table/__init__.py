"""A game's screens, and the parts that they are composed of.

`round_screen`, `score_screen` and `proposal_screen` each show a `viewpoint`. A move is made with
the `move_picker`, and the `pause_panel` deals with whoever holds the table up.
"""
