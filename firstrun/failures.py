"""The one place where an error becomes a sentence and an exit status."""

import errno
import os
import re
import select
import signal
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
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
    except typer.Exit as ended:
        sys.exit(ended.exit_code)
    except typer.TyperException as error:
        _fail("usage", _usage(error), 2, as_json)
    except KeyboardInterrupt:
        _fail("interrupted", "Interrupted.", 130, as_json)
    except Exception as error:
        if isinstance(error, BrokenPipeError) and _reader_has_left():
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains of it as it exits
            sys.exit(128 + signal.SIGPIPE)
        _fail(*_explained(error), as_json)


def _usage(error: typer.TyperException) -> str:
    message, invoked = error.format_message(), getattr(error, "ctx", None)
    if message.startswith("Usage:"):
        return message
    stop = "" if message.endswith((".", "?")) else "."
    return f"{message}{stop} See `{invoked.command_path if invoked else 'firstrun'} --help`."


def _reader_has_left() -> bool:
    """Whether the output goes to a program such as `head`, which has ended."""
    poll = select.poll()
    poll.register(sys.stdout, select.POLLERR)
    return bool(poll.poll(0))


def _explained(error: Exception) -> tuple[str, str, int]:
    """The code, the message and the exit status of an error that is not one of FirstRun's own."""
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return "disk_full", "The disk is full; free some space (`firstrun clean`) and try again.", 4
    if isinstance(error, OSError) and error.filename:
        path = error.filename2 or error.filename  # A file is written under another name, and then renamed.
        if isinstance(error, IsADirectoryError):
            return "bad_input", f"{path} is a folder; name a file.", 2
        if isinstance(error, NotADirectoryError | FileExistsError):
            return "bad_input", f"{path} is a file, or lies under one, where a folder is needed.", 2
        return "file", f"Cannot use {path}: {error.strerror}.", 4
    if "surrogates not allowed" in str(error) and re.search("[\udc80-\udcff]", " ".join([*sys.argv, str(Path.cwd())])):
        return "bad_input", "An argument, or the name of this folder, is not UTF-8; rename it.", 2
    return "crash", report_crash(error), 4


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
