"""Run curator in a forked process that meets a fault at its n-th write."""

import errno
import os
import signal
import sys

_CREATING = {"os.mkdir", "os.link", "shutil.copyfile"}
_OTHER_WRITES = {"os.rename", "os.remove", "os.rmdir", "os.chmod", "subprocess.Popen"}
_GIT_WRITES = {"read-tree", "update-index", "commit", "reset"}
UNREACHED = 77


def with_fault(repo, arguments, point, fault):
    """False if it makes fewer writes than `point`. `fault` is "kill", "full" or a call."""
    if not (child := os.fork()):
        status = 1
        try:
            reached = _arm(str(repo.root), point, fault)
            repo.call(*arguments)
            status = 0 if reached() else UNREACHED
        finally:
            os._exit(status)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert status in (0, UNREACHED, -signal.SIGKILL), "curator ended in a traceback"
    return status != UNREACHED


def _arm(root, point, fault):
    writes = 0

    def hook(event, arguments):
        nonlocal writes
        creating = event in _CREATING or (
            event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
        )
        if event == "subprocess.Popen":
            if _GIT_WRITES.isdisjoint(arguments[1]):
                return
        elif not (creating or event in _OTHER_WRITES) or not str(arguments[0]).startswith(root):
            return
        writes += 1
        if writes == point and fault == "kill":
            os.kill(os.getpid(), signal.SIGKILL)
        elif (
            writes >= point
            and fault == "full"
            and creating
            and not os.path.lexists(arguments[event == "os.link"])
        ):
            raise OSError(errno.ENOSPC, "No space left on device")
        elif writes == point and callable(fault):
            fault()

    sys.addaudithook(hook)
    return lambda: writes >= point
