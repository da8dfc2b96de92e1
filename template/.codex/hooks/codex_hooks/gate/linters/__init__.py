"""A row for each lint set-up: how it is found and run, and how it keeps going."""
