import pytest

from models.errors import BadInput, NotFound, OverLimit
from pipelines.pages import limits
from pipelines.pages.load import load_route
from pipelines.quickstart.planning.plan import plan

PAGE = "# Café\n\n```sh\nmkdir café\ncd café\n```\n"


@pytest.fixture
def repository(tmp_path):
    (tmp_path / "repo/.git").mkdir(parents=True)
    (tmp_path / "repo/docs").mkdir()
    return tmp_path / "repo"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "windows-1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_a_page_reads_alike_however_it_was_saved(context, tmp_path, encoding, ending):
    data = PAGE.replace("\n", ending).encode(encoding)
    (tmp_path / "page.md").write_bytes(data)
    route = load_route(context, [str(tmp_path / "page.md")])
    assert [(step.text, step.line) for step in plan(route).steps] == [("mkdir café", 4), ("cd café", 5)]
    assert route.sources[0].text.encode(route.sources[0].encoding) == data


def test_a_route_has_paths_from_its_repository_and_knows_its_package(context, repository):
    (repository / "pyproject.toml").write_text('[project]\nname = "acme"')
    for name in ("README.md", "docs/c#.md"):
        (repository / name).write_text(PAGE)
    route = load_route(context, [str(repository), f"{repository}/docs/c#.md#caf%C3%A9"])
    assert [(page.path, page.section) for page in route.pages] == [("README.md", None), ("docs/c#.md", "café")]
    assert (route.root, route.package, len(plan(route).steps)) == (repository, "pypi:acme", 4)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", '```sh\n--8<-- "run.sh"\n```'),
        ("a.md", "```{literalinclude} ../run.sh\n:language: sh\n```"),
        ("a.mdx", "```sh file=../run.sh\n```"),
        ("a.rst", ".. literalinclude:: ../run.sh\n   :language: sh\n"),
    ],
)
def test_an_include_is_read_from_the_repository(context, repository, name, text):
    (repository / "run.sh").write_text("\nls\n")
    (repository / "docs" / name).write_text(text)
    (step,) = plan(load_route(context, [str(repository / "docs" / name)])).steps
    assert (step.text, step.file, step.line) == ("ls", "run.sh", 2)


@pytest.mark.parametrize("name", ["../../outside.sh", "link.sh", "../.env", "env-link.sh", "a.md"])
def test_an_include_cannot_leave_the_repository_or_read_its_keys(context, repository, name):
    for file in (repository.parent / "outside.sh", repository / ".env"):
        file.write_text("echo private")
    (repository / "docs/link.sh").symlink_to(repository.parent / "outside.sh")
    (repository / "docs/env-link.sh").symlink_to(repository / ".env")
    (repository / "docs/a.md").write_text(f'--8<-- "{name}"')
    route = load_route(context, [str(repository / "docs/a.md")])
    assert "private" not in route.model_dump_json()
    assert plan(route).skipped[0].relied_on


@pytest.mark.parametrize(
    ("name", "is_read"), [(".env.production", False), (".ssh/id_rsa", False), (".aws/a", False), (".env.example", True)]
)
def test_an_include_reads_no_credentials(context, repository, name, is_read):
    (repository / name).parent.mkdir(exist_ok=True)
    (repository / name).write_text("A=private")
    (repository / "a.md").write_text(f'--8<-- "{name}"')
    assert ("private" in load_route(context, [str(repository / "a.md")]).model_dump_json()) == is_read


def test_a_route_through_two_folders_opens_nothing_between_them(context, repository, tmp_path):
    (tmp_path / "outside.sh").write_text("echo private")
    (tmp_path / "other").mkdir()
    (tmp_path / "other/a.md").write_text('--8<-- "outside.sh"')
    (repository / "run.sh").write_text("ls")
    (repository / "docs/b.md").write_text('--8<-- "../../outside.sh"\n\n--8<-- "run.sh"')
    route = load_route(context, [str(tmp_path / "other/a.md"), str(repository / "docs/b.md")])
    assert [source.path for source in route.sources] == ["other/a.md", "repo/docs/b.md", "repo/run.sh"]


@pytest.mark.parametrize("named", ["", "README.md"])
def test_a_readme_may_link_only_into_its_repository(context, repository, named):
    for target in (repository.parent / "outside.md", repository / ".env", repository / "docs/index.md"):
        target.write_text(PAGE)
        (repository / "README.md").unlink(missing_ok=True)
        (repository / "README.md").symlink_to(target)
        if target.name != "index.md":
            with pytest.raises(BadInput, match="links to a file"):
                load_route(context, [str(repository / named)])
    assert load_route(context, [str(repository / named)]).pages[0].path == "docs/index.md"


def test_an_include_has_the_limits_of_a_page(context, repository):
    (repository / "long.md").write_text("\n" * (limits.PAGE_LINES + 1))
    (repository / "a.md").write_text('--8<-- "long.md"')
    with pytest.raises(OverLimit, match=r"long\.md is over the limit of 100,000 lines"):
        load_route(context, [str(repository / "a.md")])


def test_what_is_no_page_is_refused(context, tmp_path):
    (tmp_path / "image.md").write_bytes(b"\x89PNG\0\0\1\2\3")
    (tmp_path / "huge.md").write_bytes(b"a" * (limits.PAGE_BYTES + 1))
    for name, error in [("absent.md", NotFound), ("", NotFound), ("image.md", BadInput), ("huge.md", OverLimit)]:
        with pytest.raises(error):
            load_route(context, [str(tmp_path / name)])
