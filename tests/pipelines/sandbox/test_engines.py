"""What must hold on Docker and on Podman. One file, so that one Docker daemon serves it all."""

import json
import os
import select
import signal
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import psutil
import pytest

from models.errors import NoVerdict
from models.sandbox import Prerequisite, SandboxOptions
from pipelines.sandbox import owners
from pipelines.sandbox.bench import open_yard
from pipelines.sandbox.engines import podman
from pipelines.sandbox.engines.box import Box
from pipelines.sandbox.engines.discovery import connect
from pipelines.sandbox.network import guard, link
from tests import lab
from tests.engines import bench_for, engine_context, on, sh  # noqa: F401
from tests.orchestrator import eventually

PROBE = """
import socket, sys, time
def reach(place):
    host, _, port = place.rpartition(":")
    try:
        with socket.create_connection((host, int(port)), timeout=5) as line:
            line.sendall(b"GET / HTTP/1.0\\r\\n\\r\\n")
            return b"reached" in line.makefile("rb").read()
    except OSError:
        return False
# An IPv6 address takes a moment to arrive.
for _ in range(200 if ":" in sys.argv[1].rpartition(":")[0] else 0):
    if reach(sys.argv[1]):
        break
    time.sleep(0.1)
print(*filter(reach, sys.argv[1:]))
"""
PING = "exec 3<>/dev/tcp/{}; printf 'PING\\r\\n' >&3; head -c5 <&3"


@pytest.fixture(scope="module")
def bench(engine_context):  # noqa: F811
    with bench_for(engine_context) as bench:
        yield bench


@pytest.fixture
def context(engine_context, bench):  # noqa: F811
    return engine_context


def reachable(container, *places):
    return set(container.run(["python3", "-c", PROBE, *places]).output.split())


@contextmanager
def in_lab(context):
    """The engine, with containers whose traffic leaves into the lab."""
    with open_yard(context, SandboxOptions(), print) as yard:
        kind = yard.link.kind
    if kind not in ("attached", "slirp4netns"):
        pytest.skip("this engine's own network cannot be moved into a namespace")
    with lab.lab(), tempfile.TemporaryDirectory() as folder:
        if kind == "attached":
            yield context
            return
        engine, process = podman.start(context, Path(folder, "api.sock"))
        try:
            yield on(context, "auto", engine.address)
        finally:
            process.terminate()
            process.wait()


def test_a_command_gives_its_status_and_any_bytes(bench):
    with bench.container(env={"GREETING": "héllo"}) as container:
        container.put("deep/file.bin", bytes(range(256)))
        assert sh(container, 'wc -c <deep/file.bin; echo "$GREETING $PWD"') == f"256\nhéllo {container.workdir}"
        done = container.run(["bash", "-c", "printf 'no newline' >&2; exit 7"])
        assert (done.exit_code, done.output) == (7, "no newline")
        assert container.run(["sleep", "60"], timeout=0.2).exit_code == 124
        for tty in (False, True):
            channel, heard = container.spawn(["bash", "-c", 'read -r word; echo "<$word>"'], tty=tty), b""
            channel.send(b"typed\n")
            while select.select([channel], [], [], 60)[0] and (data := channel.receive()):
                heard += data
            channel.close()
            assert b"<typed>" in heard


def test_the_base_is_bare_and_reaches_the_index(bench):
    with bench.container() as container:
        assert container.run(["bash", "-c", "type -P git curl gcc make sudo"]).output == ""
        sh(container, "pip install six==1.16.0")
        assert [(item.name, item.version) for item in container.installed()] == [("six", "1.16.0")]


def test_containers_share_no_file_and_no_port(bench):
    listen = "import socket, time; s = socket.create_server(('', 8000)); print('up', flush=True); time.sleep(99)"
    with bench.container() as one:
        sh(one, "touch /tmp/left")
        first = one.spawn(["python3", "-c", listen], tty=False)
        assert first.receive().startswith(b"up")
        with bench.container() as two:
            assert two.spawn(["python3", "-c", listen], tty=False).receive().startswith(b"up")
            sh(two, "test ! -e /tmp/left")


def test_the_engines_record_of_a_container_holds_no_secret(bench, context):
    with bench.container(env={"TOKEN": "s3cret"}) as container:
        assert sh(container, "echo $TOKEN") == "s3cret"
        assert "s3cret" not in json.dumps(Box(connect(context), container.id).inspect())


