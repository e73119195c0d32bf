"""The screens before there is a node: the menu, and those that it opens."""
