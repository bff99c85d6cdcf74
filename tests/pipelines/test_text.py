import random

import pytest

from pipelines.text import decode, encoding_of

WESTERN = "abc \n\r\x1b=ø€“”–ü"
ANY = WESTERN + "éÃ©日本語🎉│─\x85\u202eж"


@pytest.mark.parametrize(
    ("encoding", "mark", "letters"),
    [("utf-8", "", ANY), ("cp1252", "", WESTERN)]
    + [(name, "\ufeff", ANY) for name in ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")],
)
def test_any_text_is_read_as_it_was_saved_and_gives_its_bytes_back(encoding, mark, letters):
    chance = random.Random(0)
    for length in (0, 1, 2, 3, 10, 3000) * 30:
        text = "".join(chance.choices(letters, k=length))
        data = (mark + text).encode(encoding)
        assert decode(data) == text
        assert data.decode(encoding_of(data)).encode(encoding_of(data)) == data


def test_bytes_of_no_encoding_are_kept():
    data = bytes(range(256))
    assert decode(data).encode(encoding_of(data)) == data


def test_a_marked_file_to_which_windows_appended_a_line_keeps_its_first_name():
    assert decode("A=1\n".encode("utf-8-sig") + "B=é".encode("cp1252")) == "A=1\nB=é"
