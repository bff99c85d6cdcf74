import pytest

from models.errors import BadInput, NoVerdict
from models.sandbox import Prerequisite
from pipelines.sandbox import tools
from tests.engines import bench_for, sh


@pytest.mark.parametrize(("command", "name"), [("git", "git"), ("npx", "node"), ("g++", "gcc"), ("uvx", "uv")])
def test_a_command_names_its_tool(command, name):
    assert tools.for_command(command).name == name


@pytest.mark.parametrize(
    ("output", "name"),
    [
        ("error: command 'x86_64-linux-gnu-gcc' failed: No such file or directory", "gcc"),
        ("Error: pg_config executable not found.", "libpq-dev"),
        ("ImportError: libGL.so.1: cannot open shared object file", "libgl1"),
        ("ERROR: Cannot find command 'git' - do you have 'git' installed?", "git"),
    ],
)
def test_an_error_names_what_is_missing(output, name):
    assert tools.for_error(output).name == name


def test_a_pages_own_command_or_a_compile_error_is_no_prerequisite():
    assert tools.for_command("acme") is None
    assert tools.for_error("error: command '/usr/bin/gcc' failed with exit code 1") is None


def test_node_is_current_in_a_layer_and_in_a_live_container(context):
    node = tools.for_command("npm")
    with bench_for(context) as bench:
        with bench.container([node, Prerequisite(kind="npm", name="is-number", version="7.0.0")]) as container:
            assert int(sh(container, "node -p 'parseInt(process.versions.node)'")) >= 22
            assert [(item.name, item.version) for item in container.installed()] == [("is-number", "7.0.0")]
        with bench.container() as container:
            assert container.provide(node).exit_code == 0
            assert sh(container, "npm prefix --global") == "/usr/local"


def test_a_page_can_install_a_service_and_manage_it(context):
    with bench_for(context) as bench, bench.container() as container:
        sh(container, "apt install --no-install-recommends redis-server")
        assert sh(container, "redis-cli ping") == "PONG"
        sh(container, "systemctl stop redis")
        assert container.run(["systemctl", "is-active", "redis-server.service"]).output == "inactive\n"
        assert (
            sh(container, "service redis-server start >/dev/null; systemctl restart redis; redis-cli ping")[-4:]
            == "PONG"
        )
        assert container.run(["systemctl", "start", "nothing"]).exit_code == 5
        assert container.provide(Prerequisite(kind="apt", name="--no-such-package")).exit_code != 0


def test_as_user_has_sudo_and_a_python_that_refuses_pip(context):
    with bench_for(context, as_user=True) as bench, bench.container() as container:
        container.put("folder/file", b"")
        assert sh(container, "touch folder/file folder/new; id -un; sudo id -un") == "reader\nroot"
        assert "externally-managed-environment" in container.run(["pip", "install", "six"]).output


def test_another_python_takes_over_python_and_pip(context):
    with bench_for(context, python="3.13") as bench, bench.container() as container:
        assert sh(container, "python -V; python3 -V; pip -V").count("3.13") >= 3
        sh(container, "pip install six")
        assert "six" in [item.name for item in container.installed()]


def test_a_bad_version_or_a_missing_image_is_named(context):
    with pytest.raises(BadInput, match="Python version"), bench_for(context, python="3; true"):
        pass
    never = context.model_copy(update={"pull": "never"})
    with pytest.raises(NoVerdict, match="FIRSTRUN_PULL"), bench_for(never, image="localhost/absent:1"):
        pass


def test_image_build_names_the_image_that_runs_use(cli, context):
    built = cli("image", "build", "--with", "git", "--json").json
    with bench_for(context, image=built["image"]) as bench, bench.container([tools.for_command("git")]) as container:
        assert sh(container, "git --version").startswith("git version")
    assert cli("image", "build", "--with", "acme").exit == 2


def test_with_no_engine_the_answer_is_one_sentence(cli, tmp_path):
    answer = cli("image", "build", env={"PATH": str(tmp_path), "DOCKER_HOST": f"unix://{tmp_path}/none.sock"})
    assert answer.exit == 4
    assert answer.err.startswith("No container engine answers")
    assert answer.err.count("\n") == 1
