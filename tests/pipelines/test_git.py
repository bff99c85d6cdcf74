import select
import socket

import pytest

from models.errors import BadInput, Unreachable
from pipelines.git import Git
from pipelines.quickstart import upstream
from tests.repositories import commit, git


@pytest.mark.parametrize("word", ["--output=made", "-h", "", "HEAD\n--all"])
def test_a_revision_a_path_or_a_repository_is_never_an_option(context, tmp_path, word):
    (tmp_path / "a").write_text("a")
    git(tmp_path, "init")
    commit(tmp_path)
    repository = Git(tmp_path, context.environ)
    with pytest.raises(BadInput, match="not a revision"):
        repository.commit(word)
    with pytest.raises(BadInput, match="not a path"):
        list(repository.blobs([word]))
    with pytest.raises(BadInput, match="not a repository"), upstream.cloned(word, context.environ):
        pass


def test_a_clone_that_is_given_up_leaves_no_helper_behind(context, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"http://127.0.0.1:{silent.getsockname()[1]}/a.git"
        # A busy machine may not start git's helper within the first limit.
        for seconds in (2, 30):
            with pytest.raises(Unreachable, match=f"limit of {seconds} seconds"):
                Git(tmp_path, context.environ, online=True).run("clone", "--", address, str(seconds), timeout=seconds)
            if select.select([silent], [], [], 0)[0]:
                break
        silent.settimeout(60)
        with silent.accept()[0] as connection, connection.makefile("rb") as request:
            connection.settimeout(60)
            # The read ends only when the helper's end of the connection has closed.
            assert request.read()[:10] in (b"GET /a.git", b"")
