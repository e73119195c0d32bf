"""A game's events and changes of seat, rules, verdicts, lists and characters, put into words."""
