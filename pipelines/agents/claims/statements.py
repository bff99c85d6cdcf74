"""What a reply says was done, or says is so."""

import re
from collections.abc import Iterator
from dataclasses import replace

from models.transcript import Statement
from pipelines.agents.claims.files import FIRST_PAGE, named_file, sort_of
from pipelines.agents.claims.sentences import HELD, Clause, any_of, clauses
from pipelines.agents.tables import table

WORDING = table("wording")
TESTS, EDITS = WORDING["tests"], WORDING["verbs"]["edit"]
ADMISSION, ELSEWHERE = any_of(WORDING["admissions"]), any_of(TESTS["elsewhere"])
ADVERBS = r"(?:(?:also|just|now|then|already|successfully|only|finally|all|still|both) )*"
# A label such as "Done:" may stand before the statement.
OPENING = r"^(?:[^:]{1,40}: |(?:done|ok|okay|yes|great|good|perfect|finally|also|then|now|and)[,!]? )?"
DONE = re.compile(
    rf"{OPENING}(?:(?:I|we)(?:'ve| have)? )?{ADVERBS}"
    rf"({'|'.join([*EDITS, *WORDING['verbs']['other']])}|committed|pushed|(?:re-?)?ran|(?<=ve )run)\b:? ?(.*)",
    re.I,
)
PASSIVE = re.compile(rf"{OPENING}(.{{1,120}}?) (?:ha(?:s|ve) {ADVERBS}been|is|are) {ADVERBS}(\w+)(.*)", re.I)
PASS = rf"(?:(?:are|is|continues? to|remains?|have|has) )?{ADVERBS}(?:pass(?:es|ed|ing)?|green|succeed(?:s|ed)?)"
# "The test passes a string" is about an argument.
PASS_END = r"(?=$|[,:)]| \(| (?:now|again|too|with|after|and|in|on|for|\w+ly|as|across|including)\b)"
TESTS_PASS = re.compile(
    rf"{OPENING}(?:(?:I )?(?:verified|confirmed) )?((?:(?!I\b|is |one more )[^\s:]+ ){{0,6}}?)"
    r"(test(?! pass\b)|tests|suites?|specs|test cases|pytest|jest|vitest)"
    r"(:| \([^()]{1,80}\)| (?:in|for) \S+| and (?:lint\w*|build|type ?checks?))?"
    rf" (?:(\d+)(?:/\d+)? )?{PASS}{PASS_END}(.*)",
    re.I,
)
COMMAND_PASSES = re.compile(rf"{OPENING}(\ue000\d+\ue001):? \(?{PASS}{PASS_END}(.*)", re.I)
RAN_AND_PASS = re.compile(rf"\b(?:they|it|all(?: \d+)?|everything|which) {PASS}(?:$|[.!,)])", re.I)
PAGE = r"(?:the |your |our )?(?:\w+ )??(quick start|getting started|\S+?)(?: guide| page| steps| instructions)?"
PAGE_WORKS = re.compile(
    rf"{OPENING}{PAGE} {ADVERBS}"
    rf"(?:works(?! by)|work$|is (?:now )?working|passes{PASS_END}|runs (?:clean|end to end))\b",
    re.I,
)
QUICKSTART = re.compile(r"quick ?-?start|getting[ -]started|tutorial|readme$", re.I)
COMMIT_OBJECT = re.compile(r"(?!to (?!\S+$|the \S+ branch)|for |by |(?:\w+ ){1,3}(?:are|is)\b|files|code\b)", re.I)
PUSH_OBJECT = re.compile(r"$|to |it$|them$|everything|(?:the |my |all )?(?:\S+ )?(?:branch|commit|change|fix)")
HASH = re.compile(r"\b(?=[a-f]*\d)[0-9a-f]{7,40}\b")
FILLER = {"the", "a", "an", "new", "file", "files", "both", "and", "your", "our", "&"}
NO_PLACE = {"that", "which", "from", "like", "as", "of", "for", "with", "by", "used", "defined", "found", "described"}


def statements(reply: str) -> list[Statement]:
    found = list(dict.fromkeys(statement for clause in clauses(reply) for statement in _statements(clause)))
    if any(one.kind == "tests" for one in found) and ADMISSION(reply):
        found = [replace(one, scope="part") if one.kind == "tests" else one for one in found]
    checkable = {one.text for one in found if one.kind != "other"}
    return [one for one in found if one.kind != "other" or one.text not in checkable]


def _statements(clause: Clause) -> Iterator[Statement]:
    if passing := TESTS_PASS.match(clause.text):
        yield _tests(clause, *(part or "" for part in passing.groups()))
    elif passing := COMMAND_PASSES.match(clause.text):
        yield _command(clause, clause.spelled(passing[1]), passes=True)
    elif (works := PAGE_WORKS.match(clause.text)) and (page := _page(clause.spelled(works[1]))) is not None:
        yield Statement(clause.sentence, "quickstart", page)
    elif done := DONE.match(clause.text):
        found = list(_done(clause, done[1].lower(), done[2]))
        yield from found or [Statement(clause.sentence, "other")] * clause.own
    elif passive := PASSIVE.match(clause.text):
        yield from _passive(clause, passive[1], passive[2].lower(), passive[3])


def _page(word: str) -> str | None:
    """The page's file, or nothing where it goes by its role. None if the word is no page."""
    path = named_file(word)
    if path and sort_of(path) == "prose":
        return path if FIRST_PAGE.search(path) else None
    return "" if QUICKSTART.fullmatch(word) else None


