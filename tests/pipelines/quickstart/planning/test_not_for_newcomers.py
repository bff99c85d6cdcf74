"""Blocks that look like steps, and are meant for someone else or for something of the reader's."""

import pytest

from tests.quickstarts import block, sh

INSTALL = sh("pip install acme")


def after_install(planned, text, opening="# Acme\n\n"):
    return [step.text for step in planned(opening + INSTALL + text, "README.md").steps[1:]]


@pytest.mark.parametrize(
    "title",
    ["Develop", "Packaging notes", "Profiling", "Running integration tests", "1.4.1", "v2.0.0b2 (2024-09-09)"],
)
def test_a_section_for_maintainers_or_a_changelog_is_left(planned, title):
    assert after_install(planned, f"## {title}\n\n" + sh("acme go")) == []


@pytest.mark.parametrize("title", ["1.2 First run", "1.2.1 First run", "Running your tests"])
def test_a_section_that_only_looks_like_one_is_followed(planned, title):
    assert after_install(planned, f"## {title}\n\n" + sh("acme go")) == ["acme go"]


def test_a_top_heading_is_the_title_only_where_no_block_stands_above_it(planned):
    assert after_install(planned, "# Contributing\n\n" + sh("acme go"), opening="") == []
    assert after_install(planned, sh("acme go"), opening="# Release helper\n\n") == ["acme go"]


@pytest.mark.parametrize(
    "lead", ["For contributors:", "To install the testing dependencies:", "To install it from source, you first need:"]
)
def test_an_install_for_contributors_is_left(planned, lead):
    assert after_install(planned, f"{lead}\n\n" + sh("pip install tox")) == []


@pytest.mark.parametrize(
    "command",
    ["pip install somepackage", "acme run {script.py}", "acme /somewhere/a", "python -m acme a.csv", "acme -"],
)
def test_a_command_on_something_of_the_readers_is_left(planned, command):
    assert after_install(planned, sh(command)) == []


def test_a_list_in_json_is_output(planned):
    (step,) = planned(sh("acme list", "[", '  "a"', "]")).steps
    assert (step.text, step.expect) == ("acme list", '[\n  "a"\n]')


def test_an_include_on_several_lines_is_no_files_text(planned):
    include, template = '{%\n  include "a.html"\n%}', '{% include "a.html" %}\n<p>{% now %}'
    assert planned("Create `b.html`:\n\n" + block("html", include)).steps == ()
    assert planned("Create `b.html`:\n\n" + block("html", template)).steps[0].text == template


def test_a_dash_that_names_the_output_waits_for_nobody(planned):
    assert after_install(planned, sh("acme export --output -")) == ["acme export --output -"]


@pytest.mark.parametrize("title", ["Develop", "Profiling"])
def test_outside_a_readme_such_a_section_is_the_readers(planned, title):
    assert planned(f"# Acme\n\n{INSTALL}## {title}\n\n" + sh("acme go")).steps[-1].text == "acme go"
