"""The command line: a thin shell over the Python API."""

import atexit
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress

from linreg_viz.cli import commands
from linreg_viz.cli.arguments import parser
from linreg_viz.errors import LessonError
from linreg_viz.workflow.process import tune


def main(argv: Sequence[str] | None = None) -> int:
    """Exit status 2 is the user's mistake, and 1 the system's refusal."""
    arguments = parser().parse_args(argv)
    try:
        status = int(getattr(commands, arguments.command)(arguments) or 0)
        sys.stdout.flush()  # Here, where a full disk can still be reported.
        return status
    except LessonError as error:
        print(error, file=sys.stderr)
        return 2
    except BrokenPipeError:
        return 1
    except OSError as error:
        print(f"linreg-viz: {error}", file=sys.stderr)
        return 1
    except MemoryError:
        print("linreg-viz: there is not enough memory; use fewer rows", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def run() -> None:
    """Sets up what only a whole process may, then runs `main`."""
    tune()
    for number in signal.valid_signals():
        # Under nohup, SIGHUP is ignored and must stay so.
        is_stop = getattr(number, "name", "") in ("SIGTERM", "SIGHUP", "SIGBREAK")
        if is_stop and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, signal.default_int_handler)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    statuses: list[int] = []
    atexit.register(_leave, statuses)  # Registered first, so it runs after all the others.
    statuses.append(main())
    sys.exit(statuses[0])


def _leave(statuses: list[int]) -> None:
    """Skips freeing every object one by one, which takes longer than ten frames."""
    for status in statuses:
        with suppress(OSError, ValueError):
            sys.stdout.flush()
            sys.stderr.flush()
        os._exit(status)
