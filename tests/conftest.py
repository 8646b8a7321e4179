import fcntl
import gc
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from support import command

from cardwright.language.checker import allow_deep_recursion

# Raised once, here: Hypothesis objects to a change in the middle of a test.
allow_deep_recursion()

# Compiling makes many objects that all stay alive, and a test's matrices are too small to share
# out: BLAS's threads would only spin, on cores that other workers need.
gc.set_threshold(100_000, 10, 5)
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

ROOT = Path(__file__).resolve().parent.parent

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_collection_finish():
    """The modules that have been imported are never garbage."""
    gc.freeze()


@pytest.fixture(scope="session")
def run_folder(tmp_path_factory):
    """One that all the workers of a run share."""
    base = tmp_path_factory.getbasetemp()
    return base.parent if "PYTEST_XDIST_WORKER" in os.environ else base


@pytest.fixture(scope="session", autouse=True)
def private_cache(run_folder):
    """Tests neither read nor fill the user's own compile cache."""
    folder = run_folder / "cache"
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


@pytest.fixture(scope="session")
def wagic_cards(shared, run_folder):
    """All of Wagic's cards, imported by the first worker that needs them. Do not change them."""
    folder = run_folder / "wagic_cards"
    with (run_folder / "wagic_cards.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not folder.is_dir():
            done = command("import", "wagic", shared / "wagic" / "sets", "--out", folder)
            assert done.returncode == 0, done.stderr
    return folder
