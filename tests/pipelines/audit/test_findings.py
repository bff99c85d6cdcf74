from decimal import Decimal

from tests.fakes.jev import choice, error, jev, noul

FLAGS = 'p.add_argument("--known")\n'


def test_new_names_for_users_that_no_live_page_mentions_are_undocumented(acme, context):
    exported = '__all__ = ["One", "Two", "Three"{}]\n'
    start = {
        "acme/cli.py": FLAGS + 'p.add_argument("--ancient")\np.add_argument("--moved")\n',
        "acme/__init__.py": exported.format(""),
    }
    acme.commit("Start", start | {"docs/cli.md": "`--known`, `--told`", "README.md": "One, Two and Three"}, 200)
    more = """
        p.add_argument("--ancient")
        p.add_argument("--told")
        p.add_argument("--fresh")
        p.add_argument("--secret", help=SUPPRESS)
        home, token = os.getenv("ACME_CACHE_DIR"), os.getenv("GITHUB_TOKEN")
        os.environ["ACME_PARENT_ID"] = os.getenv("ACME_PARENT_ID")
        class NewThing: ...
        class InnerHelper: ...
    """.replace("        ", "")
    files = {"acme/cli.py": FLAGS + more, "acme/more.py": 'p.add_argument("--moved")', "CHANGELOG.md": "`--fresh`"}
    added = acme.commit(
        "Add",
        files | {"acme/__init__.py": exported.format(', "NewThing"'), "tests/a.py": 'p.add_argument("--slow")'},
        100,
    )
    found = {one.name: (one.kind, one.commit, one.page) for one in acme.audit(context).undocumented}
    assert found == {
        "--fresh": ("flag", added, "docs/cli.md"),
        "ACME_CACHE_DIR": ("env", added, None),
        "NewThing": ("class", added, None),
    }


def test_a_flag_is_covered_by_its_own_opposite_and_by_a_setting_only_where_that_is_the_habit(acme, context):
    def command(name, *flags):
        return f'c = sub.add_parser("{name}")\n' + "".join(f'c.add_argument("{flag}")\n' for flag in flags)

    old = {"acme/a.py": command("install", "--no-dev", "--color"), "acme/b.py": command("add", "--one", "--two")}
    page = "install, add, `--no-dev`, `--color`, `--one`, `--two`, `log_file`, `max_age`"
    acme.commit("Start", old | {"README.md": page}, 200)
    new = {
        "acme/a.py": command("install", "--no-dev", "--color", "--no-color"),
        "acme/b.py": command("add", "--one", "--two", "--dev", "--log-file"),
        "acme/c.py": 'p.add_argument("--max-age")',
    }
    acme.commit("Add", new)
    assert [one.name for one in acme.audit(context).undocumented] == ["--dev", "--log-file"]


def test_a_class_or_method_that_is_not_exported_needs_documented_kin_and_a_commit_that_names_it(acme, context):
    def module(count):
        methods = "".join(f"  def read_{n}(self): ...\n" for n in range(count))
        stores = "".join(f"class {name}Store(BaseStore): ...\n" for name in ("File", "Sql", "Redis", "Toy")[:count])
        return f"class BaseStore: ...\n{stores}class Reply:\n{methods}"

    acme.commit("Start", {"acme/a.py": module(2), "README.md": "Reply read_0 read_1 FileStore SqlStore"}, 200)
    acme.commit("Add read_2 and a Redis store", {"acme/a.py": module(3)}, 9)
    assert [one.name for one in acme.audit(context).undocumented] == ["RedisStore", "read_2"]
    acme.commit(
        "Tidy", {"acme/a.py": module(4), "README.md": "Reply read_0 read_1 read_2 FileStore SqlStore RedisStore"}
    )
    assert not acme.audit(context).undocumented


def test_a_flag_needs_docs_only_in_a_shipped_program_that_the_docs_cover(acme, context):
    acme.commit("Start", {"acme/__init__.py": "", "README.md": "`--known` and `acme new`"}, 200)
    files = {
        "acme/new.py": 'p.add_argument("--src")',
        "acme/monitor.py": 'p.add_argument("--port")\nos.getenv("ACMES_PANE")',
        "pre_push.py": FLAGS + 'p.add_argument("--unit")',
    }
    acme.commit("Add", files)
    assert [one.name for one in acme.audit(context).undocumented] == ["--src"]


