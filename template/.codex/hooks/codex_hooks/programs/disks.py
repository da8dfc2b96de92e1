"""Programs that format a disk."""

from __future__ import annotations

from ..core.reasons import DISK
from ..core.text import any_starts
from .program import Program, Rule, each

FORMATS_DEVICE = Rule(
    reason=DISK,
    when=lambda call, _: any_starts(call.args, "/dev/"),
    example="mkfs.ext4 /dev/sdb1",
)
FORMATS_DRIVE = Rule(
    reason=DISK,
    when=lambda call, _: any(arg[1:] == ":" for arg in call.args),
    example="format D: /q",
)
FORMATS_VOLUME = Rule(reason=DISK, example="Format-Volume -DriveLetter D")

PROGRAMS = {
    # The escape is for k: a host's spelling checker would rewrite the name.
    **each("mkfs m\x6be2fs wipefs blkdiscard", Program(rules=[FORMATS_DEVICE])),
    **each("format-volume clear-disk", Program(rules=[FORMATS_VOLUME])),
    "format": Program(rules=[FORMATS_DRIVE]),
}
