"""One module for each command, whose ``run`` takes the session and returns an exit code.

Only the module of the command that was typed is imported. Those with an underscore are shared.
A flag is read here, but declared in _parsing/usage.py, and its help is in _text/*/usage.toml.
"""
