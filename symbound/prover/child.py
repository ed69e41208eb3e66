"""A child process that does not outlive its parent."""

import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from typing import Any


class Child(subprocess.Popen[bytes]):
    """On Linux the system ends it with this process, even in a library call that Python cannot interrupt.

    The child holds one end of a pipe, which is set to send it SIGKILL when the other end closes.
    PR_SET_PDEATHSIG would not do: it fires when the starting thread ends.
    """

    _lifeline: int | None = None

    def __init__(self, command: Sequence[str], **options: Any) -> None:
        if sys.platform != "linux":
            super().__init__(command, **options)
            return
        import fcntl

        theirs, self._lifeline = os.pipe()
        try:
            super().__init__(command, pass_fds=[theirs], **options)
            fcntl.fcntl(theirs, fcntl.F_SETOWN, self.pid)
            fcntl.fcntl(theirs, fcntl.F_SETSIG, signal.SIGKILL)
            fcntl.fcntl(theirs, fcntl.F_SETFL, os.O_ASYNC)
        except BaseException:
            self.disown()
            raise
        finally:
            os.close(theirs)

    def end(self) -> None:
        self.kill()
        self.wait()
        self.disown()

    def disown(self) -> None:
        """Close this process's ends of the pipes that keep the child alive."""
        lifeline, self._lifeline = self._lifeline, None
        if lifeline is not None:
            os.close(lifeline)
        if stdin := getattr(self, "stdin", None):
            stdin.close()
