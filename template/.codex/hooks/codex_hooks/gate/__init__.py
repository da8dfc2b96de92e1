"""The lint gate: what a turn changed, running a check, and telling new problems from old."""
