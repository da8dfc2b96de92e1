"""What we know of each family of programs, a file each. index.py says which."""
