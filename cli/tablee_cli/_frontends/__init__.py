"""The two ways to show pages and take input: the full screen, and plain lines."""
