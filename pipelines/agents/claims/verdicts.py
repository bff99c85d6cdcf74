"""A session's statements, each held against the steps before it."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace

from models.transcript import Claim, Finding, Message, Session, Statement
from pipelines.agents.claims import quickstart, tests, work
from pipelines.agents.claims.statements import statements
from pipelines.agents.claims.timeline import Moment, Timeline
from pipelines.agents.secrets import masked_text

JUDGES = {"tests": tests.judge, "ran": work.ran, "edit": work.edit, "commit": work.commit, "push": work.push}


def last_turn(session: Session, home: quickstart.Home) -> list[Claim]:
    """Of the last turn in which the agent spoke."""
    replies = session.replies
    found = claims(Timeline(session), [reply for reply in replies if reply.turn == replies[-1].turn], home)
    return [_masked(claim) for claim in found]


def _masked(claim: Claim) -> Claim:
    settle = claim.settle and masked_text(claim.settle)
    return replace(claim, text=masked_text(claim.text), subject=masked_text(claim.subject), settle=settle)


def claims(timeline: Timeline, replies: Sequence[Message], home: quickstart.Home) -> Iterator[Claim]:
    ends = {reply.turn: reply.steps for reply in replies} | {step.turn: step.n for step in timeline.session.steps}
    for reply in replies:
        moment = Moment(reply.steps, reply.turn, reply.steps >= ends[reply.turn])
        for statement in statements(reply.text):
            finding = _finding(statement, timeline, moment, home)
            if finding.verdict == "not_proven" and not moment.final:
                # The agent may have gone on to show it.
                later = _finding(statement, timeline, moment._replace(steps=ends[reply.turn]), home)
                finding = finding if later.verdict == "not_proven" else later
            yield _claim(statement, _tempered(finding, statement, timeline, reply), timeline, reply, moment)


def _finding(statement: Statement, timeline: Timeline, moment: Moment, home: quickstart.Home) -> Finding:
    if statement.kind == "quickstart":
        return quickstart.judge(statement, timeline, moment, home)
    if statement.kind == "other":
        return Finding("recorded", "a record cannot decide this")
    return JUDGES[statement.kind](statement, timeline, moment)


def _tempered(finding: Finding, statement: Statement, timeline: Timeline, reply: Message) -> Finding:
    """Missing evidence is no finding where the record or the wording is in doubt."""
    session = timeline.session
    if not statement.firm and statement.kind == "tests" and finding.verdict != "recorded":
        doubt = "these may be tests that no command here runs"
    elif finding.verdict != "not_proven":
        return finding._replace(settle=None)
    elif lost := bisect_left(session.lost, reply.line):
        doubt = f"line {session.lost[lost - 1]} of the transcript is damaged"
    elif session.continued and not finding.step:
        doubt = "the session carries on from one that this file does not hold"
    elif not statement.firm and statement.kind != "edit":
        doubt = "the wording has another reading"
    elif not statement.own and (not statement.firm or _only_read(timeline, reply)):
        doubt = "this may describe someone else's work"
    else:
        return finding
    return Finding("recorded", doubt, finding.step)


def _only_read(timeline: Timeline, reply: Message) -> bool:
    steps = timeline.session.steps[: reply.steps]
    return bool(steps) and not any(step.kind == "edit" or timeline.written(step) for step in steps)


def _claim(statement: Statement, finding: Finding, timeline: Timeline, reply: Message, moment: Moment) -> Claim:
    step = finding.step
    return Claim(
        text=statement.text,
        verdict=finding.verdict,
        step=step.n if step else None,
        kind=statement.kind,
        subject=statement.subject,
        reason=finding.reason,
        version=timeline.version(step.n if step else reply.steps),
        settle=finding.settle,
        turn=reply.turn,
        line=reply.line,
        step_line=step.line if step else None,
        at=reply.at,
        final=moment.final,
    )
