"""What runs the core for real: its thread, its clock and disk, and its way onto the network."""
