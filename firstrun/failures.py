"""The one place where an error becomes a sentence and an exit status."""

import errno
import signal
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NoReturn

import typer

from firstrun import output
from models.errors import FirstRunError


@contextmanager
def handled(as_json: bool) -> Iterator[None]:
    # A CI job is cancelled with SIGTERM, and its containers must go as they do on Ctrl-C.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    except FirstRunError as error:
        _fail(error.code, str(error), error.exit_code, as_json)
    except typer.TyperException as error:
        _fail("usage", f"{error.format_message()} See --help.", 2, as_json)
    except (KeyboardInterrupt, typer.Abort):
        _fail("interrupted", "Interrupted.", 130, as_json)
    except Exception as error:
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
            _fail("disk_full", "The disk is full; free some space (`firstrun clean`) and try again.", 4, as_json)
        if isinstance(error, OSError) and error.filename:
            _fail("file", f"Cannot use {error.filename}: {error.strerror}.", 4, as_json)
        _fail("crash", report_crash(error), 4, as_json)


def report_crash(error: Exception) -> str:
    from firstrun import settings
    from pipelines import evidence
    from pipelines.masking import mask, mask_url_passwords

    with suppress(FirstRunError, OSError):
        context = settings.context()
        log = context.cache / "crashes" / f"{evidence.new_id()}.log"
        trace = "".join(traceback.format_exception(error))
        evidence.write(log, mask_url_passwords(mask(trace, context.endpoints.secrets())))
        return f"FirstRun crashed with {type(error).__name__}; please attach {log} to a bug report."
    return f"FirstRun crashed with {type(error).__name__}, and could not write a log."


def _fail(code: str, message: str, exit_code: int, as_json: bool) -> NoReturn:
    if as_json:
        output.print_json({"error": {"code": code, "message": message}})
    else:
        print(output.printable(message), file=sys.stderr)
    sys.exit(exit_code)
