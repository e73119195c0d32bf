"""Standard streams outside the console: output, a progress bar, and cutting up keystrokes."""
