"""The settings file: reading it as any editor saved it, and changing it in place."""
