"""Records, formats and settings. Nothing here starts a process or writes a file."""
