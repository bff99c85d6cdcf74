import pytest

from models.runbook import Step
from pipelines.quickstart.reader.judging import judge
from pipelines.quickstart.reader.waiting import Seen
from pipelines.sandbox.shell.terminal import Ending

FRAMES = 'Traceback (most recent call last):\n  File "a.py", line 1, in <module>\n'
NO_FILE = "Error: [Errno 2] No such file or directory: '{}'"
REMARKED = {"kind": "code", "text": "f(0)  # raises ValueError\nf(1)"}
NODE = "TypeError: x is not a function\n    at main (/work/a.js:1:7)\n"


@pytest.mark.parametrize(
    ("earlier", "fields", "output", "status", "fault"),
    [
        ("traceback.print_exc()", {}, f"{FRAMES}FileNotFoundError: in.json", 0, "traceback"),
        ("except KeyError: print_exc()", {}, f"{FRAMES}KeyError: 'a'", 0, None),
        ("main().catch(console.error)", {}, NODE, 0, "traceback"),
        ("throw new TypeError('x'); catch", {}, NODE, 0, None),
        ("", {"expect": f"{FRAMES}StopIteration", "fails": True}, f"{FRAMES}TypeError: no", 1, "exit"),
        ("", {"expect": f"{FRAMES}StopIteration", "fails": True}, f"{FRAMES}StopIteration", 1, None),
        ("", {"expect": "a.py:1:10: E401 multiple imports"}, "a.py:1:10: E401 multiple imports", 1, None),
        ("", {"expect": "ok"}, "ok", 1, "exit"),
        ("", {}, "Error: invalid API key", 0, "exit"),
        ("", {}, "go.sh: line 1: jq: command not found\ndone", 0, "exit"),
        ("", {"text": 'echo "Build finished"', "expect": "Build complete"}, "Build finished", 0, None),
        ("greet() { :; }", {"text": "greet Grace", "expect": "Hi Ada"}, "Hi Grace", 0, "output"),
        ("", {"text": "python a.py"}, NO_FILE.format("data/sales.csv"), 0, "exit"),
        ("", {"text": "python a.py"}, NO_FILE.format("missing.txt"), 0, None),
        ("", {"text": "python a.py"}, NO_FILE.format("ffmpeg"), 0, None),
        ("", {"text": "python a.py"}, NO_FILE.format("a.ini") + "\nUsing the defaults", 0, None),
        ("", {"text": "python a.py", "hedged": True}, NO_FILE.format("a.csv"), 0, None),
        ("", {"text": "cat a.log"}, NO_FILE.format("a.csv"), 0, None),
        ("", {"text": "./b.sh"}, "cp: cannot stat 'src/a': No such file or directory\nBuilt", 0, "exit"),
        ("", {"text": "./b.sh"}, "rm: cannot remove 'old': No such file or directory\nBuilt", 0, None),
        ("", {"text": "python a.py"}, "a.py:6: RuntimeWarning: coroutine 'main' was never awaited", 0, "exit"),
        ("def test_add(self):", {}, "Ran 0 tests in 0.000s\n\nOK", 0, "exit"),
        ("acme new", {}, "Ran 0 tests in 0.000s\n\nOK", 0, None),
        ("print('Buy milk', 'Walk')", {"text": "python a.py", "expect": "1. Buy milk\n2. Walk"}, "", 0, "output"),
        ("write('Buy milk', 'Walk')", {"text": "python a.py", "expect": "1. Buy milk\n2. Walk"}, "", 0, None),
        ("", {"text": "curl localhost:80 -d a"}, "<title>415 Unsupported Media Type</title>", 0, "request"),
        ("", {"text": "curl localhost:80/healthz"}, "Not Found", 0, "request"),
        ("", {"text": "curl localhost:80/codes"}, "OK\nNot Found", 0, None),
        ("", {"kind": "code", "echo": True, "text": "os.getenv('USER')", "expect": "'ada'"}, "'root'", 0, None),
        ("", {"kind": "code", "echo": True, "text": "os.getenv('NAME')", "expect": "'ada'"}, "'root'", 0, "output"),
        ("", {"kind": "code"}, "usage: a.py name\na.py: error: the following arguments are required: name", 2, None),
        ("", {}, "usage: a.py name\na.py: error: the following arguments are required: name", 2, "exit"),
        ("", REMARKED, f"{FRAMES}    f(0)  # raises ValueError\nValueError: 0", 1, None),
        ("", REMARKED, f"{FRAMES}    f(0)  # raises ValueError\nTypeError: 0", 1, "exit"),
        ("", REMARKED, f"{FRAMES}    f(1)\nValueError: 1", 1, "exit"),
        ("", {"kind": "code", "text": "f(0)\n# TypeError: no\nf(1)"}, f"{FRAMES}    f(0)\nTypeError: 0", 1, None),
        ("", {"kind": "code", "text": "f(0)\n# TypeError: no\ng(f(0))"}, f"{FRAMES}    g(f(0))\nTypeError", 1, "exit"),
        ("", {"text": "python a.py", "expect": "It is kept in: /a/b"}, "It kept in: /c/d", 0, None),
        ("", {"text": "python a.py", "expect": "on arm64\ncores: 8"}, "on x86_64\ncores: 2", 0, None),
        ("print('on arm64')", {"text": "python a.py", "expect": "on arm64\nn: 8"}, "on arm64\nn: 2", 0, "output"),
        ("", REMARKED | {"fails": True, "expect": "None"}, f"{FRAMES}    f(0)\nValueError: 0", 1, None),
        ("kill $PID", {"text": "wait $PID"}, "", 143, None),
        ("kill $OTHER", {"text": "wait $PID"}, "", 1, "exit"),
    ],
)
def test_a_step_is_judged_by_what_the_page_meant(earlier, fields, output, status, fault):
    step = Step(**{"n": 1, "kind": "shell", "text": "acme", "file": "a.md", "line": 1, "end_line": 1, **fields})
    assert judge(step, Seen(output, Ending(status)), earlier, None) == fault


