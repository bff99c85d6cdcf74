import json

import pytest

from pipelines.agents.secrets import masked


@pytest.mark.parametrize(
    "text",
    [
        "export API_KEY=hunter2hunter2",
        '{"password": "hunter2hunter2"}',
        "curl -H 'Authorization: Bearer hunter2hunter2hunter2'",
        "postgres://me:hunter2hunter2@db/x",
        "first\nsk-ant-hunter2hunter2hunter2",
        "login --token hunter2hunter2",
        "-----BEGIN RSA PRIVATE KEY-----\n" + "hunter2hunter2\n" * 4 + "-----END RSA PRIVATE KEY-----",
    ],
)
def test_a_secret_is_masked_and_its_line_stays_json(text):
    record = json.loads(masked(json.dumps({"text": text, "token": 123456789012345}).encode()))
    assert "hunter2" not in record["text"] and record["token"] == 123456789012345


def test_ordinary_code_is_not_masked():
    line = json.dumps("token = get_token(); the task-management-dashboard-page; secret=load(); 12 passed").encode()
    assert masked(line) == line
