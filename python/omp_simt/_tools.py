"""The commands that installing the package puts on the PATH, and what they need."""

import os
import signal
import sys
from pathlib import Path
from typing import NoReturn

from .errors import Error

PACKAGE = Path(__file__).parent


def require_llvm() -> None:
    """The wheel links the system's LLVM, and pip cannot see to that."""
    library = (PACKAGE / "lib/needs.txt").read_text().strip()
    if not os.path.exists(library):
        raise Error(
            f"omp-simt needs LLVM 22, but there is no {library}. On Debian 12, install it with:\n"
            "  sudo apt-get install libmlir-22 clang-22 flang-22 llvm-22 libomp-22-dev "
            "liboffload-22-dev"
        )


def _become(tool: str) -> NoReturn:
    try:
        if tool != "simt-sim":
            require_llvm()
    except Error as error:
        sys.exit(f"{tool}: error: {error}")
    # Python ignores these, and the tool would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    path = PACKAGE / "bin" / tool
    os.execv(path, [str(path), *sys.argv[1:]])


def simt_clang() -> NoReturn:
    _become("simt-clang")


def simt_clang_plus_plus() -> NoReturn:
    _become("simt-clang++")


def simt_clang_scan_deps() -> NoReturn:
    _become("simt-clang-scan-deps")


def simt_flang() -> NoReturn:
    _become("simt-flang")


def simt_llvm_ar() -> NoReturn:
    _become("simt-llvm-ar")


def simt_llvm_ranlib() -> NoReturn:
    _become("simt-llvm-ranlib")


def simt_mpifort() -> NoReturn:
    _become("simt-mpifort")


def simt_opt() -> NoReturn:
    _become("simt-opt")


def simt_sim() -> NoReturn:
    _become("simt-sim")


def simt_translate() -> NoReturn:
    _become("simt-translate")