def test_a_container_gets_nothing_of_the_host(context):
    settings = {"HOST_ONLY": "leak", "PIP_FIND_LINKS": "/srv/wheels", "NPM_CONFIG_REGISTRY": "http://u:leak@[::1]:9/"}
    context = context.model_copy(update={"environ": context.environ | settings})
    with bench_for(context) as bench, bench.container() as container:
        variables = sh(container, "env; cat /proc/1/environ")
        assert "leak" not in variables
        assert "/srv/wheels" not in variables
        assert Box(connect(context), container.id).inspect()["Mounts"] == []
        assert sh(container, "find /run /var/run /tmp -type s") == ""
        held = int(sh(container, "grep CapBnd /proc/self/status").split()[1], 16)
        net_admin, net_raw, chroot, ptrace, sys_admin, mknod = (1 << bit for bit in (12, 13, 18, 19, 21, 27))
        assert held & (net_admin | net_raw | chroot | ptrace | sys_admin | mknod) == 0
    with bench_for(context, trusted=True) as bench, bench.container() as container:
        assert "u:leak@" in sh(container, "env")
        assert bench.secrets == ("leak",)


def test_memory_and_process_limits_are_named_once(context):
    with bench_for(context, memory_mb=96, processes=40) as bench, bench.container() as container:
        assert container.limit_hit() is None
        assert container.run(["python3", "-c", "b'x' * 300_000_000"]).exit_code == 137
        assert "96 MB of memory" in container.limit_hit()
        threads = "import threading as t, time\nfor _ in range(60): t.Thread(target=time.sleep, args=[1]).start()"
        assert container.run(["python3", "-c", threads]).exit_code != 0
        assert "40 processes" in container.limit_hit()
        assert container.limit_hit() is None


@pytest.mark.parametrize(("limit", "said"), [({"disk_mb": 20}, "20 MB of disk"), ({"seconds": 8}, "time limit")])
def test_a_container_is_stopped_at_its_disk_or_time_limit(context, limit, said):
    fill = "for n in 1 2 3; do head -c 9M /dev/zero >$n; done; sleep 100"
    with bench_for(context, **limit) as bench, pytest.raises(NoVerdict, match=said), bench.container() as container:
        assert container.run(["bash", "-c", fill]).exit_code != 0
        assert said in container.limit_hit()
        for _ in range(50):  # the engine takes a moment to learn that it has stopped
            container.run(["true"])


def test_an_interrupt_removes_the_container(bench, context):
    with pytest.raises(KeyboardInterrupt), bench.container() as container:
        raise KeyboardInterrupt
    assert container.id not in [found["Id"] for found in connect(context).api.containers(all=True)]


@contextmanager
def killed_run(context):
    """A run with a sidecar, which is killed with its process group when the block ends. Gives its id and containers."""
    script = """
import time
from firstrun import settings
from tests.engines import bench_for
with bench_for(settings.context()) as bench, bench.container() as container:
    container.intercept("docker run -d -p 6380:6379 redis", lambda _: None)
    print(container.id, flush=True)
    time.sleep(600)
"""
    engine, environ = connect(context), context.environ | {"FIRSTRUN_ENGINE": context.engine}
    argv, root = [sys.executable, "-c", script], Path(__file__).parents[3]
    with subprocess.Popen(argv, env=environ, cwd=root, stdout=subprocess.PIPE, process_group=0) as process:
        try:
            box = Box(engine, process.stdout.readline().decode().strip())
            owner = box.inspect()["Config"]["Labels"][owners.LABEL]
            left = partial(engine.api.containers, all=True, filters={"label": f"{owners.LABEL}={owner}"})
            assert len(left()) > 1
            yield process.pid, left
        finally:
            os.killpg(process.pid, signal.SIGKILL)


def test_the_containers_of_a_killed_run_go_without_another_start(context):
    with killed_run(context) as (_, left):
        # Another worker's start would sweep them too, but only by this mark.
        [mark] = context.cache.glob(f"owners/*/{left()[0]['Labels'][owners.LABEL]}.owner")
        mark.unlink()
    assert eventually(lambda: not left())


def test_the_next_start_removes_what_a_killed_run_and_its_heir_left_but_not_a_live_runs(bench, context):
    with killed_run(context) as (pid, left):
        [heir] = [child for child in psutil.Process(pid).children() if owners.UNLESS_DISMISSED in child.cmdline()]
        heir.kill()
    with bench.container() as live, bench_for(context):
        assert eventually(lambda: not left())  # another worker's start may be doing the same clean-up
        assert sh(live, "echo alive") == "alive"


