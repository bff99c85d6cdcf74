import shlex
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from models.errors import NoVerdict
from pipelines.sandbox import services
from pipelines.sandbox.sidecars import compose, docker_run
from pipelines.sandbox.sidecars.spec import Spec
from tests.conftest import bare_context
from tests.engines import bench_for, sh

COMPOSE = """
services:
  db:
    image: postgres:16
    environment:
      POSTGRES_USER: app
      POSTGRES_PASSWORD: ${PASSWORD}
      POSTGRES_DB: ${NAME:-shop}
    ports: [5432:5432]
    volumes: [data:/var/lib/postgresql/data]
    depends_on: [cache]
  cache:
    image: redis:7-alpine
    command: redis-server --requirepass open
    ports:
      - {target: 6379, published: 6379}
  extra:
    image: acme/admin
    profiles: [debug]
"""


@pytest.fixture(scope="module")
def container(tmp_path_factory):
    with bench_for(bare_context(tmp_path_factory.mktemp("bench"))) as bench, bench.container() as container:
        yield container


def test_compose_starts_real_postgres_and_redis_and_down_stops_them(container):
    def do(line):
        return container.intercept(line, {"docker-compose.yml": COMPOSE, ".env": "PASSWORD=pw\r\n"}.get)

    assert (started := do("docker compose up -d")).exit_code == 0, started.output
    query = "psql postgresql://app:{}@db/shop -tAc 'select current_database()'"
    assert do(f"docker compose exec -T db {query.format('pw')}").output == "shop\n"
    assert "password authentication failed" in do(f"docker-compose exec db {query.format('wrong')}").output
    assert do('docker exec \\\n  -e WORDS="a > b" db printenv WORDS').output == "a > b\n"
    assert (
        "NOAUTH"
        in do("docker compose exec db bash -c 'exec 3<>/dev/tcp/cache/6379; echo PING >&3; head -1 <&3'").output
    )
    assert "NOAUTH" in sh(container, "exec 3<>/dev/tcp/localhost/6379; printf 'PING\\r\\n' >&3; head -1 <&3")
    assert do("docker compose down -v").exit_code == 0
    assert container.run(["bash", "-c", ": </dev/tcp/localhost/5432"]).exit_code != 0


def test_a_stopped_container_comes_back_or_frees_its_name_as_under_docker(container):
    files = {"compose.yaml": "services: {store: {image: redis, ports: ['7000:6379']}}"}
    once = "docker run -d --rm --name once -p 7001:6379 redis"
    for line in (
        f"docker rm -f once && {once} && docker stop once && {once} && docker rm -f once",
        "docker compose up -d && docker compose stop && docker compose up -d",
    ):
        assert (done := container.intercept(line, files.get)).exit_code == 0, done.output
    sh(container, ": </dev/tcp/127.0.0.1/7000")
    container.intercept("docker compose down", files.get)


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("docker run -d -p 5432:5432 postgres", "POSTGRES_PASSWORD"),
        ("docker compose up", "no configuration file"),
        ("docker logs nobody", "No such container"),
    ],
)
def test_a_line_that_docker_would_refuse_fails(container, line, said):
    done = container.intercept(line, lambda _: None)
    assert done.exit_code != 0
    assert said in done.output


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("docker run --gpus all -p 80:80 acme/model", "GPU"),
        ("sudo docker run -d --privileged redis", "privileged"),
        ("docker run -d -v /var/run/docker.sock:/var/run/docker.sock redis", "socket"),
        ("docker run -p 80:80 -v $(pwd)/site.conf:/etc/nginx/nginx.conf nginx", "mounted"),
        ("docker run --rm acme/tool --help", "not a service"),
        ("docker run -d redis", "published port"),
        ("docker run -p 1:1 -e KEY=$KEY redis", "variables"),
        ("docker exec -i db psql < schema.sql", "redirection"),
        ("docker build -t app .", "Dockerfile"),
        ("kubectl apply -f app.yaml", "Kubernetes"),
        ("docker ps | grep redis", "joined"),
    ],
)
def test_what_the_sandbox_lacks_is_no_verdict(container, line, reason):
    with pytest.raises(NoVerdict, match=reason):
        container.intercept(line, lambda _: None)


@pytest.mark.parametrize("line", ["pip install docker", "echo 'docker run x'", "cat docker-compose.yml", "ls kind"])
def test_a_line_that_only_mentions_docker_is_left_to_the_shell(container, line):
    assert container.intercept(line, lambda _: None) is None


def test_docker_run_is_read_however_its_flags_are_spelled():
    line = "-itd --rm -p6333:6333 --publish=127.0.0.1:81-82:91-92/tcp -p 53:53/udp -p 80 -e A=b=c --env-file e --name q"
    words = shlex.split(f"{line} -v ./storage:/qdrant/storage:z qdrant/qdrant serve -p 1")
    ports = ((6333, 6333), (81, 91), (82, 92))
    expected = Spec(
        "qdrant/qdrant", "q", ports, {"A": "b=c", "B": "2"}, ("serve", "-p", "1"), removed_when_stopped=True
    )
    assert docker_run.read(words, {"e": "B=2"}.get) == expected


WORDS = st.sampled_from(["-p", "-e", "-dp", "--", "-", "--name", "=", "1:2", "1-9:x", "redis", "-v", ":", "--mount"])


@given(st.lists(WORDS, max_size=8))
def test_any_docker_run_gives_an_image_or_no_verdict(words):
    with suppress(NoVerdict):
        assert docker_run.read(words, lambda _: None).image in words


@given(st.lists(st.sampled_from(COMPOSE.splitlines()), max_size=12))
def test_any_compose_file_gives_services_or_a_reason(lines):
    with suppress(NoVerdict, compose.Invalid):
        assert all(spec.image for spec in compose.read([], [], lambda _: "\n".join(["services:", *lines])))


def test_well_known_ports_and_images_name_their_service():
    assert [services.for_port(port).name for port in (6379, 5432)] == ["redis", "postgres"]
    assert services.for_port(8000) is None
    assert services.for_image("valkey/valkey:8").name == "redis"
    assert services.for_image("bitnami/redis") is None
