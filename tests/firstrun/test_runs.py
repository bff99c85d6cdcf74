from tests.records import save_run


def test_runs_are_listed_and_shown_beside_a_damaged_one(cli, context):
    for name in ("a1", "b1", "b2"):
        save_run(context, name, "verified")
    (context.home / "runs/b2/state.json").write_text("{")
    assert [(run["id"], run["status"]) for run in cli("runs", "--json").json["runs"]] == [
        ("b2", "damaged"),
        ("b1", "verified"),
        ("a1", "verified"),
    ]
    assert cli("show", "a", "--json").json["id"] == "a1"
    assert cli("show", "b", "--json").json["error"]["code"] == "bad_input"
    assert cli("show", "b2", "--json").json["error"]["code"] == "damaged_record"