NO_TABLE = 'psql:a.sql:2: ERROR:  relation "b" does not exist'
WRONG_TYPE = "(error) WRONGTYPE Operation against a key holding the wrong kind of value"


@pytest.mark.parametrize(
    ("command", "fields", "output", "verdict"),
    [
        ('acme build || echo "Build failed"', {}, "Build failed", "break"),
        ('test -f a && echo OK || echo "FAILED: $f"', {}, "FAILED: a", "break"),
        ('acme build || echo "Build failed"', {}, "Built", "pass"),
        ('acme build || echo "Build failed"', {"expect": "Build failed"}, "Build failed", "pass"),
        ('acme build || echo "Build failed"', {"hedged": True}, "Build failed", "note"),
        ('mkdir a || echo "It is there"', {}, "mkdir: a: File exists\nIt is there", "pass"),
        ('acme gpu || echo "Failed, using the CPU instead"', {}, "Failed, using the CPU instead", "note"),
        ('command -v jq || echo "Error: no jq"', {}, "Error: no jq", "note"),
        ('cat missing.txt || echo "It failed"', {}, "It failed", "note"),
        (r"find . -exec sed -i s/a/b {} \;", {}, "sed: -e expression #1, char 5: unterminated `s'", "break"),
        (r"find . -exec jq . {} \;", {}, "find: 'jq': No such file or directory", "break"),
        (r"find . -exec grep a {} \;", {}, "grep: .: Is a directory", "pass"),
        (r"find . -exec cat {} \;", {}, "cp: a: No such file or directory", "pass"),
        ("psql -f a.sql", {}, NO_TABLE, "break"),
        ("cat a.log", {}, NO_TABLE, "pass"),
        ("echo 'drop table b' | psql", {}, NO_TABLE, "note"),
        ("echo 'select * from b -- this fails' | psql", {}, NO_TABLE, "note"),
        ("psql -f a.sql", {}, 'ERROR:  role "a" already exists', "note"),
        ("redis-cli lpush a 1", {}, WRONG_TYPE, "break"),
        ("redis-cli lpush a 1", {"expect": WRONG_TYPE}, WRONG_TYPE, "pass"),
    ],
)
def test_a_complaint_behind_status_0_breaks_unless_the_page_reckons_with_it(command, fields, output, verdict):
    step = Step(n=1, kind="shell", text=command, file="a.md", line=1, end_line=1, **fields)
    seen = Seen(output, Ending(0))
    assert ("break" if judge(step, seen, "", None) else "note" if seen.notes else "pass") == verdict


