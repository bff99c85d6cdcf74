"""Claude Code's `projects/<folder>/<session>.jsonl`."""

import re

from models.transcript import Step, Usage
from pipelines.agents.readers.base import Fields, Reader, count, fields, place, step_kinds, text, words_of
from pipelines.agents.tables import table

TOOLS = table("tools")["claude"]
KINDS = step_kinds("claude")
EXIT = re.compile(r"(?:Error: )?Exit code (-?\d{1,9})\n?")
BACKGROUND = re.compile(r"Command (?:running in|was .{0,40}) ?background\w* with ID: (\w+)")
TAG = re.compile(r"<(task[-_]id|status|exit_code|bash-input)>([^<]*)</")
NOT_TYPED = ("<local-command-", "<system-reminder>", "[Request interrupted", "<ide_")


def recognises(record: Fields) -> bool:
    return record.get("type") in ("user", "assistant") and isinstance(record.get("message"), dict)


class Claude(Reader):
    vendor = "claude"

    def __init__(self) -> None:
        super().__init__()
        self.seen: set[str] = set()
        self.sidechain: bool | None = None

    def read(self, record: Fields) -> str:
        kind = text(record.get("type"))
        if recognises(record) and self._is_new(record):
            self._describe(record)
            # A subagent's calls are part of the record, but its words are not the agent's.
            speaks = bool(record.get("isSidechain")) == self.sidechain
            (self._user if kind == "user" else self._assistant)(record, record["message"], speaks)
        return kind

    def _is_new(self, record: Fields) -> bool:
        """A resumed session may write its history again."""
        key = f"{record.get('uuid')} {self.at} {record.get('parentUuid')}"
        if key in self.seen and len(text(record.get("uuid"))) == 36:
            return False
        self.seen.add(key)
        return True

    def _describe(self, record: Fields) -> None:
        session = self.session
        self.move_to(record.get("cwd"))
        session.branch = text(record.get("gitBranch")) or session.branch
        if self.sidechain is None:
            self.sidechain = bool(record.get("isSidechain"))
            agent = text(record.get("agentId")) if self.sidechain else ""
            session.id = "-".join(filter(None, (text(record.get("sessionId")), agent)))
            session.version = text(record.get("version"))

    def _assistant(self, record: Fields, message: Fields, speaks: bool) -> None:
        if message.get("model") == "<synthetic>":
            return
        self._usage(message)
        content = message.get("content")
        for block in map(fields, content if isinstance(content, list) else [{"type": "text", "text": content}]):
            if block.get("type") == "tool_use":
                self._call(block.get("id"), text(block.get("name")), fields(block.get("input")))
            elif block.get("type") == "text" and speaks:
                self.reply(text(block.get("text")))

    def _usage(self, message: Fields) -> None:
        if not (usage := fields(message.get("usage"))):
            return
        key, output = text(message.get("id")) or str(self.line), count(usage.get("output_tokens"))
        # One reply spans several lines, each with the usage so far.
        if key not in self.session.usage or output > self.session.usage[key].output_tokens:
            read, written = count(usage.get("cache_read_input_tokens")), count(usage.get("cache_creation_input_tokens"))
            hour = min(written, count(fields(usage.get("cache_creation")).get("ephemeral_1h_input_tokens")))
            total = count(usage.get("input_tokens")) + read + written
            self.session.usage[key] = Usage(self.at, text(message.get("model")), total, output, read, written, hour)

    def _call(self, call_id: object, tool: str, given: Fields) -> None:
        kind = "look" if given.get("subagent_type") in TOOLS["readers"] else KINDS.get(tool, "unknown")
        step = self.call(call_id, tool, kind)
        if kind == "command":
            step.command, step.background = text(given.get("command")), given.get("run_in_background") is True
        elif kind == "edit":
            step.paths = (place(self.folder, text(given.get("file_path") or given.get("notebook_path"))),)
        elif tool in TOOLS["polls"]:
            step.command = text(given.get("task_id") or given.get("bash_id"))

    def _user(self, record: Fields, message: Fields, speaks: bool) -> None:
        content = message.get("content")
        blocks = map(fields, content) if isinstance(content, list) else ()
        if results := [block for block in blocks if block.get("type") == "tool_result"]:
            for block in results:
                if step := self.waiting.pop(text(block.get("tool_use_id")), None):
                    self._result(step, block, fields(record.get("toolUseResult")))
        elif record.get("isCompactSummary"):
            self.session.continued |= not self.session.steps
        elif speaks and not record.get("isMeta"):
            self._typed(words_of(content))

    def _typed(self, said: str) -> None:
        if said.startswith("<bash-input>"):
            self.call("typed", "user", "command").command = said[12:].removesuffix("</bash-input>")
        elif said.startswith("<bash-stdout>") and (step := self.waiting.pop("typed", None)):
            self.finish(step, re.sub(r"</?bash-std\w+>", "\n", said), None)
        elif said.startswith("<task-notification>"):
            job = self.jobs.get(dict(TAG.findall(said)).get("task-id", ""))
            if job and (ended := re.search(r"exit code (\d{1,9})\)?</summary>", said)):
                self.finish(job, "", int(ended[1]))
        elif not (said.startswith(NOT_TYPED) and said.rstrip().endswith((">", "]"))):
            self.session.continued |= not self.session.steps and "read the full transcript at" in said
            self.prompt(said)

    def _result(self, step: Step, block: Fields, details: Fields) -> None:
        failed = block.get("is_error") is True
        if step.kind != "command":
            step.ok = not failed
            if job := self.jobs.get(step.command):
                output = words_of(block.get("content"))
                ended = re.search(r"<exit_code>(\d{1,9})<", output)
                job.output = "" if step.tool == "TaskOutput" else job.output
                self.finish(job, output, int(ended[1]) if ended else None)
            return
        output = words_of(block.get("content"))
        if (ended := EXIT.match(output)) and block.get("is_error") is not False:
            self.finish(step, output[ended.end() :], int(ended[1]))
        elif started := BACKGROUND.match(output):
            step.background, self.jobs[started[1]] = True, step
        elif failed or details.get("interrupted"):
            self.finish(step, output, None)
            step.ok = step.background = False
        else:
            unknown = step.background or details.get("returnCodeInterpretation")
            self.finish(step, output, None if unknown else 0)
