import orjson
from hypothesis import given, settings
from hypothesis import strategies as st

from practonaut.base import limits
from practonaut.services.host.kinds.web.paging import pages_of


@settings(max_examples=25)
@given(st.text(min_size=1, max_size=40), st.integers(1, 3_000), st.integers(0, 10_000))
def test_pages_hold_all_of_the_text_and_each_fits_a_reply(piece, times, taken):
    pages = pages_of(piece * times, taken)

    assert "".join(pages) == piece * times
    assert len(orjson.dumps(pages[0])) + taken <= limits.PAGE_BYTES
    assert all(0 < len(orjson.dumps(page)) <= limits.PAGE_BYTES for page in pages)
