"""What the launch commands call."""

import gc
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from importlib.machinery import ModuleSpec, SourceFileLoader
else:  # the same classes, without the time to import importlib
    ModuleSpec = type(__spec__)
    SourceFileLoader = type(__spec__.loader)


class Loader(SourceFileLoader):
    def get_data(self, path: str) -> bytes:
        with open(path, "rb", buffering=0) as file:  # it is read whole, and only once
            return file.read()


class Finder:
    """Tells Python where our modules are, which saves a search for each of fifty."""

    def find_spec(
        self, name: str, folders: "Sequence[str] | None", _target: object = None
    ) -> "ModuleSpec | None":
        if not (folders and name.startswith(f"{__package__}.")):
            return None
        stem = folders[0] + os.sep + name.rpartition(".")[2]
        package = f"{stem}{os.sep}__init__.py"
        is_package = os.access(package, os.F_OK)
        path = package if is_package else f"{stem}.py"
        spec = ModuleSpec(name, Loader(name, path), origin=path)
        spec.has_location = True
        spec.cached = ""  # nothing reads it, and the loader works it out for itself
        spec.submodule_search_locations = [stem] if is_package else None
        return spec


def main(*, background: bool = False) -> None:
    gc.disable()  # the process is too short-lived to gain from collection
    sys.meta_path.insert(0, Finder())
    try:
        from . import hook

        hook.answer(background=background)
    except EOFError:  # a full disk cut cached bytecode short; Python never mends that
        for folder, _, names in os.walk(os.path.dirname(__file__)):
            for name in filter(lambda name: name.endswith(".pyc"), names):
                os.remove(os.path.join(folder, name))
        raise


def baseline() -> None:
    main(background=True)
