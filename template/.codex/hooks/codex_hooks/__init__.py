"""The hooks. Start reading at hook.py: stdin -> protocol -> events -> gate or guard -> log, stdout.

Imports are most of a hook's time, so modules that only some calls need are imported where they are
used, and records are SimpleNamespaces rather than dataclasses.
"""
