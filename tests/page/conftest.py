import contextlib
import os

import pytest
from browsing import DESKTOP, Visitor, find_chromium, launch
from playwright.sync_api import sync_playwright
from serving import Server


# Playwright keeps an event loop running, which must be gone before other modules' tests start one.
@pytest.fixture(scope="module")
def browser(request):
    if not find_chromium():
        if os.environ.get("CI"):
            pytest.fail("CI needs Chromium")
        pytest.skip("Chromium is not on PATH, or named by CHROMIUM")
    whole = getattr(request.module, "NEEDS_WHOLE_BROWSER", False)
    with sync_playwright() as playwright, contextlib.closing(launch(playwright, whole)) as launched:
        yield launched


@pytest.fixture(scope="module")
def servers(browser, tmp_path_factory):
    """Gives a pack's server, which a module's tests share."""
    started = {}
    with contextlib.ExitStack() as stack:

        def server_for(game):
            if game not in started:
                started[game] = stack.enter_context(Server(game, tmp_path_factory.mktemp("data")))
            return started[game]

        yield server_for


@pytest.fixture
def visit(browser):
    """Opens browsers. Any error in one, or any breach of the page's policy, fails the test."""
    visitors = []

    def new_visitor(server, device=DESKTOP, **options):
        visitors.append(Visitor(browser, server, device, **options))
        return visitors[-1]

    yield new_visitor
    for visitor in visitors:
        visitor.context.close()
    assert [fault for visitor in visitors for fault in visitor.faults] == []
