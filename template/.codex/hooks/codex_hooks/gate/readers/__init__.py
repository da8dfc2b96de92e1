"""Reads any linter's or test runner's text as a list of problems. It opens no file."""
