import pytest

from support import real
from support.mirror import Mirror


@pytest.fixture(autouse=True, scope="session")
def _needs_toolkits():
    if not real.TOOLKITS.is_dir():
        pytest.skip("CUDAREDIST_TEST_TOOLKITS does not name what .ci/toolkits installed")


@pytest.fixture(scope="session")
def repacked(tmp_path_factory):
    return real.repack(Mirror(tmp_path_factory.mktemp("mirror")))


@pytest.fixture(scope="session")
def archives(repacked, tmp_path_factory):
    """The same archives, unpacked side by side."""
    folder = tmp_path_factory.mktemp("archives")
    real.unpack(repacked, folder)
    return folder
