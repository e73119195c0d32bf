"""``python -m tablee_cli`` is the `tablee` command."""

import sys

from . import main

if __name__ == "__main__":
    sys.path.append(sys.path.pop(0))  # So that no file of the current folder replaces a module.
    sys.exit(main())
