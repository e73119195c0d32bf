"""Tricks, a game for Tablée. `rules` is the game, and `plugin` all that it adds to the console."""
