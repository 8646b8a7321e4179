import shutil
from pathlib import Path

import pytest
from serving import Server


@pytest.fixture(scope="session")
def classic(tmp_path_factory):
    with Server("classic", tmp_path_factory.mktemp("data")) as server:
        yield server


@pytest.fixture(scope="session")
def snakes(tmp_path_factory):
    with Server("snakes", tmp_path_factory.mktemp("data")) as server:
        yield server


@pytest.fixture(scope="session")
def _vault(tmp_path_factory):
    with Server(
        Path(__file__).with_name("vault.ledger"), tmp_path_factory.mktemp("data")
    ) as server:
        yield server


@pytest.fixture
def vault(_vault):
    """With no tuning. Tests share it, so its rules are not to be edited."""
    _vault.host().ask("tune", reset=True)
    return _vault


@pytest.fixture
def rules_file(tmp_path):
    return Path(shutil.copy(Path(__file__).with_name("vault.ledger"), tmp_path))


@pytest.fixture
def own_vault(rules_file):
    with Server(rules_file, rules_file.with_name("data")) as server:
        yield server
