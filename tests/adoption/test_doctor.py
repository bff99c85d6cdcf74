from tests.fakes.anthropic import KEY
from tests.loopback import Reply, serve


def test_doctor_gives_a_remedy_for_each_fault_and_prints_no_key(cli):
    def answer(request):
        return Reply({"data": []}) if request.path.startswith("/v1/models") else Reply(f"Bad key {KEY}", 401)

    with serve(answer) as server:
        env = {
            "ANTHROPIC_API_KEY": KEY,
            "ANTHROPIC_BASE_URL": server.url,
            "EXA_API_KEY": KEY,
            "EXA_BASE_URL": server.url,
        }
        report = cli("doctor", "--json", env=env | {"FIRSTRUN_ENGINE": "docker", "DOCKER_HOST": "unix:///nowhere"})
    checks = {check["name"]: check for check in report.json["checks"]}
    states = {name: checks[name]["state"] for name in ("git", "pypi", "anthropic", "exa", "engine", "treg")}
    assert states == {"git": "ok", "pypi": "ok", "anthropic": "ok", "exa": "fault", "engine": "fault", "treg": "unset"}
    assert "EXA_API_KEY" in checks["exa"]["remedy"] and "start Docker" in checks["engine"]["remedy"]
    assert (report.exit, KEY in report.out + report.err) == (1, False)
    assert sorted(request.path for request in server.requests) == ["/search", "/v1/models?limit=1"]
