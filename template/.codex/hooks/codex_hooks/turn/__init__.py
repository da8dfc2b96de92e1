"""The tree, the checkpoint, who changed what, and what is remembered."""
