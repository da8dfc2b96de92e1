"""Calls and paths -> findings -> a verdict. It is told what it needs of the turn."""
