"""The `antipode` command, which can also load `FILE.py:Class`."""

import signal
import sys

from . import _native
from ._host import Host


def main() -> None:
    words, host = sys.argv[1:], Host()
    host.prints_json = "--json" in words or "--worker" in words
    host.only_ranks = any(word.split("=")[-1] in ("beam", "greedy-best-first") for word in words)
    if any(".py:" in word and not word.startswith("-") for word in words):
        # Threads would only wait for each other to leave the interpreter.
        words = [word for word in words if not word.startswith("--threads=")]
        words += [] if "--threads" in words else ["--threads=1"]
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    # What the user's code prints must not mix with the answer.
    sys.stdout = sys.stderr
    sys.exit(_native.main(["antipode", *words], host))


if __name__ == "__main__":
    main()
