"""Reading the values that people type. Each reader raises InputError."""
