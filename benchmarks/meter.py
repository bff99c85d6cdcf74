"""`python meter.py FILE COMMAND...` runs the command, and writes its seconds, CPU seconds and peak megabytes to FILE.

A child's peak memory starts at that of the process which started it, so this one imports nothing large.
"""

import os
import sys
import time

if __name__ == "__main__":
    file, *command = sys.argv[1:]
    began = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawnp(command[0], command, os.environ), 0)
    seconds, megabytes = time.perf_counter() - began, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    with open(file, "w") as figures:  # noqa: PTH123
        print(seconds, usage.ru_utime + usage.ru_stime, megabytes, file=figures)
    sys.exit(os.waitstatus_to_exitcode(status))
