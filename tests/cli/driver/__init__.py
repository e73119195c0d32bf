"""What drives the console in tests: a terminal emulator, players, and escape sequences."""
