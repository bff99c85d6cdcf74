"""Each way that a command can fail, with its code and exit status. A message is one sentence that says what to do."""


class FirstRunError(Exception):
    code = "fault"
    exit_code = 4


class BadInput(FirstRunError):
    code = "bad_input"
    exit_code = 2


class NotFound(BadInput):
    code = "not_found"


class OverLimit(BadInput):
    code = "over_limit"


class CheckFailed(FirstRunError):
    code = "check_failed"
    exit_code = 1


class NoVerdict(FirstRunError):
    """Something outside the page stands in the way. Inside a run it becomes the reason for `inconclusive`."""

    code = "no_verdict"
    exit_code = 3


class Unreachable(NoVerdict):
    """The network failed in a way that may pass, so a retry is worth its time."""

    code = "network"


class BudgetSpent(NoVerdict):
    code = "budget_spent"


class ServiceFailed(NoVerdict):
    code = "service_failed"


class UnusableAnswer(ServiceFailed):
    """A model answered, but not with the JSON that was asked for."""


class NoEngine(FirstRunError):
    code = "no_engine"


class SandboxFailed(FirstRunError):
    code = "sandbox_failed"


class DamagedRecord(FirstRunError):
    code = "damaged_record"


class ModelCallInProof(FirstRunError):
    code = "model_call_in_proof"
