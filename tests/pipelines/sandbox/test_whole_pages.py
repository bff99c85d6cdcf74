"""Services, local builds and index passwords, through `firstrun run`."""

import inspect
import zipfile
from pathlib import Path

import pytest

from tests.loopback import Reply, serve

RQ = (Path(__file__).parent / "samples/rq.md").read_text()
PAGE = "# Acme\n\n```bash\npip install acme\nacme --years 6\n```\n"
PROGRAM = """import argparse
def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("{flag}")
    parser.parse_args()
"""


def wheel(folder, version, source):
    name, info = f"acme-{version}-py3-none-any.whl", f"acme-{version}.dist-info"
    with zipfile.ZipFile(Path(folder, name), "w") as archive:
        archive.writestr("acme.py", source)
        archive.writestr(f"{info}/METADATA", f"Metadata-Version: 2.1\nName: acme\nVersion: {version}\n")
        archive.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        archive.writestr(f"{info}/entry_points.txt", "[console_scripts]\nacme = acme:main\n")
        archive.writestr(f"{info}/RECORD", "")
    return name


@pytest.fixture
def run(cli, tmp_path):
    """Run a page against an index on the host, where acme's pre-release has renamed the flag."""
    releases = {"1.0": "--years", "2.0rc1": "--span"}
    names = [wheel(tmp_path, version, PROGRAM.format(flag=flag)) for version, flag in releases.items()]

    def index(request):
        if (name := request.path.lstrip("/")) in names:
            return Reply((tmp_path / name).read_bytes())
        return Reply("".join(f'<a href="/{name}">{name}</a>' for name in names), headers={"Content-Type": "text/html"})

    with serve(index) as server:
        env = {"PIP_INDEX_URL": server.url.replace("//", "//ann:hunter22@") + "/simple", "FIRSTRUN_ENGINE": "podman"}

        def run(page, *flags):
            (tmp_path / "page.md").write_text(page)
            return cli("run", "page.md", "--json", "--no-repair", *flags, env=env).json

        yield run


@pytest.fixture
def checkout(tmp_path):
    (folder := tmp_path / "checkout").mkdir()
    build = f"def build_wheel(folder, *_):\n    return wheel(folder, '1.0', {PROGRAM.format(flag='--span')!r})"
    (folder / "backend.py").write_text(f"import zipfile\nfrom pathlib import Path\n{inspect.getsource(wheel)}\n{build}")
    (folder / "pyproject.toml").write_text('[build-system]\nrequires=[]\nbuild-backend="backend"\nbackend-path=["."]')
    return folder


def test_a_renamed_flag_passes_as_released_and_fails_with_local_or_pre(run, checkout):
    assert run(PAGE)["outcome"] == "passes"
    for flags in (("--local", checkout), ("--pre",)):
        broken = run(PAGE, *flags)
        assert (broken["outcome"], broken["first_break"]["line"]) == ("docs_bug", 5)


def test_a_run_that_did_not_use_the_local_build_is_not_a_pass(run, checkout):
    assert run("```bash\npython --version\n```\n", "--local", checkout)["outcome"] == "inconclusive"


def test_a_proven_bug_stands_though_the_page_never_installs_the_local_build(cli, tmp_path, checkout):
    (tmp_path / "page.md").write_text("```bash\necho 'echo hi' > go.sh\n./go.sh\n```\n")
    answer = cli("run", "page.md", "--json", "--local", checkout, env={"FIRSTRUN_ENGINE": "podman"}).json
    assert (answer["status"], answer["outcome"]) == ("verified", "docs_bug")


def test_a_break_in_a_release_that_took_the_place_of_the_local_build_is_no_verdict(run, checkout):
    answer = run("```bash\nPIP_FIND_LINKS= PIP_CONSTRAINT= pip install acme\nacme --span 6\n```\n", "--local", checkout)
    assert answer["outcome"] == "inconclusive"
    assert "took acme from an index" in answer["reason"]


def test_a_trusted_page_gets_the_index_password_and_no_stored_file_does(run):
    answer = run('```bash\necho "$PIP_INDEX_URL" | grep -o "ann:[a-z0-9]*"\n```\n', "--trusted")
    assert answer["outcome"] == "passes"
    stored = b"".join(file.read_bytes() for file in Path(answer["folder"]).rglob("*") if file.is_file())
    assert b"ann:***" in stored
    assert b"hunter22" not in stored


COMPOSED = (
    'Save this as `compose.yaml`:\n\n```yaml\nservices:\n  db:\n    image: redis\n    ports: ["6380:6379"]\n```\n\n'
)


@pytest.mark.parametrize(
    ("saved", "start", "broken"),
    [("", "docker run -d -p 6380:6379 redis", 2), (COMPOSED, "docker compose up -d", 3)],
    ids=["run", "compose"],
)
def test_a_page_that_publishes_one_port_and_connects_to_the_other_is_broken(cli, tmp_path, saved, start, broken):
    connect = "python -c \"import socket; socket.create_connection(('127.0.0.1', 6379))\""
    (tmp_path / "page.md").write_text(f"{saved}```bash\n{start}\n{connect}\n```\n")
    answer = cli("run", "page.md", "--json").json
    assert (answer["outcome"], answer["first_break"]["n"]) == ("docs_bug", broken)


@pytest.mark.parametrize(("queue", "outcome"), [("sums", "passes"), ("totals", "docs_bug")])
def test_an_rq_worker_on_redis_takes_a_job_only_from_the_right_queue(cli, tmp_path, queue, outcome):
    page = RQ.replace("rq worker sums", f"rq worker {queue}")
    (tmp_path / "rq.md").write_text(page if queue == "sums" else page.replace("timeout=15", "timeout=2"))
    assert cli("run", "rq.md", "--json").json["outcome"] == outcome