@pytest.mark.parametrize(("saved_next", "fault"), [("calc.py", None), ("other.py", "exit")])
def test_a_test_may_fail_for_want_of_the_module_that_is_written_next(saved_next, fault):
    place = {"n": 1, "file": "a.md", "line": 1, "end_line": 1}
    step = Step(kind="shell", text="pytest", fails=True, **place)
    following = Step(kind="file", text="x = 1", path=saved_next, **place)
    assert judge(step, Seen("ModuleNotFoundError: No module named 'calc'", Ending(2)), "", following) == fault


LONG = "total 4\n-rw-r--r-- 1 {0} {0} 12 Jan  3 10:00 {1}"


@pytest.mark.parametrize(
    ("earlier", "command", "shown", "listed", "wrong"),
    [
        ("open('out/report.txt', 'w')", "ls out", "report.csv", "report.txt", True),
        ("acme build", "ls out", "report.html", "index.html", True),
        ("acme build", "cd out && ls -l", LONG.format("ada", "data.json"), LONG.format("root", "data.csv"), True),
        ("if False: open('sum.txt', 'w')", "ls", "app.py  sum.txt", "app.py", True),
        ("mkdir out", "ls -F", "app.py output/", "app.py out/", True),
        (
            "touch a.md b.md c.md d1.md",
            "tree",
            ".\n├── a.md\n├── b.md\n├── c.md\n└── e1.md",
            "a.md b.md c.md d1.md",
            True,
        ),
        ("touch a.py", "ls -l", LONG.format("ada", "a.py"), LONG.format("root", "a.py"), False),
        ("touch a.py b.py", "ls", "a.py", "__pycache__  a.py  b.py", False),
        ("touch a.py b.py", "ls -a", ". .. .git a.py README.md venv", ". .. a.py b.py", False),
        ("touch a.py b.py", "ls", "mine.py notes.txt", "a.py b.py", False),
        ("app.py", "ls", "photo.jpg", "app.py", False),
        ("touch main.py", "find .", "main.py", "a/1\n[... 9,000 bytes left out ...]\nz/2", False),
        ("acme build", "ls out", "report.csv", "summary.json", True),
        ("mkdir data", "ls data", "cats.csv dogs.csv", "", False),
        ("acme build", "ls site", "css img index.html search.html", "css img index.html 404.html", False),
        ("python -m build", "ls dist", "my-app-0.1.tar.gz", "my_app-0.2.tar.gz", False),
        ("acme revision", "ls versions", "1975ea83b712_add.py", "ae1027a6acf0_add.py", False),
        ("acme compile", "ls bin", "app.exe", "app", False),
        ("acme new", "ls", "<name>.toml ...", "demo.toml", False),
        ("print('Done')", "ls", "Done\na.txt", "a.txt", False),
    ],
)
def test_a_listing_is_wrong_only_where_the_page_names_the_wrong_file(earlier, command, shown, listed, wrong):
    step = Step(n=1, kind="shell", text=command, expect=shown, file="a.md", line=1, end_line=1)
    assert judge(step, Seen(listed, Ending(0)), f"{earlier}\n", None) == ("output" if wrong else None)
