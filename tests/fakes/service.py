"""What the fake model services share: a script of replies, and the ways to point FirstRun at them."""

import itertools
from contextlib import contextmanager
from dataclasses import dataclass

from firstrun.settings import ENDPOINTS
from models.context import Endpoint
from tests.loopback import Reply, serve


@dataclass
class Service:
    name: str
    endpoint: Endpoint
    requests: list

    @property
    def env(self):
        return dict(zip(ENDPOINTS[self.name], (self.endpoint.key.get_secret_value(), self.endpoint.url), strict=True))

    def into(self, context):
        return context.model_copy(update={"endpoints": context.endpoints.model_copy(update={self.name: self.endpoint})})


@contextmanager
def fake(name, key, refuse, replies, wrap):
    script = itertools.chain(replies, itertools.repeat(replies[-1]))

    def answer(request):
        reply = refuse(request) or next(script)
        reply = reply(request) if callable(reply) else reply
        return reply if isinstance(reply, Reply) else wrap(reply)

    with serve(answer) as server:
        yield Service(name, Endpoint(key=key, url=server.url), server.requests)