def test_a_flag_that_another_program_shares_does_not_make_a_program_a_documented_one(acme, context):
    acme.commit("Start", {"acme/cli.py": FLAGS, "README.md": "`--known` and `--told`"}, 200)
    many = "".join(f'p.add_argument("--option{n}")\n' for n in range(6))
    acme.commit("Add", {"acme/relay.py": FLAGS + many, "atest/a.py": 'os.getenv("ACME_TRACKER_FILE")'}, 9)
    assert not acme.audit(context).undocumented
    acme.commit("Tell", {"acme/relay.py": FLAGS + many + 'p.add_argument("--told")'})
    assert len(acme.audit(context).undocumented) == 6


def test_a_flag_that_html_documents_or_that_only_changed_its_style_needs_no_docs(acme, context):
    def derived(*names):
        return "struct A {" + "".join(f"\n #[arg(long)]\n {name}: bool," for name in names) + "\n}"

    pages = {"README.md": "`--known`", "docs/flags.html": "<code>--told</code>", "docs/news.html": "--fresh"}
    acme.commit("Start", pages | {"src/a.rs": derived("known") + 'const DRY: &str = "dry-run";'}, 200)
    acme.commit("Derive", {"src/a.rs": derived("known", "dry_run", "told", "fresh")})
    assert [one.name for one in acme.audit(context).undocumented] == ["--fresh"]


def test_an_alias_a_spelled_out_export_a_drawn_flag_and_a_parsers_error_need_no_docs(acme, context):
    start = {"acme/__init__.py": "from .a import *", "acme/a.py": FLAGS, "README.md": "`acme go --known` One Two Three"}
    acme.commit("Start", start | {"acme/b.py": "class Four: ..."}, 200)
    new = {
        "acme/__init__.py": "from .a import One, Two, Three, Four",
        "acme/a.py": 'p.add_argument("--known", "--alias")\np.add_argument("--fresh")',
        "acme/c.py": '"""\n.. click:: acme.c:cli\n"""\n' + FLAGS + 'p.add_argument("--drawn")',
        "src/a.rs": "/// Parser error.\n#[derive(Debug)]\npub enum Error { NoRoot }",
    }
    acme.commit("Add", new)
    assert [one.name for one in acme.audit(context).undocumented] == ["--fresh"]


def test_a_drawn_export_a_built_in_flag_and_a_flags_template_need_no_docs(acme, context):
    exported = '__all__ = ["One", "Two", "Three"{}]\n'
    pages = {"docs/a.rst": "One, Two, Three\n\n.. automodule:: acme.errors\n"}
    acme.commit("Start", pages | {"acme/__init__.py": exported.format("")}, 200)
    flags = 'p.add_argument("--help")\np.add_argument("--no-%s" % name)\n'
    new = {"acme/errors.py": "class BadThing: ...", "acme/cli.py": flags, "acme/a.py": "class Four: ..."}
    acme.commit("Add", new | {"acme/__init__.py": exported.format(', "BadThing", "Four", "FiveMixin"')})
    assert [one.name for one in acme.audit(context).undocumented] == ["Four"]


def test_pages_are_listed_oldest_first_through_renames_and_reformatting(acme, context):
    text = " ".join(f"word{n}" for n in range(40))
    many = [f"docs/p{n}.md" for n in range(10)]
    acme.commit("Start", {"old.md": f"* first {text[:99]}"} | {path: f"{path} {text}" for path in many}, 400)
    acme.commit("Write", {"docs/new.md": "New."}, 300)
    acme.commit("Move", {"old.md": None, "docs/a-moved.rst": f"- first\n{text[:99]}\n"}, 200)
    acme.commit("Add front matter", {path: f"layout: page\n{path} {text}" for path in many}, 100)
    acme.commit("Mend", {many[0]: f"layout: page\n{many[0]} {text} more"}, 50)
    ages = [(page.path, page.age_days) for page in acme.audit(context).pages]
    assert ages == [("docs/a-moved.rst", 400), *((path, 400) for path in many[1:]), ("docs/new.md", 300), (many[0], 50)]


