"""A page that needs JavaScript, read through Firecrawl."""

from decimal import Decimal

import requests
from firecrawl import Firecrawl
from firecrawl.v2.utils.error_handler import FirecrawlError

from models.context import Context, Endpoint
from models.errors import NoVerdict, ServiceFailed
from pipelines.judges.meter import Meter
from pipelines.pages import remote

# Firecrawl bills in credits whose price depends on the plan, so every charge is an estimate, on the dear side.
CREDIT_USD = Decimal("0.01")
MOST_CREDITS = 5
TIMEOUT = 90


def markdown(context: Context, endpoint: Endpoint, url: str, meter: Meter | None) -> str:
    address = {"api_url": endpoint.url} if endpoint.url else {}
    # One attempt, because the meter must see every request.
    client = Firecrawl(api_key=endpoint.key.get_secret_value(), timeout=TIMEOUT, max_retries=1, **address)
    with (meter or Meter(context.max_cost_usd)).call("firecrawl", "read", MOST_CREDITS * CREDIT_USD) as call:
        try:
            page = client.scrape(url, formats=["markdown"], max_age=0)
        except FirecrawlError as error:
            if 400 <= (error.status_code or 0) < 500:
                call.refused()
            raise ServiceFailed(
                f"Firecrawl could not read {url} (HTTP {error.status_code}); check its key and credits."
            ) from None
        except (requests.RequestException, ValueError):
            raise ServiceFailed(f"Firecrawl gave no usable answer for {url}; try again later.") from None
        call.charge((getattr(page.metadata, "credits_used", None) or 1) * CREDIT_USD, estimated=True)
    remote.check_status(getattr(page.metadata, "status_code", None) or 200, url)
    if not page.markdown:
        raise NoVerdict(f"{url} shows no text, even with JavaScript.")
    return str(page.markdown)
