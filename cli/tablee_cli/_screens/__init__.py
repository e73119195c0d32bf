"""What each screen says and offers. A `visit` runs a node, and shows the screen for each stage."""
