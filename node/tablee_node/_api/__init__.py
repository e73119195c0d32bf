"""The public way to a table: a `runner.Node`, with its snapshots told as one game."""
