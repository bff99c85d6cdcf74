"""Each format's own syntax, read through to a plan."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from models.errors import BadInput, OverLimit


def found(runbook):
    return [(step.text, step.line) for step in runbook.steps]


def test_mdx_tabs_and_fences_that_follow_a_sentence(planned):
    page = """
        import Tabs from '@theme/Tabs';

        <Tabs>
          <TabItem value="win" label="Windows">
            ```sh
            make win
            ```
          </TabItem>
          <TabItem value="linux" label="Linux">
            Build it:
            ```sh
            make linux
            ```
          </TabItem>
        </Tabs>
    """
    assert found(planned(page, "page.mdx")) == [("make linux", 12)]


def test_rst_literal_blocks_directives_and_tabs(planned):
    page = """
        Start
        =====

        Make a folder::

            $ mkdir out

        .. tab-set::

           .. tab-item:: Windows

              .. code-block:: sh

                 make win

           .. tab-item:: Linux

              .. code-block:: ini
                 :caption: a.ini

                 [a]

        >>> 1 + 1
        2
    """
    runbook = planned(page, "page.rst")
    assert found(runbook) == [("mkdir out", 6), ("[a]", 21), ("1 + 1", 23)]
    assert (runbook.steps[1].path, runbook.steps[2].expect) == ("a.ini", "2")


def test_html_highlighting_tabs_and_captions(planned):
    page = """
        <html><body><nav><pre>ls menu</pre></nav>
        <div class="tabbed-labels"><label for="__tabbed_1">Windows</label><label for="__tabbed_2">Linux</label></div>
        <div class="tabbed-block"><pre>make win</pre></div>
        <div class="tabbed-block"><div class="highlight-console"><pre><span class="gp">$ </span>echo a &amp;&amp; ls
        <span class="go">a</span>
        $ pwd</pre></div></div>
        <span class="filename">a.py</span><pre class="language-py"><span class="line">x = 1</span><div>y = 2</div></pre>
        <p>Now run <code>python a.py</code>.</p>
    """
    assert found(planned(page, "page.html")) == [
        ("echo a && ls", 4),
        ("pwd", 6),
        ("x = 1\ny = 2", 7),
        ("python a.py", 8),
    ]


def test_a_notebooks_cells_escapes_and_saved_output(planned):
    result = {"output_type": "execute_result", "data": {"text/plain": ["2"]}}
    cells = [
        {"cell_type": "code", "source": ["%pip install acme\n", "%matplotlib inline\n", "x = 1"]},
        {"cell_type": "code", "source": ["%%writefile a.txt\n", "hi"]},
        {"cell_type": "code", "outputs": [result], "source": ["x + 1"]},
    ]
    text = json.dumps({"cells": cells}, indent=1)
    steps = planned(text, "page.ipynb").steps
    assert [(step.kind, step.text) for step in steps] == [
        ("shell", "pip install acme"),
        ("code", "x = 1"),
        ("file", "hi"),
        ("code", "x + 1"),
    ]
    assert all(step.text in text.split("\n")[step.line - 1] for step in steps)
    assert (steps[3].session, steps[3].echo, steps[3].expect) == ("python", True, "2")


@pytest.mark.parametrize(
    "steps",
    [
        ["!pip install a \\\nb \\\nc", "import a"],
        ["import os", "%pip install a \\\n  b"],
        ["print(\n    7\n    % 2\n    != 0\n)"],
    ],
)
def test_a_cell_is_split_only_where_its_language_changes(planned, steps):
    cell = {"cell_type": "code", "source": "\n".join(steps)}
    runbook = planned(json.dumps({"cells": [cell]}), "page.ipynb")
    assert [step.text for step in runbook.steps] == [text.lstrip("!%") for text in steps]


@pytest.mark.parametrize("text", ["{", "[]", '{"cells": [1]}', '{"cells": [{"cell_type": "code", "source": 1}]}'])
def test_a_damaged_notebook_is_refused(planned, text):
    with pytest.raises(BadInput, match="not a Jupyter notebook"):
        planned(text, "page.ipynb")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "> " * 200 + "a"),
        ("a.md", "```mdx-code-block\n" * 400),
        ("a.rst", "- " * 200 + "a"),
        ("a.html", "<details>" * 200),
    ],
    ids=["quotes", "fences", "lists", "tags"],
)
def test_deep_nesting_is_refused(planned, name, text):
    with pytest.raises(OverLimit, match="levels of nesting"):
        planned(text, name)


@pytest.mark.parametrize(("count", "limit"), [(2001, "2,000 steps"), (20_001, "20,000 blocks of code")])
def test_too_many_steps_or_blocks_are_refused(planned, count, limit):
    with pytest.raises(OverLimit, match=limit):
        planned("<pre>ls</pre>" * count, "a.html")


PIECES = [
    *(
        "\n",
        "\n\n",
        "    ",
        "```",
        "```sh\n",
        "```python\n",
        "```{include} a\n",
        "# ",
        "- ",
        "> ",
        "!!! note",
        '=== "a"',
    ),
    *(
        ":::",
        "<Tab>",
        "</Tab>",
        "<pre>",
        "</pre>",
        "<!--",
        "<![",
        "::",
        ".. code:: sh",
        "====",
        "$ ",
        ">>> ",
        "`",
        "\0",
        "\r",
    ),
    *(
        "ls",
        "pip install a",
        "import a",
        "Create `a.py`:",
        "Or",
        "x = 1",
        "cat a.py",
        "python a.py",
        "<h1>",
        "<details>",
    ),
]


@given(
    st.lists(st.sampled_from(PIECES), max_size=40).map("".join), st.sampled_from(["a.md", "a.mdx", "a.rst", "a.html"])
)
def test_any_text_plans_the_same_way_twice(planned, text, name):
    runbook = planned(text, name)
    assert runbook == planned(text, name)
    assert all(1 <= step.line <= step.end_line for step in runbook.steps)


@pytest.mark.parametrize(
    ("name", "start", "unit"),
    [
        ("a.md", "```\n", " "),
        ("a.md", "```sh\nls", "\n "),
        ("a.md", "Create `a.py`:\n```python\nx", "\n "),
        ("a.md", "```\n$ ls\n", "\n "),
        ("a.html", "<pre>ls</pre>", "<a "),
    ],
)
def test_long_runs_of_one_character_do_not_hang_the_planner(planned, name, start, unit):
    runbook = planned(start + unit * 40_000 + "x", name)
    assert runbook.steps or runbook.skipped
