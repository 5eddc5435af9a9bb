"""The command `corpuscle`."""

import os
import signal
import sys

from corpuscle._engine import core


def main() -> int:
    # The program expects signals as a shell leaves them, and Python has changed these two.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    try:
        return int(core.run_command([b"corpuscle", *map(os.fsencode, sys.argv[1:])]))
    except ValueError as refusal:
        print(f"corpuscle: {refusal}", file=sys.stderr)
        return 1


if __name__ == "__main__":
    sys.exit(main())
