from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipelines.quickstart.planning import console, sessions


def typed(text):
    return [(each.text, each.output) for each in console.split(text)]


@pytest.mark.parametrize("prompt", ["$ ", "(venv) $ ", "ada@box:~/app$ ", "~/app $ ", "% ", "> ", "❯ ", "bash: "])
def test_a_prompt_tells_commands_from_output(prompt):
    assert typed(f"{prompt}echo rm -r a\nrm -r a\n{prompt}ls") == [("echo rm -r a", "rm -r a"), ("ls", None)]


@pytest.mark.parametrize(
    "command",
    [
        "for n in 1 2; do\n  echo $n\ndone",
        "if true; then\n  echo done\nfi",
        "case $1 in\n  a) echo a;;\nesac",
        "greet() {\n  echo hi\n}",
        "cat > a <<'END'\n$ no prompt\n# no comment\nit's\nEND",
        "cat <<-END\n\tx\n\tEND",
        "echo 'a\nb'",
        'python -c "\nimport os\n"',
        "true &&\n  false",
        "ls \\\n  -l",
        "x=$(\n  date\n)",
        "echo $((1 << 2))",
        "echo a # it's fine",
        "grep a <<< text",
        "echo 'C:\\'",
    ],
)
def test_a_command_ends_where_a_shell_would_run_it(command):
    assert typed(f"{command}\npwd") == [(command, None), ("pwd", None)]


@pytest.mark.parametrize(
    "command",
    [
        *(":", ": > log.txt", ': "${NAME:?}"', "> log.txt", "<a.txt wc -l", "\\curl -V", '"./my app" go', "n+=1"),
        *("list[0]=a", "Rscript a.R", "7z x a.7z", "for f in a b c d\ndo\n  ls $f\ndone"),
    ],
)
def test_a_command_that_starts_oddly_is_not_taken_for_output(command):
    assert typed(f"mkdir a\n{command}\nacme go") == [("mkdir a", None), (command, None), ("acme go", None)]


@pytest.mark.parametrize("command", [": > log.txt", ': "${A:=1}"', "pushd a", "umask 022", "for f in *; do ls; done"])
def test_a_block_of_builtins_needs_no_label(planned, command):
    assert [step.text for step in planned(f"```\n{command}\n```").steps] == [command]


def test_continuation_prompts_are_not_typed():
    assert typed("$ python -c \\\n>   'print(1)'\n1") == [("python -c \\\n  'print(1)'", "1")]


@pytest.mark.parametrize(
    "damaged",
    ["python –version", "echo “hi”", "cat > a <<EOF\nx\n EOF", "cat > a <<EOF\nx\nEOF ", "echo 'open", "ls \\ "],
)
def test_a_damaged_command_stays_as_typed(damaged):
    assert typed(damaged) == [(damaged, None)]


@pytest.mark.parametrize("prompt", ["", "$ "])
@pytest.mark.parametrize("rest", ["--fast", "&& ls", "| wc"])
def test_a_line_that_lost_its_backslash_stays_in_its_step(prompt, rest):
    assert typed(f"{prompt}acme run\n  {rest}") == [(f"acme run\n  {rest}", None)]


def test_output_in_a_block_without_prompts_is_not_typed():
    assert typed("acme build\nBuilding 3 files\nfinished\nls") == [
        ("acme build", "Building 3 files\nfinished"),
        ("ls", None),
    ]


def test_statements_of_a_session_keep_their_continuations_and_output():
    found = sessions.split(">>> def f():\n...     return 1\n...\n>>> f()\n1\n>>> [\n    2]\n[2]\n>>> print('a')\n...")
    assert [(each.text, each.output) for each in found] == [
        ("def f():\n    return 1", None),
        ("f()", "1"),
        ("[\n    2]", "[2]"),
        ("print('a')", "..."),
    ]


PIECES = [
    "$ ",
    "> ",
    ">>> ",
    "... ",
    "# ",
    "\n",
    "\\",
    "'",
    '"',
    "<<E",
    "E",
    "ls",
    " ",
    "|",
    "(",
    ")",
    "for ",
    "done",
    "--a",
    ":",
]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_whatever_is_split_keeps_its_order_and_its_lines(text):
    lines = text.split("\n")
    for found in (console.split(text), sessions.split(text)):
        assert all(one.last < two.first for one, two in pairwise(found))
        assert all(each.text.split("\n")[0] in lines[each.first] and each.last < len(lines) for each in found)


@pytest.mark.parametrize(
    "command", ["{\n  echo a\n  cat VERSION\n} > out.txt", "(\n  cd /tmp\n  touch a\n)", "> app.log"]
)
@pytest.mark.parametrize("label", ["bash", ""])
def test_a_group_or_a_bare_redirection_is_one_command(planned, label, command):
    assert [step.text for step in planned(f"Run:\n\n```{label}\n{command}\n```\n").steps] == [command]


def test_json_under_a_command_is_no_group(planned):
    (step,) = planned('```bash\ncurl localhost:8000\n{\n  "a": 1\n}\n```\n').steps
    assert step.expect == '{\n  "a": 1\n}'
