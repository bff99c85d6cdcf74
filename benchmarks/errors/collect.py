"""Make the classifier's shipped rows again, by running `commands.toml` in the sandbox."""

import json
import tomllib
from pathlib import Path

from firstrun import settings
from models.sandbox import Prerequisite, SandboxOptions
from pipelines.judges.classifier import SHIPPED
from pipelines.quickstart.signature import telling_lines
from pipelines.sandbox.bench import open_bench
from pipelines.sandbox.shell.capture import shown

STATUS_SERVER = """
import http.server, time
class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        word = self.path.split("/")[1].partition("?")[0]
        time.sleep(3 * (word == "slow"))
        if word.isdigit():
            self.send_response(int(word))
            self.send_header("WWW-Authenticate", "Basic")
            self.end_headers()
            self.wfile.write(b'{"error": {"message": "%s"}}' % self.responses[int(word)][0].encode())
http.server.ThreadingHTTPServer(("127.0.0.1", 9401), Handler).serve_forever()
"""


def main() -> None:
    table = tomllib.loads(Path(__file__).with_name("commands.toml").read_text("utf-8"))
    tools = [Prerequisite(kind="tool", name=name) for name in ("git", "node", "curl")]
    bench = open_bench(settings.context(), SandboxOptions(), local_page=True, say=print)
    rows = []
    with bench as opened, opened.container(tools) as container:
        for command in (table.pop("install"), "echo nameserver 127.0.0.1 >/etc/resolv.conf"):
            if (done := container.run(["bash", "-c", command])).exit_code:
                raise SystemExit(done.output)
        container.spawn(["python", "-c", STATUS_SERVER], tty=False)
        for class_, commands in table.items():
            for command in commands:
                done = container.run(["bash", "-c", f"cd $(mktemp -d); {command}"], timeout=60)
                if done.exit_code and (error := telling_lines(shown(done.output.encode()))):
                    rows.append({"class": class_, "text": command, "error": error})
    SHIPPED.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows), "utf-8")
    print(f"{len(rows)} of {sum(map(len, table.values()))} commands failed with a message.")


if __name__ == "__main__":
    main()
