import gzip

import pytest

from flows import agents, work
from models.errors import BadInput, OverLimit
from pipelines.agents import lines, reading
from tests.histories import History
from tests.records import rows
from tests.transcripts import Claude, Codex

TOKEN = "ghp_" + "a1B2" * 9


def test_both_vendors_load_once_grow_and_outlive_their_files(context, tmp_path, cli):
    folder = tmp_path / "logs"
    one, other = Claude().edit("a.py").run(f"TOKEN={TOKEN} pytest", "", 1).say("Tests pass."), Codex().say("Hello.")
    one.records.append({"type": "a-new-kind"})
    file = one.save(folder / "one.jsonl")
    other.save(folder / "deep" / "rollout.jsonl")
    (folder / "data.jsonl").write_text('{"x": 1}\n')
    (folder / "link.jsonl").symlink_to(Claude("outside").save(tmp_path / "outside.jsonl"))
    file.write_bytes(file.read_bytes() + b'{"type": "user", "mess')

    done = agents.ingest(context, folder)
    assert ({one.id: one.new_lines for one in done.sessions}, len(done.skipped)) == (
        {"claude-one": 7, "codex-one": 7},
        1,
    )
    assert rows(context, "SELECT command, exit_code FROM agent_commands") == [("TOKEN=*** pytest", 1)]
    assert rows(context, "SELECT path, step FROM agent_edits") == [("/repo/a.py", 1)]
    assert rows(context, "SELECT not_proven, usd > 0 FROM agent_totals ORDER BY id") == [(1, True), (0, True)]
    assert [item.title for item in work.current(context).open] == ["Settle the claim: Tests pass."]
    assert not any(one.new_lines for one in agents.ingest(context, folder).sessions)

    theirs = (context.home / "transcripts/codex-one/seal.json").stat().st_mtime_ns
    one.ask("Show it.").run("pytest", "3 passed in 1s").say("Tests pass.").save(file)
    assert agents.ingest(context, file).sessions[0].new_lines == 4
    assert rows(context, "SELECT verdict FROM agent_claims ORDER BY position") == [("not_proven",), ("proven",)]
    assert rows(context, "SELECT count(*) FROM agent_events") == [(18,)]
    assert not work.current(context).open
    assert (context.home / "transcripts/codex-one/seal.json").stat().st_mtime_ns == theirs

    file.unlink()
    assert cli("agents", "claims", "claude-one", "--json").json["claims"][0]["verdict"] == "proven"
    assert not any(TOKEN.encode() in gzip.decompress(path.read_bytes()) for path in context.home.rglob("*.gz"))


def test_a_rewritten_transcript_loses_nothing_and_a_changed_copy_is_found(context, tmp_path):
    file = Claude().say("First.").say("Second.").save(tmp_path / "one.jsonl")
    agents.ingest(context, file)
    assert agents.ingest(context, Claude().say("First.").save(file)).sessions[0].new_lines == 0
    assert agents.ingest(context, Claude().say("Other.").save(file)).sessions[0].id == "claude-one.2"
    assert agents.verify(context) == {"claude-one": None, "claude-one.2": None}
    segment = context.home / "transcripts/claude-one/000001.jsonl.gz"
    segment.write_bytes(gzip.compress(gzip.decompress(segment.read_bytes()).replace(b"First", b"Third")))
    assert "does not match its seal" in agents.verify(context)["claude-one"]


def test_a_folder_with_no_transcript_is_refused(context, tmp_path):
    with pytest.raises(BadInput, match="holds no Claude Code or Codex"):
        agents.ingest(context, tmp_path)


def test_commits_are_linked_to_their_transcripts(context, tmp_path):
    repo = History(tmp_path / "repo")
    stored = {"ab/0123456789/0/full.jsonl": b"\n".join(Claude("s1").say("Hi.").lines)}
    repo.commit("Checkpoint", stored | {"ab/0123456789/0/metadata.json": '{"session_id": "s1"}'})
    repo.git("branch", "-m", "entire/checkpoints/v1")
    repo.git("switch", "-q", "--orphan", "main")
    linked = repo.commit("One\n\nEntire-Checkpoint: ab0123456789", {})
    repo.commit("Two\n\nCo-Authored-By: Claude <noreply@anthropic.com>", {})
    repo.commit("Three\n\nCo-authored-by: Claude B <b@example.com>", {})
    repo.commit("Four", {})
    found, _ = agents.link_commits(context, str(repo.folder), True, print)
    assert found.tally() == {"with_checkpoint": 1, "with_transcript": 1, "with_ai_coauthor": 1, "with_either": 2}
    joined = "SELECT commit_hash, id FROM agent_commits JOIN agent_sessions ON session IN sessions"
    assert rows(context, joined) == [(linked, "claude-s1")]
    assert rows(context, "SELECT with_either FROM agent_commit_shares") == [(0.5,)]


@pytest.mark.parametrize(
    ("end", "copies", "limit"),
    [(b"\n", lines.MAX_LINES, "5,000,000 lines"), (b"x", 64 * lines.MB + 1, "Line 3 .* 64 MB"), (b"", 0, "2,048 MB")],
)
def test_a_transcript_past_a_limit_is_refused_before_it_is_parsed_or_stored(
    context, tmp_path, monkeypatch, end, copies, limit
):
    file = Claude().say("Hello.").save(tmp_path / "big.jsonl")
    with file.open("ab") as grown:
        grown.write(end * copies)
        if not copies:
            grown.truncate(2049 * lines.MB)
    with pytest.raises(OverLimit, match=limit):
        agents.ingest(context, file)
    assert not (context.home / "transcripts").exists()
    monkeypatch.delattr(reading, "read")
    with pytest.raises(OverLimit, match=limit):
        reading.read_file(file)
    file.unlink()


def test_a_line_as_long_as_a_pasted_image_is_read(tmp_path):
    file = Claude().run("base64 big.png", "x" * 20 * lines.MB).say("Done.").save(tmp_path / "big.jsonl")
    assert [reply.text for reply in reading.read_file(file).replies] == ["Done."]
