"""Invented sessions, written as each agent writes them."""

import json

from pipelines.agents import reading
from pipelines.agents.claims import verdicts

AT = "2026-03-01T12:00:00.000Z"


class Transcript:
    def __init__(self, name="one", folder="/repo"):
        self.name, self.folder, self.records = name, str(folder), []
        self.open()
        self.ask("Fix it.")

    def open(self):
        pass

    @property
    def lines(self):
        return [json.dumps(record).encode() for record in self.records]

    def save(self, path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(b"\n".join(self.lines) + b"\n")
        return path

    def claims(self, said=None, home=None):
        if said:
            self.say(said)
        return verdicts.last_turn(reading.read(self.lines, self.name), lambda: home)

    def verdict(self, said, home=None):
        (claim,) = self.claims(said, home)
        return claim.verdict


class Claude(Transcript):
    def add(self, role, content, **message):
        about = {"type": role, "sessionId": self.name, "cwd": self.folder, "timestamp": AT, "version": "2.1.0"}
        self.records.append(about | {"message": {"role": role, "content": content, **message}})
        return self

    def ask(self, text):
        return self.add("user", text)

    def say(self, text):
        return self.reply({"type": "text", "text": text})

    def reply(self, block):
        usage = {"input_tokens": 10, "output_tokens": 20, "cache_read_input_tokens": 1000}
        return self.add(
            "assistant", [block], id=f"{self.name}-{len(self.records)}", model="claude-opus-4-6", usage=usage
        )

    def tool(self, name, given, output="", failed=False):
        call = f"call{len(self.records)}"
        self.reply({"type": "tool_use", "id": call, "name": name, "input": given})
        return self.add("user", [{"type": "tool_result", "tool_use_id": call, "content": output, "is_error": failed}])

    def run(self, command, output="", exit=0):
        return self.tool("Bash", {"command": command}, f"Exit code {exit}\n{output}" if exit else output, bool(exit))

    def edit(self, path, failed=False):
        return self.tool(
            "Edit", {"file_path": f"{self.folder}/{path}", "old_string": "a", "new_string": "b"}, "", failed
        )


class Codex(Transcript):
    def add(self, kind, **payload):
        self.records.append({"timestamp": AT, "type": kind, "payload": payload})
        return self

    def open(self):
        self.add("session_meta", id=self.name, cwd=self.folder, cli_version="0.99.0", git={"commit_hash": "0a1b2c3d"})
        self.add("turn_context", cwd=self.folder, model="gpt-5")

    def ask(self, text):
        self.add("response_item", type="message", role="user", content=[{"type": "input_text", "text": text}])
        return self.add("event_msg", type="user_message", message=text)

    def say(self, text):
        self.add("event_msg", type="agent_message", message=text)
        self.add("response_item", type="message", role="assistant", content=[{"type": "output_text", "text": text}])
        total = {"input_tokens": 1000 * len(self.records), "output_tokens": len(self.records)}
        usage = {"total_token_usage": total, "last_token_usage": {"input_tokens": 1000, "output_tokens": 20}}
        return self.add("event_msg", type="token_count", info=usage)

    def tool(self, kind, output, **call):
        call_id = f"call{len(self.records)}"
        self.add("response_item", type=kind, call_id=call_id, **call)
        return self.add("response_item", type=f"{kind}_output", call_id=call_id, output=output)

    def run(self, command, output="", exit=0):
        answer = f"Process exited with code {exit}\nOutput:\n{output}"
        return self.tool("function_call", answer, name="exec_command", arguments=json.dumps({"cmd": command}))

    def edit(self, path, failed=False):
        answer = json.dumps({"output": "", "metadata": {"exit_code": int(failed)}})
        return self.tool("custom_tool_call", answer, name="apply_patch", input=f"*** Update File: {path}\n-a\n+b")
