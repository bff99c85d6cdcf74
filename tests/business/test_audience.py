from importlib.resources import files

import pytest

from business.audience import Audience


@pytest.mark.parametrize(
    ("target", "seen"),
    [
        ("https://docs.example.com/start#install", True),
        ("pypi:acme npm:acme", True),
        (str(files("firstrun") / "examples/broken.md"), True),
        ("/srv/acme/README.md", False),
        ("pypi:acme /srv/acme/my notes.md", False),
        ("http://localhost:8000/start", False),
        ("http://10.0.0.5/start", False),
        ("http://[::1/start", False),
        ("https://wiki.corp/start", False),
        ("https://me:word@docs.example.com/start", False),
        ("https://docs.example.com/start?token=abc", False),
    ],
)
def test_a_page_is_private_unless_it_is_known_to_be_public(target, seen):
    assert Audience(internal=False).sees_page(target, None) is seen
    assert not Audience(internal=False).sees_page(target, "A customer")
    assert Audience(internal=True).sees_page(target, "A customer")
    assert Audience(internal=False, publish=["*"]).sees_page(target, "A customer")


def test_publish_names_a_folder_or_a_repository_and_not_its_neighbours(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    audience = Audience(internal=False, publish=["docs/", "acme/sdk", "typo", ""])
    assert audience.sees_page(f"{tmp_path}/docs/a.md#Install", None)
    assert not audience.sees_page(f"{tmp_path}/docs-internal/a.md", None)
    assert audience.sees_audit("acme/sdk", "https://github.com/acme/sdk")
    assert not audience.sees_audit("acme/sdk-internal", "https://github.com/acme/sdk-internal")
    assert audience.unused == {"typo", ""}
