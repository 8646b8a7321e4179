import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from cardwright.language.checker import allow_deep_recursion

# Raised once, here: Hypothesis objects to a change in the middle of a test.
allow_deep_recursion()

ROOT = Path(__file__).resolve().parent.parent

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Tests neither read nor fill the user's own compile cache. One run's workers share theirs."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "cache"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CARDWRIGHT_CACHE_DIR", str(folder))
        yield


@pytest.fixture(scope="session")
def shared():
    """The folder of outside material, which is no part of the project."""
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        if os.environ.get("CI"):
            pytest.fail("CI needs ../shared")
        pytest.skip("../shared is absent")
    return folder
