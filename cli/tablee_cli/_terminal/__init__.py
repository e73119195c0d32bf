"""The terminal itself: its streams, its modes, and its bytes cut into keystrokes."""
