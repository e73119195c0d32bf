"""Tuning the experts: simulators of both games with one pack, and the training that uses them."""
