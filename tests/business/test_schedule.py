"""What a tier gives an account: its pages, its cadence and its extras."""

from datetime import UTC, date, datetime
from decimal import Decimal

from business import schedule, tiers
from flows import extras
from flows.loading import load_pending
from models.config import Labels
from pipelines import evidence
from tests.records import save_run

TODAY = date(2026, 12, 5)


def test_an_account_gets_its_tiers_pages_and_cadence():
    free, team = Labels(account="Solo", tier="free", cadence="nightly"), Labels(account="Acme", tier="team")
    pages = [("a", free), ("b", free), ("a", team)]
    last = {(account, "a"): date(2026, 12, 4) for account in ("Solo", "Acme")}
    slots = schedule.select(pages, tiers.assumptions(), {"free": Decimal(1), "team": Decimal(2)}, last, TODAY)
    assert "runs weekly" in slots[0].held and "more pages" in slots[1].held
    assert (slots[2].held, slots[2].cap_usd) == (None, 2)


def test_only_scale_is_owed_extras_and_the_same_break_gets_each_once(context):
    def scheduled(name, tier):
        labels = {"account": tier, "tier": tier, "origin": "schedule"}
        save_run(context, name, "verified", started=datetime.now(UTC), labels=labels)
        load_pending(context)

    scheduled("a", "team")
    scheduled("b", "scale")
    assert extras.due(context) == [("b", "bisect"), ("b", "pr_drafts")]
    evidence.write(context.home / "followups/b/pull_request.json", "{}")
    scheduled("c", "scale")
    assert extras.due(context) == [("c", "bisect")]