def topical(acme):
    pages = {"docs/proxies.md": "Text.", "docs/caching.md": "Text.", "docs/use.md": "`acme.OLD_NAME`"}
    acme.commit("Start", pages | {"acme/a.py": "OLD_NAME = 1"}, 900)
    acme.commit("chore: drop it", {"acme/a.py": "x = 0"}, 800)
    acme.git("tag", "v1.9.0")
    feature = acme.commit("feat(proxies): speak SOCKS (#12)", {"acme/a.py": "x = 1"}, 3)
    acme.commit("Caching across processes", {"acme/caching.py": "x = 2"}, 2)
    acme.commit("fix: no crash on empty input (#13)", {"acme/a.py": "x = 3"}, 2)
    acme.commit("test(caching): cover more", {"acme/a.py": "x = 4"}, 1)
    acme.git("tag", "v1.10.0")
    acme.commit("feat: unreleased", {})
    acme.git("tag", "v2.0.0-rc1")
    return feature


def test_review_names_its_commits_ranks_below_stale_and_fails_no_check(acme, context):
    feature = topical(acme)
    audit = acme.audit(context)
    assert {page.path: page.state for page in audit.pages} == {
        "docs/proxies.md": "review",
        "docs/caching.md": "quiet",
        "docs/use.md": "stale",
    }
    assert [one.commit for page in audit.pages if page.state == "review" for one in page.evidence] == [feature]
    assert audit.new_findings() == ["stale docs/use.md OLD_NAME"]
    assert audit.tasks[0].kind == "stale"
    assert {card.kind for card in audit.cards} == {"refresh", "feature", "automate"}
    for task in audit.tasks:
        assert abs(task.score - sum(audit.weights[name] * value for name, value in task.factors)) <= 0.5
        assert task.commits[0][:7] in task.why


def test_notes_that_a_tool_in_the_manifest_drafts_need_no_automating(acme, context):
    topical(acme)
    acme.commit("chore: draft notes", {"pyproject.toml": "[tool.towncrier]"})
    assert {card.kind for card in acme.audit(context).cards} == {"refresh", "feature"}


def test_release_notes_are_for_the_newest_stable_tag(acme, context):
    topical(acme)
    release = acme.audit(context).release
    assert (release.tag, release.previous) == ("v1.10.0", "v1.9.0")
    assert [(note.kind, note.text, note.pull_request) for note in release.notes] == [
        ("feature", "speak SOCKS", 12),
        ("fix", "no crash on empty input", 13),
        ("other", "Caching across processes", None),
    ]
    assert release.highlights == release.notes[:1]


def test_a_task_keeps_its_id_and_only_thirty_are_listed(acme, context):
    acme.commit("Start", {"acme/a.py": "x = 0"} | {f"docs/topic{n}.md": f"Page {n}." for n in range(32)}, 9)
    acme.commit(f"feat({' '.join(f'topic{n}' for n in range(22))}): more", {"acme/a.py": "x = 1"}, 8)
    first = acme.audit(context)
    acme.commit(f"feat({' '.join(f'topic{n}' for n in range(10, 32))}): more", {"acme/a.py": "x = 2"}, 7)
    second = acme.audit(context)
    assert (len(first.tasks), len(second.tasks), len(second.unlisted)) == (22, 30, 2)
    assert {task.id for task in first.tasks} < {task.id for task in second.tasks} | set(second.unlisted)


def judged(request):
    asked = request.json["questions"]
    return {key: choice("feature") if asked[key]["type"] == "choice" else noul(0.9) for key in asked}


def test_jev_sorts_unprefixed_commits_once_and_through_the_meter(acme, context):
    topical(acme)
    with jev(judged) as service:
        paying = service.into(context)
        assert "Jev was not asked" in acme.audit(paying, cap_usd=Decimal(0)).notes[0]
        audit, again = acme.audit(paying), acme.audit(paying)
    assert next(page.state for page in audit.pages if page.path == "docs/caching.md") == "review"
    assert [cost.purpose for cost in audit.costs] == ["commit_kind", "task_check"]
    assert list(service.requests[0].json["state"].values()) == ["Caching across processes"]
    assert {task.factors.judge for task in audit.tasks} == {0.9}
    assert (again.costs, again.tasks) == ((), audit.tasks)


def test_a_failing_jev_leaves_the_findings_standing(acme, context):
    topical(acme)
    with jev(error(401)) as service:
        audit = acme.audit(service.into(context))
    assert audit.new_findings() == ["stale docs/use.md OLD_NAME"]
    assert "Jev was not asked" in audit.notes[0]
