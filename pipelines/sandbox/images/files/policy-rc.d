#!/bin/sh
# A service that a page installs starts at once, as on a reader's machine. One that FirstRun installs does not.
[ -z "$FIRSTRUN_INSTALL" ] || exit 101