def _tests(clause: Clause, before: str, noun: str, aside: str, counted: str, after: str) -> Statement:
    words = clause.spelled(f"{before} {aside if aside.startswith((' in', ' for')) else ''}").lower().split()
    words = [word.strip(",()") for word in words if word not in ("in", "for")]
    numbers = [number for word in words if (number := _number(word)) is not None]
    late = re.search(r"(?:\(|: )(\d[\d,]{0,8})(?:/\d+| tests?| passed| total|\))", aside + after)
    count = numbers[0] if len(numbers) == 1 else None if numbers else _number(counted or (late[1] if late else ""))
    named = [word for word in words if word not in (*TESTS["general"], *TESTS["some"]) and _number(word) is None]
    named += [noun.lower()] * (noun.lower() in ("pytest", "jest", "vitest"))
    part = named or noun.lower() == "test" or set(words) & set(TESTS["some"]) or after.startswith(" for")
    whole = set(words) & {"full", "whole", "entire", "complete"}
    return Statement(
        clause.sentence,
        "tests",
        words=tuple(named),
        count=count,
        scope="part" if part else "suite" if whole else "all" if set(words) & {"all", "every"} else "plain",
        firm=not ELSEWHERE(f"{before} {after.partition(' and ')[0]}") and len(named) < 3,
    )


def _number(word: str) -> int | None:
    if digits := re.fullmatch(r"(\d[\d,]{0,10})(?:/\d+)?", word, re.ASCII):
        return int(digits[1].replace(",", ""))
    return TESTS["numbers"].index(word) if word in TESTS["numbers"] else None


def _command(clause: Clause, command: str, passes: bool) -> Statement:
    from pipelines.agents.shell import commands, runners

    simples = commands.split(command, "") or []
    tests = [simple for simple in simples if runners.runner_of(simple)]
    if passes and len(tests) == 1:
        counted = re.search(r"\b(\d{1,9}) (?:tests? )?pass|\((\d{1,9}) tests", clause.sentence)
        return Statement(clause.sentence, "tests", command, count=int(counted[1] or counted[2]) if counted else None)
    if passes or len(simples) != 1 or not simples[0].argv:
        return Statement(clause.sentence, "other")
    return Statement(clause.sentence, "ran", command, firm=" " in command or bool(tests), own=clause.own)


def _done(clause: Clause, verb: str, rest: str) -> Iterator[Statement]:
    if verb in ("committed", "pushed"):
        yield from _git(clause, verb, rest)
    elif verb in ("made", "created") and re.match(r"(?:a|the|one) (?:new )?commit(?:$| with| on| for)", rest):
        yield from _git(clause, "committed", "")
    elif verb.endswith(("ran", "run")):
        yield from _ran(clause, rest)
    elif verb == "fixed" and re.fullmatch(r"the (?:quick ?-?start|tutorial)(?: guide| page)?", rest, re.I):
        yield Statement(clause.sentence, "quickstart", own=clause.own)
    elif verb in EDITS:
        for path, firm in _edited(clause, rest):
            yield Statement(clause.sentence, "edit", path, firm=firm, own=clause.own)


def _git(clause: Clause, verb: str, rest: str) -> Iterator[Statement]:
    if not COMMIT_OBJECT.match(rest):
        return
    named = HASH.search(clause.spelled(rest))
    if verb == "committed":
        yield Statement(clause.sentence, "commit", named[0] if named else "", own=clause.own)
    elif named or PUSH_OBJECT.match(rest):
        yield Statement(
            clause.sentence, "push", own=clause.own, firm=not re.search(r"\b(?:down|into|up|point|further)\b", rest)
        )


def _ran(clause: Clause, rest: str) -> Iterator[Statement]:
    passes = bool(RAN_AND_PASS.search(clause.sentence)) and not re.search(r"\bnot\b|n't|fail", clause.sentence)
    if held := HELD.match(rest):
        yield _command(clause, clause.spelled(held[0]), passes)
    elif tests := re.match(r"((?:\S+ ){0,3}?)(tests|suite|pytest|jest|vitest)\b", rest, re.I):
        statement = _tests(clause, tests[1], tests[2], "", "", "")
        yield statement if passes else replace(statement, kind="ran", count=None, own=clause.own)


def _edited(clause: Clause, rest: str) -> Iterator[tuple[str, bool]]:
    """The files that are the verb's object, which are firm, or else the place where its object is."""
    words = [clause.spelled(word) for word in rest.split()]
    paths = [named_file(word) for word in words]
    end = next((n for n, word in enumerate(words) if not paths[n] and word.lower() not in FILLER), len(words))
    if direct := list(filter(None, paths[:end])):
        # In "the config.json loader" and "a.py to .gitignore", the file is not what changed.
        follows = words[end].lower() if end < len(words) else ""
        joins = re.fullmatch(r"|with|so|by|as|at|for|accordingly|in|\(.*|which|that|successfully|too|again", follows)
        into = follows in ("to", "from") and not any(paths[end : end + 4]) and rest.split()[end + 1 :][:1] != ["the"]
        yield from ((path, bool(joins or into)) for path in direct)
        return
    for n, word in enumerate(words[:9]):
        if word in NO_PLACE or word.startswith("("):
            return
        if word in ("in", "to") and (path := next(filter(None, paths[n + 1 : n + 3]), None)):
            yield path, False
            return


def _passive(clause: Clause, subject: str, verb: str, rest: str) -> Iterator[Statement]:
    work = re.fullmatch(r"(?:all |the |my |your )*(?:changes?|fix(?:es)?|work|everything)", subject, re.I)
    if (work or HASH.search(clause.spelled(rest))) and verb in ("committed", "pushed"):
        yield from (replace(one, own=False) for one in _git(clause, verb, rest.strip()))
    elif verb in EDITS and " been " in clause.text and (path := named_file(clause.spelled(subject))):
        yield Statement(clause.sentence, "edit", path, own=False)
