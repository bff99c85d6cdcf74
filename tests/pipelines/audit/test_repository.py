import pytest
from hypothesis import given
from hypothesis import strategies as st

from flows.audit import run_audit
from models.audit import AuditOptions
from models.errors import BadInput, OverLimit
from pipelines.audit import history
from pipelines.audit.mentions import mentions
from pipelines.audit.words import without_emails
from tests.histories import private, stale


@pytest.fixture
def drifted(acme):
    acme.drift(files={"logo.png": "image"})
    return acme


def test_a_url_costs_a_blobless_clone_and_one_batch_and_a_repeat_sees_new_commits(drifted, context, tmp_path):
    drifted.git("config", "uploadpack.allowFilter", "true")
    drifted.git("config", "uploadpack.allowAnySHA1InWant", "true")
    url = drifted.folder.as_uri()
    assert list(stale(run_audit(private(context), url, AuditOptions())[0])) == [("README.md", "A_ONE")]
    [clone] = [path for path in (tmp_path / "cache/clones").iterdir() if path.is_dir()]
    assert len(list(clone.glob("objects/pack/*.pack"))) == 2
    held = drifted.git("-C", str(clone), "cat-file", "--batch-all-objects", "--batch-check")
    assert drifted.git("rev-parse", "HEAD:logo.png") not in held
    drifted.commit("Drop two", {"acme/a.py": ""})
    assert len(stale(run_audit(private(context), url, AuditOptions())[0])) == 2


def test_a_local_repository_is_left_untouched_and_runs_nothing(drifted, context, tmp_path):
    drifted.commit("Attributes", {".gitattributes": "* diff=x filter=x"})
    for key in ("diff.x.textconv", "filter.x.smudge", "core.fsmonitor", "core.pager"):
        drifted.git("config", key, f"touch {tmp_path}/ran")
    before = {path: path.stat().st_mtime_ns for path in drifted.folder.rglob("*")}
    assert stale(drifted.audit(context))
    assert {path: path.stat().st_mtime_ns for path in drifted.folder.rglob("*")} == before
    assert not (tmp_path / "ran").exists()


def test_a_damaged_cache_or_a_rewritten_history_changes_no_result(drifted, context, tmp_path):
    pages = drifted.audit(context).pages
    [memo] = (tmp_path / "cache/audits").iterdir()
    memo.write_bytes(memo.read_bytes().replace(b"Drop one", b"Drop two"))
    assert drifted.audit(context).pages == pages
    drifted.git("reset", "-q", "--hard", "HEAD^")
    drifted.commit("Drop two", {"acme/a.py": "A_ONE = 1\n"})
    assert list(stale(drifted.audit(context))) == [("README.md", "A_TWO")]


def test_a_repeat_too_says_which_files_were_too_large_to_read(drifted, context):
    drifted.commit("Grow", {"acme/big.py": "x = 1\n" * 200_000, "docs/big.md": "word\n" * 250_000})
    for _ in range(2):
        assert drifted.audit(context).notes == ("Files over 1,000,000 bytes were not read: acme/big.py, docs/big.md.",)


def test_what_cannot_be_audited_is_refused_with_its_cause(drifted, context, tmp_path, monkeypatch):
    drifted.git("config", "uploadpack.allowFilter", "true")
    drifted.git("clone", "-q", "--depth=1", drifted.folder.as_uri(), str(tmp_path / "shallow"))
    drifted.git("clone", "-q", "--bare", "--filter=blob:none", drifted.folder.as_uri(), str(tmp_path / "partial"))
    drifted.git("init", "-q", str(tmp_path / "empty"))
    for repo, options, cause in [
        (tmp_path / "shallow", {}, "shallow clone"),
        (tmp_path / "partial", {}, "partial clone"),
        (tmp_path / "empty", {}, "no commits"),
        (tmp_path / "user", {}, "git repository"),
        (tmp_path / "absent", {}, "not a folder"),
        ((tmp_path / "absent").as_uri(), {}, "does not exist"),
        ("--upload-pack=x", {}, "not a repository"),
        (f"file://me:secret@{drifted.folder}", {}, "credential"),
        (drifted.folder, {"at": "--all"}, "not a revision"),
        (drifted.folder, {"since": "v9"}, "no commit named"),
    ]:
        with pytest.raises(BadInput, match=cause):
            run_audit(private(context), str(repo), AuditOptions(**options))
    monkeypatch.setattr(history, "MAX_COMMITS", 1)
    with pytest.raises(OverLimit):
        drifted.audit(context)
    assert not (context.home / "audits").exists()


PIECES = [
    "\n",
    "\r\n",
    "    ",
    "```",
    "`",
    "``",
    "# ",
    "::",
    ".. code::",
    "===",
    "--a-b",
    "a_b",
    "(",
    ")",
    "=",
    ".",
    "$ ",
    "\\",
]


@given(
    st.lists(st.sampled_from([*PIECES, "acme x", "from a import ", "<!--", "-->", "sudo ", "| ", "é"])),
    st.sampled_from(["a.md", "a.rst"]),
)
def test_a_mention_is_on_the_line_that_it_cites(pieces, path):
    text = "".join(pieces)
    for mention in mentions(text, path):
        if mention.name in ("--a-b", "a_b") and mention.form != "gone" and "<!--" not in text:
            assert all(mention.name in text.split("\n")[line - 1].replace("\\_", "_") for line in mention.lines)


def test_a_version_after_an_at_sign_is_no_address():
    assert without_emails("bump vite@5.1.2 for me@163.com") == "bump vite@5.1.2 for (address removed)"
