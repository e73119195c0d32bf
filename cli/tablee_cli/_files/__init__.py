"""The files that commands are given: logs to read, and outputs to write."""
