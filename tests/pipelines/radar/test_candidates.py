from urllib.parse import urlsplit

import pypi_simple
import pytest
from hypothesis import given
from hypothesis import strategies as st

from models.errors import BadInput
from pipelines import sheets, sites
from pipelines.radar import canonical, find, packages

INDEX = urlsplit(pypi_simple.PYPI_SIMPLE_ENDPOINT).netloc


def named(folder, name, text, encoding="utf-8"):
    (folder / name).write_bytes(text.encode(encoding))
    return packages.in_file(folder / name, sheets.read_text(folder / name))


def test_each_page_has_one_canonical_address():
    pages = [
        [
            "https://a.test/start",
            "HTTP://www.A.test:80/en/latest/start/index.html?utm_source=x#a",
            "https://a.test/start.md",
        ],
        ["https://a.test/start?lang=go"],
        ["https://a.test/v2/start"],
        ["https://github.com/O/r", "https://github.com/o/r/blob/main/README.md", "https://github.com/o/r?tab=readme"],
        ["pypi:My_Lib", f"https://{INDEX}/project/my.lib/1.0/"],
    ]
    keys = [{canonical.key(address) for address in page} for page in pages]
    assert [len(page) for page in keys] == [1] * 5 and len(set().union(*keys)) == 5


@given(st.sampled_from(["", "https://", "pypi:", "https://github.com/"]), st.text("ab.:/@[]#?% é", max_size=20))
def test_any_address_has_a_key_that_cleaning_keeps(start, rest):
    site = sites.of(start + rest)
    assert site is None or site.key
    assert canonical.key(canonical.target(start + rest)) == canonical.key(start + rest)


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        ("list.txt", "# mine\n- httpx\n- rich\n", "utf-8"),
        ("list.csv", "Our stack\r\n\r\nOwner;Package\r\nweb;httpx\r\n;\r\ncli;rich\r\n", "utf-8-sig"),
        (
            "frozen.txt",
            "httpx==0.28 \\\r\n  --hash=sha256:ab\r\n-e .\r\nrich[a]>=1,<9 ; os_name=='nt'  # ui\r\n",
            "utf-16",
        ),
        ("pyproject.toml", '[project]\ndependencies = ["httpx>=1", "rich"]\n', "utf-8"),
    ],
)
def test_packages_are_read_however_they_are_saved(tmp_path, name, text, encoding):
    assert named(tmp_path, name, text, encoding) == ["pypi:httpx", "pypi:rich"]


def test_a_package_json_gives_what_comes_from_the_registry(tmp_path):
    text = (
        '{"dependencies": {"@a/b": "^1", "own": "workspace:*", "old": "npm:zod@3"}, "devDependencies": {"vite": "5"}}'
    )
    assert named(tmp_path, "package.json", text) == ["npm:@a/b", "npm:zod", "npm:vite"]


def test_requirements_include_their_neighbours_and_nothing_outside(tmp_path):
    (tmp_path / "base.txt").write_text("rich\n-r requirements.txt\n")
    assert named(tmp_path, "requirements.txt", "-r base.txt\nhttpx\n") == ["pypi:rich", "pypi:httpx"]
    with pytest.raises(BadInput, match=r"line 1: .* outside its folder"):
        named(tmp_path, "requirements.txt", "-r ../other.txt\n")


def test_a_table_with_no_column_of_packages_is_refused(tmp_path):
    with pytest.raises(BadInput, match="none headed package"):
        named(tmp_path, "list.csv", "tool,owner\nhttpx,web\n")


def test_words_without_quotes_are_one_topic(tmp_path):
    assert find.typed(["next.js", "auth"], tmp_path) == ["next.js auth"]
    assert find.typed(["auth", "package.json"], tmp_path) == ["auth", "package.json"]


def test_the_fence_and_the_rule_of_a_pasted_list_are_no_topics(tmp_path):
    (tmp_path / "radar.txt").write_text("```text\n- queues, in Python\n\n---\npypi:acme\n```\n")
    assert find.listed(tmp_path / "radar.txt") == ["queues, in Python", "pypi:acme"]
