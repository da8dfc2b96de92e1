"""The hooks. Start at hook.py: stdin -> events -> guard or gate -> log, stdout.

Imports are most of a hook's time, so a module that only some calls need is imported
where it is used.
"""
