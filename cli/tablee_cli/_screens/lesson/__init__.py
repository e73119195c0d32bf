"""A guided first round, on the screens of a real one."""
