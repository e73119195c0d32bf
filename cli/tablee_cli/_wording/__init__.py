"""Rules, verdicts, lists and characters, put into words."""
