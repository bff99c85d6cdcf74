import pytest

from models.errors import BadInput, NoVerdict, OverLimit, Unreachable
from pipelines.sandbox.addresses import allowed, fetch
from tests import lab
from tests.loopback import Reply, serve

CLOSED = [lab.PRIVATE, f"[{lab.PRIVATE6}]", lab.OWN, f"[{lab.OWN6}]", "localhost", f"[::ffff:{lab.PRIVATE}]"]


@pytest.mark.parametrize("host", CLOSED)
def test_a_page_that_nobody_named_cannot_be_on_a_private_host_or_redirect_to_one(host):
    direct = f"http://{host}:8001/"
    with lab.lab():
        for url in (direct, f"http://{lab.PUBLIC}:8001/to/{direct}"):
            with pytest.raises(NoVerdict, match="private address"):
                fetch(url, named=False)
            assert fetch(url, named=True).body == b"reached"
            assert fetch(url, named=False, allow_hosts=[f"{host}:8001"]).url == direct


def test_a_public_page_is_fetched_and_an_allowed_port_opens_no_other():
    with lab.lab():
        assert fetch(f"http://[{lab.PUBLIC6}]:8001/", named=False).body == b"reached"
        with pytest.raises(NoVerdict, match="private address"):
            fetch(f"http://{lab.PRIVATE}:8002/", named=False, allow_hosts=[f"{lab.PRIVATE}:8001"])
        with pytest.raises(Unreachable):
            fetch(f"http://{lab.PUBLIC}:9/", named=False)


@pytest.mark.parametrize(
    ("reply", "error"),
    [
        (Reply(b"x" * 101), OverLimit),
        (Reply(status=302, headers={"Location": "/again"}), NoVerdict),
        (Reply(status=302, headers={"Location": "file:///page.md"}), NoVerdict),
    ],
)
def test_a_page_that_is_too_large_or_leads_nowhere_is_refused(reply, error):
    with serve(lambda _: reply) as server, pytest.raises(error):
        fetch(server.url, named=True, max_bytes=100)


@pytest.mark.parametrize("entry", ["", "10.0.0.0/99", "two words", "host:port"])
def test_an_allowed_host_that_is_no_host_is_refused(entry):
    with pytest.raises(BadInput):
        allowed(entry)
