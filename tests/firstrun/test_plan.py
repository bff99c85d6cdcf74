PAGE = "# Start\n\n```console\n$ echo \x1bhi\nhi\n```\n\n```sh\nbrew install acme\n```\n"


def test_plan_shows_each_step_and_each_skipped_block_with_its_line(cli, tmp_path):
    (tmp_path / "page.md").write_text(PAGE)
    answer = cli("plan", "page.md", "--json").json
    assert [(step["line"], step["kind"], step["expect"]) for step in answer["steps"]] == [(4, "shell", "hi")]
    assert [(each["line"], each["reason"]) for each in answer["skipped"]] == [(9, "for another system")]
    shown = cli("plan", "page.md").out
    assert "page.md:4" in shown
    assert "for another system" in shown
    assert "\x1b" not in shown


def test_a_missing_page_is_bad_usage(cli):
    answer = cli("plan", "absent.md", "--json")
    assert (answer.exit, answer.json["error"]["code"]) == (2, "not_found")
