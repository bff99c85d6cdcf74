"""TypeSafe's System One API on loopback."""

from tests.fakes.service import fake
from tests.loopback import Reply

KEY = "ts-test-0123456789"


def choice(label, confidence=0.9):
    return {"type": "choice", "choice": label, "confidence": confidence, "probabilities": {label: confidence}}


def noul(yes):
    return {"type": "noul", "noul": yes}


def answers(by_name, input_tokens=500):
    return Reply(
        {"model": "jev-latest", "answers": by_name, "usage": {"input_tokens": input_tokens, "output_tokens": 9}}
    )


def error(status, retry_after=0):
    return Reply({"detail": "Try again later."}, status, {"retry-after": retry_after})


def jev(*replies):
    """Each reply is a Reply, a dict for `answers`, or a function of the Request giving either. The last repeats."""

    def refuse(request):
        if request.headers.get("Authorization") != f"Bearer {KEY}":
            return error(401)
        if request.path != "/v1/systemone" or not {"model", "state", "questions"} <= request.json.keys():
            return error(422)
        return None

    return fake("typesafe", KEY, refuse, replies, answers)
