import hashlib

import pytest

A, B = "Author A <a@example.com>", "Author B <7+bee@users.noreply.github.com>"


def sha(text):
    return "sha256:" + hashlib.sha256(text.encode()).hexdigest()


@pytest.fixture
def worked(acme):
    start = {"core/a.py": "OLD_NAME = 1", "docs/use.md": "`acme.OLD_NAME`", ".mailmap": f"{A} <old@example.com>"}
    acme.commit("Start", start, 500, "Author C <c@example.com>")
    acme.commit("Thanks to <c@example.com>", {"core/a.py": "", "core/b.py": "x = 1"}, 90, "aaa <old@example.com>")
    acme.commit("Write", {"core/c.py": "x = 1", "web/a.js": "x"}, 0, B)
    acme.commit("Bump", {"core/d.py": "x = 1"}, 0, "dependabot[bot] <bot@example.com>")
    return acme


def areas(audit):
    return {area.path: ({one.name: one.weight for one in area.people}, area.rests_on_one) for area in audit.team.areas}


def test_the_map_halves_old_work_follows_the_mailmap_and_leaves_bots_out(worked, context):
    audit = worked.audit(context)
    assert areas(audit) == {"core": ({"Author A": 1, "Author B": 1}, False), "web": ({"Author B": 1}, True)}
    assert (audit.tasks[0].owner, audit.tasks[0].owner_reason[:9]) == ("Author A", "made 100%")


def test_codeowners_comes_first_and_no_address_is_stored(worked, context, tmp_path):
    worked.commit(
        "Own",
        {".github/CODEOWNERS": "* @all\n/docs/ c@example.com @acme/writers\n"},
        0,
        "d@example.com <d@example.com>",
    )
    task = worked.audit(context).tasks[0]
    assert (task.owner, task.owner_reason) == ("acme/writers", "CODEOWNERS lists them for docs/use.md")
    stored = b"".join(
        file.read_bytes() for top in ("home", "cache") for file in (tmp_path / top).rglob("*") if file.is_file()
    )
    assert b"Thanks to" in stored
    assert b"@example.com" not in stored
    assert b"noreply" not in stored


@pytest.mark.parametrize("entry", [sha("bee"), sha("author b").upper().replace(":", ": ", 1).replace("SHA", "sha")])
def test_a_hidden_person_joins_everyone_else(worked, context, entry):
    worked.commit(
        "Hide", {".github/firstrun.yml": f"hidden:\r\n  - {entry}\r\n".encode("utf-8-sig"), "CODEOWNERS": "* @bee"}
    )
    audit = worked.audit(context)
    assert areas(audit)["web"] == ({"Everyone else": 1}, False)
    assert "Author B" not in audit.model_dump_json()
    assert audit.tasks[0].owner == "Author A"


@pytest.mark.parametrize(
    "text", ["team: false", "Team: No", "team:\N{NO-BREAK SPACE}false", "team: [", "hidden: [bee]"]
)
def test_a_repository_can_opt_out_and_an_unreadable_wish_counts_as_that(worked, context, text):
    worked.commit("Opt out", {".firstrun.yml": text})
    audit = worked.audit(context)
    assert (audit.team, audit.tasks[0].owner) == (None, None)
    assert bool(audit.notes) == ("[" in text)


def test_the_flag_and_the_setting_each_leave_the_team_out(worked, context):
    for audit in (worked.audit(context, team=False), worked.audit(context.model_copy(update={"team": False}))):
        assert "Author" not in audit.model_dump_json()
