import os

import pytest

from support.machine import Machine

pytest.register_assert_rewrite("support.real")


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path.resolve())


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("CI") and reporter and reporter.stats.get("skipped"):
        reporter.write_line("\nCI does not allow skipped tests.")
        session.exitstatus = 1
