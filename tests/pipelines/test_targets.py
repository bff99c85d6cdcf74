import pytest

from models.errors import BadInput
from pipelines import targets


@pytest.mark.parametrize(
    "saved",
    [
        b"target,account,tier\ndocs/a.md#Install,Acme,team\npypi:acme,,\n",
        "My pages\r\n\r\nPlan;Customer;URL\r\nTEAM;Acme;docs\\a.md#Install\r\n;;\r\n;;pypi:acme\r\n".encode("utf-16"),
        b"```csv\npage,account,tier\ndocs/a.md#Install,Acme,team\npypi:acme\n```\n",
        b"docs/a.md#Install,Acme,team\npypi:acme\ndocs/a.md#Install,ACME,team\n",
        b"# tonight\n- ./docs/a.md#Install, Acme, Team\n- <pypi:acme>\n- pypi:acme  # again\n",
    ],
)
def test_a_list_reads_the_same_however_it_is_saved(tmp_path, saved):
    (tmp_path / "list").write_bytes(saved)
    entries = [(entry.target, entry.labels.account, entry.labels.tier) for entry in targets.read(tmp_path / "list")]
    assert entries == [(f"{tmp_path}/docs/a.md#Install", "Acme", "team"), ("pypi:acme", None, None)]


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        ("# none\n", "lists no target"),
        ("Doc,Account\na.md,x", "no column headed target"),
        ("a.md, b.md\n", "one target on a line"),
        ("a.md,x,team\na.md,x,free", "line 2"),
        ("\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "is not text"),
        ("\x1f\x8b\x08\x08list", "is not text"),
    ],
)
def test_an_unclear_list_is_refused(tmp_path, saved, message):
    (tmp_path / "list").write_text(saved)
    with pytest.raises(BadInput, match=message):
        targets.read(tmp_path / "list")
