"""Write the bcryptprimitives.dll that Wine 8.0 lacks: `python random_dll.py FILE`.

Rust code, as in `cryptography`, gets its randomness from that library's ProcessPrng. This DLL has
no code. Its one export forwards to RtlGenRandom, which takes the same arguments and which Wine has.
"""

import struct
import sys
from pathlib import Path

BLOCK = 512  # In the file, the headers take one block and the export section another.
PAGE = 4096  # In memory, each takes a page.
LIBRARY = b"bcryptprimitives.dll\0"
FUNCTION = b"ProcessPrng\0"
RTL_GEN_RANDOM = b"advapi32.SystemFunction036\0"


def exports():
    """The export directory, its three tables of one row each, and the strings that they name."""
    addresses = PAGE + 40
    names, ordinals, library = addresses + 4, addresses + 8, addresses + 10
    function = library + len(LIBRARY)
    forward = function + len(FUNCTION)
    directory = struct.pack("<12x7I", library, 1, 1, 1, addresses, names, ordinals)
    tables = struct.pack("<2IH", forward, function, 0)
    return directory + tables + LIBRARY + FUNCTION + RTL_GEN_RANDOM


def headers(export_size):
    return b"".join(
        [
            struct.pack("<2s58xI4s", b"MZ", 64, b"PE"),
            # A DLL for x86-64, with one section and an optional header of 240 bytes.
            struct.pack("<2H12x2H", 0x8664, 1, 240, 0x2022),
            # PE32+, its base address, its alignments, and the Windows that it needs.
            struct.pack("<H22xQ2I8xH6x", 0x20B, 1 << 36, PAGE, BLOCK, 6),
            # The sizes of the image and of the headers; for the console, and free to be moved.
            struct.pack("<2I4x2H36x", 2 * PAGE, BLOCK, 3, 0x160),
            # Sixteen directories, all empty but the exports.
            struct.pack("<3I120x", 16, PAGE, export_size),
            # The section, which is read-only data.
            struct.pack("<8s4I12xI", b".edata", BLOCK, PAGE, BLOCK, BLOCK, 0x40000040),
        ]
    )


if __name__ == "__main__":
    blocks = headers(len(exports())), exports()
    Path(sys.argv[1]).write_bytes(b"".join(block.ljust(BLOCK, b"\0") for block in blocks))
