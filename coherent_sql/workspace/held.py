"""One workspace, read and encoded once, and lent to many calls."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from weakref import WeakSet

from coherent_sql.workspace.engines import workspace
from coherent_sql.workspace.options import Settings
from coherent_sql.workspace.workspace import Workspace


class HeldSource:
    """Results and plans live in its engine, so that closes only when it and all of them have been closed."""

    def __init__(self, source: object, settings: Settings) -> None:
        with workspace(source, settings, keep=True) as space:
            space.hold()
        self._space = space
        self._users: WeakSet[object] = WeakSet([self])

    @contextmanager
    def lent(self, *, keep: bool) -> Iterator[Workspace]:
        """With `keep`, a workspace that did not fail stays open, for the result that holds it."""
        space = self._space.lend(self._leave)
        self._users.add(space)
        with ExitStack() as cleanup:
            cleanup.callback(space.close)
            yield space
            if keep:
                cleanup.pop_all()

    def close(self) -> None:
        self._leave(self)

    def _leave(self, user: object) -> None:
        if user in self._users:
            self._users.remove(user)
            if not self._users:
                self._space.close()
