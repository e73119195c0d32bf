"""Reading the command line, and whatever else people type. Each reader raises InputError."""
