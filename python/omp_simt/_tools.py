"""The commands that installing the package puts on the PATH."""

import os
import signal
import sys
from pathlib import Path
from typing import NoReturn

PACKAGE = Path(__file__).parent


def _become(tool: str) -> NoReturn:
    # Python ignores these, and the tool would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    path = PACKAGE / "bin" / tool
    os.execv(path, [path, *sys.argv[1:]])


def simt_flang() -> NoReturn:
    _become("simt-flang")


def simt_opt() -> NoReturn:
    _become("simt-opt")


def simt_sim() -> NoReturn:
    _become("simt-sim")


def simt_translate() -> NoReturn:
    _become("simt-translate")
