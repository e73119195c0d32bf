"""What screens are made of: pages as values, the focus, dialogs, and the shell that stacks them.

Imports go one way: `shell` uses `dialogs`, which use `screen`, which uses `page`.
"""
