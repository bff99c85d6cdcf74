"""Codex's `sessions/YYYY/MM/DD/rollout-*.jsonl`."""

import re
import shlex

from models.transcript import Step, Usage
from pipelines.agents.lines import record_of
from pipelines.agents.readers.base import Fields, Reader, count, fields, place, step_kinds, text, words_of

KINDS = step_kinds("codex")
EXIT = re.compile(r"^(?:Exit code:|Process exited with code) (-?\d{1,9})$", re.M)
RUNNING = re.compile(r"^Process running with session ID (\d+)$", re.M)
BODY = re.compile(r"^Output:\n?", re.M)
PATCHED = re.compile(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$", re.M)
NOT_TYPED = re.compile(r"\s*(?:<[a-z_ ]+[ >]|# AGENTS\.md)")
TOKENS = ("input_tokens", "output_tokens", "cached_input_tokens", "cache_write_input_tokens")


def recognises(record: Fields) -> bool:
    kinds = ("session_meta", "turn_context", "response_item", "event_msg")
    return record.get("type") in kinds and isinstance(record.get("payload"), dict)


def script_of(command: object) -> str:
    if not isinstance(command, list):
        return text(command)
    argv = [text(word) for word in command]
    return argv[2] if len(argv) == 3 and argv[1] in ("-c", "-lc", "-Command") else shlex.join(argv)


class Codex(Reader):
    vendor = "codex"

    def __init__(self) -> None:
        super().__init__()
        self.calls: dict[str, Step] = {}
        self.model = ""
        self.totals: tuple[int, ...] = (0, 0, 0, 0)

    def read(self, record: Fields) -> str:
        outer, payload = text(record.get("type")), fields(record.get("payload"))
        kind = text(payload.get("type"))
        if outer == "session_meta" and not self.session.id:
            self._describe(payload)
        elif outer == "turn_context":
            self.move_to(payload.get("cwd"))
            self.model = text(payload.get("model")) or self.model
        elif outer == "compacted":
            self.session.continued |= not self.session.steps
        elif outer == "response_item":
            self._item(kind, payload)
        elif outer == "event_msg":
            self._event(kind, payload)
        return kind or outer

    def _describe(self, payload: Fields) -> None:
        session, git = self.session, fields(payload.get("git"))
        session.id, session.version = text(payload.get("id")), text(payload.get("cli_version"))
        session.branch, session.commit = text(git.get("branch")), text(git.get("commit_hash"))
        self.move_to(payload.get("cwd"))

    def _item(self, kind: str, payload: Fields) -> None:
        if kind == "message":
            said = words_of(payload.get("content"))
            if payload.get("role") == "assistant":
                self.reply(said)
            elif payload.get("role") == "user" and not NOT_TYPED.match(said):
                self.prompt(said)
        elif kind in ("function_call", "custom_tool_call"):
            given = payload.get("arguments") or payload.get("input")
            parsed = record_of(text(given)) if text(given).startswith("{") else fields(given)
            self._call(payload, text(payload.get("name")), parsed or {"input": given})
        elif kind == "local_shell_call":
            self._call(payload, "shell", fields(payload.get("action")))
        elif kind.endswith("_call_output") and (step := self.waiting.pop(text(payload.get("call_id")), None)):
            self._result(self.jobs.get(step.command, step) if step.tool == "write_stdin" else step, payload)

    def _event(self, kind: str, payload: Fields) -> None:
        if kind == "user_message":
            self.prompt(text(payload.get("message")))
        elif kind in ("agent_message", "task_complete"):
            self.reply(text(payload.get("message") or payload.get("last_agent_message")))
        elif kind == "token_count":
            self._usage(fields(payload.get("info")))
        elif kind == "exec_command_end" and type(code := payload.get("exit_code")) is int:
            # The only trace of a command that ended while nothing was waiting for it.
            self._ended(payload, code)

    def _ended(self, payload: Fields, code: int) -> None:
        if (step := self.calls.get(text(payload.get("call_id")))) and step.ok is None and abs(code) < 1 << 31:
            step.output = ""
            self.finish(step, text(payload.get("aggregated_output")), code)

    def _call(self, payload: Fields, tool: str, given: Fields) -> None:
        step = self.call(payload.get("call_id"), tool, KINDS.get(tool, "unknown"))
        if folder := text(given.get("workdir") or given.get("working_directory")):
            step.folder = place(self.folder, folder)
        command = given.get("cmd") or given.get("command") or given.get("input")
        if isinstance(command, list) and command[:1] in (["apply_patch"], ["applypatch"]):
            step.kind, command = "edit", command[-1]
        if step.kind == "edit":
            step.paths = tuple(place(step.folder, path.strip()) for path in PATCHED.findall(text(command)))
        elif step.kind == "command":
            step.command, self.calls[text(payload.get("call_id"))] = script_of(command), step
        elif tool == "write_stdin":
            step.command = str(given.get("session_id"))

    def _result(self, step: Step, payload: Fields) -> None:
        if step.kind not in ("command", "edit"):
            step.ok = True
            return
        if step.exit_code is not None and step.output:
            return
        output = words_of(payload.get("output"))
        wrapped = record_of(output) or {} if output.startswith("{") else {}
        code = fields(wrapped.get("metadata")).get("exit_code")
        # Only the header counts: a command can print the same words.
        header, *body = BODY.split(output, maxsplit=1)
        if type(code) is int and abs(code) < 1 << 31:
            self.finish(step, text(wrapped.get("output")), code)
        elif ended := EXIT.search(header):
            self.finish(step, body[0] if body else header[ended.end() :], int(ended[1]))
        elif running := RUNNING.search(header):
            step.background, self.jobs[running[1]] = True, step
            self.finish(step, "".join(body), None)
        elif step.exit_code is None:
            self.finish(step, output, None)
            refused = re.search(r"fail|reject|abort|denied|error|invalid", output[:80], re.I)
            step.ok = True if output.startswith(("Success", "Done!")) else False if refused else None

    def _usage(self, info: Fields) -> None:
        total, last = fields(info.get("total_token_usage")), fields(info.get("last_token_usage"))
        totals = tuple(count(total.get(name)) for name in TOKENS)
        # The total is repeated when only the rate limits changed, and a forked session starts above zero.
        if total and totals != self.totals:
            grown = [max(0, now - before) for now, before in zip(totals, self.totals, strict=True)]
            tokens_in, tokens_out, read, written = [count(last.get(name)) for name in TOKENS] if last else grown
            self.session.usage[str(self.line)] = Usage(self.at, self.model, tokens_in, tokens_out, read, written)
            self.totals = totals
