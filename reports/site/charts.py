"""Charts as SVG, coloured by the page's own variables so that they follow light and dark."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

import altair as alt
import vl_convert

from business.sample import Sample
from models.economics import Economics
from models.site import Watched
from models.story import Tone
from reports.story.tell import TONES

WIDTHS = (1000, 320)
FEWEST_DAYS, MOST_DAYS, BINS = 14, 60, 24
STATES: dict[Tone, str] = {"good": "Works", "warn": "No verdict", "bad": "Broken"}
SERIES = ["var(--link)", "var(--good)", "var(--warn)", "var(--bad)", "var(--muted)", "var(--ink)"]
TEXT = {"labelColor": "var(--muted)", "titleColor": "var(--ink)", "labelFontSize": 12, "titleFontSize": 12}
LINES = dict.fromkeys(("gridColor", "domainColor", "tickColor"), "var(--rule)")
CONFIG = {
    "background": "transparent",
    "font": "sans-serif",
    "view": {"stroke": None},
    "axis": TEXT | LINES | {"titlePadding": 8, "labelOverlap": True, "labelSeparation": 12},
    "axisX": {"grid": False, "labelAngle": 0},
    "legend": TEXT | {"orient": "top", "title": None},
}


@dataclass(frozen=True)
class Chart:
    """Drawn twice, as a wide chart that is shrunk to a phone has text too small to read."""

    wide: str
    narrow: str


def health(pages: Sequence[Watched]) -> Chart:
    """Each page counts once on a day that it ran, by its last run of that day."""
    last = {(run.started.date(), page.slug): TONES[run.outcome] for page in pages for run in reversed(page.runs)}
    counts = Counter((day, tone) for (day, _), tone in last.items())
    (first, _), (newest, _) = min(counts), max(counts)
    days = [newest - timedelta(n) for n in range(min(max((newest - first).days + 1, FEWEST_DAYS), MOST_DAYS))][::-1]
    rows = [
        {"day": f"{day:%b} {day.day}", "state": state, "pages": counts[day, tone], "order": order}
        for day in days
        for order, (tone, state) in enumerate(STATES.items())
    ]
    colours = alt.Scale(domain=list(STATES.values()), range=["var(--good)", "var(--faint)", "var(--bad)"])
    bars = alt.Chart({"values": rows}).mark_bar()
    return _drawn(
        bars.encode(
            x=alt.X("day:O", title="Day (UTC)", sort=None, axis=alt.Axis(ticks=False, labelPadding=6)),
            y=alt.Y("pages:Q", title="Pages checked", axis=alt.Axis(format="d", tickMinStep=1, tickCount=4)),
            color=alt.Color("state:N", scale=colours),
            order="order:Q",
        )
    )


def cost_spread(economics: Economics, paid: Sample) -> Chart:
    top = float(max([*paid.counts, *(tier.cap_usd for tier in economics.tiers)]))
    width, bins = top * 1.05 / BINS, Counter[int]()
    for cost, runs in paid.counts.items():
        bins[math.floor(float(cost) / width)] += runs
    rows = [{"from": n * width, "to": (n + 1) * width, "runs": runs} for n, runs in bins.items()]
    caps = [{"from": float(tier.cap_usd), "cap": f"{tier.name} cap"} for tier in economics.tiers]
    x = alt.X("from:Q", title="Model cost of a run (USD)", axis=alt.Axis(format="$~f", tickCount=6))
    y = alt.Y("runs:Q", title="Runs", axis=alt.Axis(format="d", tickMinStep=1, tickCount=4))
    bars = alt.Chart({"values": rows}).mark_rect(color="var(--muted)", opacity=0.6, stroke="var(--paper)")
    rules = alt.Chart({"values": caps}).mark_rule(strokeWidth=2, strokeDash=[5, 3])
    return _drawn(bars.encode(x=x, x2="to:Q", y=y, y2=alt.datum(0)) + rules.encode(x=x, color=_series("cap")))


def cash(economics: Economics) -> Chart:
    rows = [
        {"month": f"{month.month:%b %Y}", "scenario": plan.scenario, "cash": float(month.cash_usd)}
        for plan in economics.plan
        for month in plan.months
    ]
    lines = alt.Chart({"values": rows}).mark_line(strokeWidth=2.5)
    return _drawn(
        lines.encode(
            x=alt.X("month:O", title="Month", sort=None),
            y=alt.Y("cash:Q", title="Cash (USD)", axis=alt.Axis(format="$,.0f", tickCount=5)),
            color=_series("scenario"),
            strokeDash=alt.StrokeDash("scenario:N", sort=None),
        )
    )


def _series(field: str) -> alt.Color:
    return alt.Color(f"{field}:N", scale=alt.Scale(range=SERIES), sort=None)


def _drawn(chart: Any) -> Chart:
    spec = chart.to_dict(validate=False) | {"config": CONFIG, "height": 240, "autosize": "fit"}
    wide, narrow = (vl_convert.vegalite_to_svg(spec | {"width": width}, allowed_base_urls=[]) for width in WIDTHS)
    return Chart(wide, narrow)
