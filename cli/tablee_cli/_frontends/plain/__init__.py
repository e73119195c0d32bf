"""The console line by line: for screen readers, pipes and dumb terminals, and for ``--auto``."""
