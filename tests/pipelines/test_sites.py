import pytest

from pipelines import sites


@pytest.mark.parametrize(
    ("target", "key", "domain"),
    [
        ("https://docs.acme.co.uk/start", "acme.co.uk", "acme.co.uk"),
        ("https://acme.readthedocs.io/en/latest/", "acme.readthedocs.io", None),
        ("https://acme.mintlify.app/start", "acme.mintlify.app", None),
        ("https://Acme.github.io/cli/", "github.com/acme", None),
        ("https://raw.githubusercontent.com/acme/cli/main/README.md", "github.com/acme", None),
        ("https://gitlab.com/acme/cli", "gitlab.com/acme", None),
        ("https://docs.github.com/start", "github.com", "github.com"),
        ("https://medium.com/@someone/post", "medium.com/@someone", None),
        ("http://127.0.0.1:8000/start", "127.0.0.1", None),
        ("npm:@acme/cli#usage", "npm:@acme", None),
    ],
)
def test_a_docs_host_or_a_code_host_is_not_the_company(target, key, domain):
    assert (sites.of(target).key, sites.of(target).domain) == (key, domain)
