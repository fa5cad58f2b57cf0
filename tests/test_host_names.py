"""A host name may have letters outside ASCII. Browsers send such a name in its `xn--` form."""

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect


@pytest.mark.parametrize(
    ("typed", "sent"),
    [
        ("https://BÜCHER.example", "https://xn--bcher-kva.example"),
        ("faß.example", "https://xn--fa-hia.example"),
        ("例え。テスト", "https://xn--r8jz45g.xn--zckzah"),
        ("مثال.example", "https://xn--mgbh0fb.example"),
        ("xn--bcher-kva.example", "https://xn--bcher-kva.example"),
        ("lab_3.example", "https://lab_3.example"),
    ],
)
def test_a_page_from_an_allowed_host_may_connect(serve, typed, sent):
    arena = serve("--allow-origin", typed)
    with connect(arena.url, origin=sent, proxy=None) as websocket:
        assert websocket.response.status_code == 101
    with pytest.raises(InvalidStatus, match="403"), connect(arena.url, origin="https://bucher.example", proxy=None):
        pass