def test_a_page_reaches_public_hosts_and_what_is_allowed_and_nothing_else(context):
    public = [f"{lab.PUBLIC}:8001"]
    closed = [f"{host}:8001" for host in (lab.PRIVATE, lab.OWN, link.GATEWAY)]
    if context.engine == "podman":  # Docker turns IPv6 off in a container without a bridge
        public.insert(0, f"{lab.PUBLIC6}:8001")
        closed += [f"{lab.PRIVATE6}:8001", f"{lab.OWN6}:8001"]
    other_port = [place.replace(":8001", ":8002") for place in closed]
    allowed = (f"[{lab.PRIVATE6}]:8001", f"{lab.OWN}:8001", f"[{lab.OWN6}]:8001")
    indexes = {"PIP_INDEX_URL": f"http://{lab.PRIVATE}:8001/simple", "NPM_CONFIG_REGISTRY": "http://localhost:8001"}
    with in_lab(context) as inside:
        with bench_for(inside, local_page=False) as bench, bench.container() as container:
            assert reachable(container, *public, *closed) == set(public)
        inside = inside.model_copy(update={"environ": inside.environ | indexes})
        with bench_for(inside, local_page=False, allow_hosts=allowed) as bench, bench.container() as container:
            assert reachable(container, *public, *closed, *other_port) == {*public, *closed}
            fetch = "import os, urllib.request as u; print(u.urlopen(os.environ['npm_config_registry']).read())"
            assert "reached" in container.run(["python3", "-c", fetch]).output


def test_a_helper_sets_the_same_rules_and_root_cannot_flush_them(bench, context, monkeypatch):
    monkeypatch.setattr(guard, "enterable", lambda *_: False)
    with_nft = [Prerequisite(kind="apt", name="nftables")]
    bench.image_for(with_nft)  # The lab reaches no mirror. The helper has this image too.
    with (
        in_lab(context) as inside,
        bench_for(inside, local_page=False) as fenced,
        fenced.container(with_nft) as container,
    ):
        assert container.run(["nft", "flush", "ruleset"], root=True).exit_code != 0
        assert reachable(container, f"{lab.PUBLIC}:8001", f"{lab.PRIVATE}:8001") == {f"{lab.PUBLIC}:8001"}
        engine = connect(inside)
        way = link.choose(engine, inside.environ, to_host=False)
        rules = guard.nft(way, link.local_pid(Box(engine, container.id)), ["list ruleset"]).output
    # Where clouds keep their metadata: link-local, shared and unique local addresses.
    for network in ("ip daddr 169.254.0.0/16", "ip daddr 100.64.0.0/10", "ip6 daddr 8000::/1"):
        assert f"{network} reject" in rules


def test_where_the_rules_cannot_be_set_only_a_local_page_runs(context, monkeypatch):
    monkeypatch.setattr(guard, "rules", lambda *_: "not a rule")
    with bench_for(context, local_page=False) as bench, pytest.raises(NoVerdict, match="local files only"):
        bench.container().__enter__()
    with bench_for(context, local_page=True) as bench, bench.container():
        assert "cannot keep a page away" in bench.notes[0]


def test_docker_run_starts_redis_on_localhost_and_the_next_container_has_none(bench):
    with bench.container() as container:
        assert container.intercept("docker run -d --name cache -p 6380:6379 redis:7", lambda _: None).exit_code == 0
        assert sh(container, PING.format("localhost/6380")) == "+PONG"
        assert "refused" in container.run(["bash", "-ec", PING.format("127.0.0.1/6379")]).output
        assert container.intercept("docker exec -it cache redis-cli set a 1", lambda _: None).output == "OK\n"
        assert container.intercept("docker run -d -p 6380:6379 redis", lambda _: None).exit_code == 125
        assert container.intercept("docker restart cache", lambda _: None).exit_code == 0
        assert sh(container, PING.format("localhost/6380")) == "+PONG"
        assert container.intercept("docker stop cache", lambda _: None).exit_code == 0
        assert "refused" in container.run(["bash", "-ec", PING.format("127.0.0.1/6380")]).output
        assert container.intercept("docker rm cache", lambda _: None).exit_code == 0
    with bench.container([Prerequisite(kind="service", name="redis")]) as container:
        assert container.intercept("docker exec redis redis-cli exists a", lambda _: None).output == "0\n"
