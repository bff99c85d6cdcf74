import pytest

from pipelines.sandbox.network import indexes

SETTINGS = """[global]
index-url = https://ann:p%40ss@index.test/simple
extra-index-url =
    file:///srv/simple
    http://127.0.0.1:3141/simple
constraint = /srv/constraints.txt
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_pips_file_gives_its_web_indexes_without_their_passwords(tmp_path, encoding):
    (tmp_path / "pip.conf").write_text(SETTINGS, encoding=encoding, newline="\r\n")
    found = indexes.read({"HOME": str(tmp_path), "PIP_CONFIG_FILE": str(tmp_path / "pip.conf")})
    variables = found.variables(trusted=False)
    assert variables["PIP_INDEX_URL"] == variables["UV_DEFAULT_INDEX"] == "https://index.test/simple"
    assert variables["PIP_EXTRA_INDEX_URL"] == "http://host.docker.internal:3141/simple"
    assert variables["PIP_TRUSTED_HOST"] == "host.docker.internal:3141"
    assert "/srv" not in str(variables)
    assert "ann:p%40ss@" in found.variables(trusted=True)["PIP_INDEX_URL"]
    assert set(found.passwords) == {"p%40ss", "p@ss"}


def test_a_proxy_loses_its_password_and_spares_localhost(tmp_path):
    found = indexes.read({"HOME": str(tmp_path), "HTTPS_PROXY": "ann:secret@proxy.test:3128", "no_proxy": ".corp"})
    variables = found.variables(trusted=False)
    assert variables["https_proxy"] == variables["HTTPS_PROXY"] == "http://proxy.test:3128"
    assert {"localhost", ".corp"} <= set(variables["no_proxy"].split(","))


def test_npms_file_gives_its_registry_and_not_its_token(tmp_path):
    (tmp_path / ".npmrc").write_text("registry=https://npm.test/\n//npm.test/:_authToken=secret\n")
    variables = indexes.read({"HOME": str(tmp_path)}).variables(trusted=True)
    assert variables["npm_config_registry"] == "https://npm.test/"
    assert "secret" not in str(variables)
