"""One finding for each cause, known by the same id in every sweep, and matched to the library's own issues."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

import httpx

from models.context import Endpoint
from models.errors import ServiceFailed
from models.sweep import Finding, Lead, Result, Scenario
from pipelines import github
from pipelines.traces.sweep import catalog
from pipelines.traces.tables import table

MAX_ISSUE_PAGES = 5
APIS = {"anthropic": "Anthropic", "openai": "OpenAI"}


def finding_id(library: str, scenario: Scenario, lead: Lead) -> str:
    by_ending = "{ending}" in table("symptoms")["symptoms"][lead.symptom]["title"]
    cause = (library, scenario.api, lead.symptom, scenario.truth.ending * by_ending)
    return hashlib.sha256(" ".join(cause).encode()).hexdigest()[:10]


def group(
    library: str, results: Sequence[Result], sweep_id: str, first_sweeps: Mapping[str, str], issues: Mapping[str, str]
) -> list[Finding]:
    """`issues` maps the address of each of the library's issues to its title."""
    causes = defaultdict(list)
    for result in results:
        for lead in result.leads:
            causes[finding_id(library, result.scenario, lead)].append((result.scenario, lead))
    findings = []
    for name, shown in causes.items():
        scenario, lead = shown[0]
        title, words = _described([each for each, _ in shown], lead.symptom)
        about = (url for url, text in issues.items() if all(re.search(word, text, re.I) for word in words))
        findings.append(
            Finding(
                **dict(lead),
                id=name,
                title=title,
                api=scenario.api,
                scenario=scenario.name,
                scenarios=tuple(dict.fromkeys(each.name for each, _ in shown)),
                first_sweep=first_sweeps.get(name, sweep_id),
                issue_url=next(about, None),
            )
        )
    return findings


def _described(scenarios: Sequence[Scenario], name: str) -> tuple[str, list[str]]:
    """A title, and the patterns that an issue about the same cause would match."""
    known, api = table("symptoms"), scenarios[0].api
    symptom, ending = known["symptoms"][name], known["endings"][scenarios[0].truth.ending]
    styles = [known["styles"][catalog.apps()[scenario.app].style.partition("_")[0]] for scenario in scenarios]
    style = " or ".join(dict.fromkeys(each["says"] for each in styles))
    title = symptom["title"].format(ending=ending["says"].format(style=style))
    words = [api, *symptom["words"]]
    if "{ending}" in symptom["title"]:
        words += ending["words"] or ["|".join(each["words"] for each in styles)]
    return f"{APIS.get(api, api)}: {title[0].lower()}{title[1:]}", words


def github_issues(endpoint: Endpoint, repo: str, apis: Sequence[str]) -> dict[str, str]:
    """The issues that name one of these APIs in their titles, open or closed, newest first."""
    query = {"q": f"repo:{repo} is:issue in:title {' OR '.join(apis)}", "sort": "created", "per_page": "100"}
    found: dict[str, str] = {}
    try:
        for page in range(1, MAX_ISSUE_PAGES + 1):
            reply = github.get(endpoint, "search/issues", **query, page=str(page))
            items = reply.raise_for_status().json()["items"]
            found |= {str(item["html_url"]): str(item["title"]) for item in items}
            if len(items) < 100:
                break
    except (httpx.HTTPError, httpx.InvalidURL, ValueError, LookupError, TypeError) as error:
        why = f"HTTP {error.response.status_code}" if isinstance(error, httpx.HTTPStatusError) else "no usable answer"
        raise ServiceFailed(
            f"The issues of {repo} were not searched ({why}), so a finding may be known there."
        ) from None
    return found
