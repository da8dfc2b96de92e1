"""Immutable records that mypy checks. Dataclasses would add half to every tool call."""

from __future__ import annotations

from types import SimpleNamespace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from typing_extensions import Self, dataclass_transform  # only mypy reads this

    Json = Any

    @dataclass_transform(kw_only_default=True, frozen_default=True)
    class Record:
        def but(self, **changes: object) -> Self: ...

else:
    Json = object

    class Record(SimpleNamespace):
        def __setattr__(self, name: str, value: object) -> None:
            raise AttributeError(f"{name} is read-only")

        def but(self, **changes: object) -> Record:
            """Return a copy in which some fields differ."""
            return type(self)(**{**vars(self), **changes})
