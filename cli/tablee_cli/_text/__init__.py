"""The catalogue of all that a player reads, and how text is measured, wrapped and made ASCII."""
