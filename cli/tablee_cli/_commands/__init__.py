"""One module for each command, whose ``run`` takes the session and returns an exit code.

Only the module of the command that was typed is imported. Those with an underscore are shared.
options.py declares what each one takes.
"""
