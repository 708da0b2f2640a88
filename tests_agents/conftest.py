"""Tests that take `driver` run once for each agent named with --agent."""

import lessons
import pytest
from drivers import DRIVERS


@pytest.fixture(scope="session")
def clone(tmp_path_factory):
    """Makes a fresh clone of the repository in lessons.py, and installs the named hooks in it."""
    origin = lessons.record(tmp_path_factory.mktemp("origin"))

    def clone(hooks, **options):
        return lessons.clone(origin, tmp_path_factory.mktemp("clone"), hooks, **options)

    return clone


def pytest_addoption(parser):
    names = sorted({driver.name for driver in DRIVERS.values()})
    parser.addoption("--agent", action="append", choices=names, help="Default: all. Repeat it.")


def pytest_configure(config):
    config.addinivalue_line("markers", "only(name): a test of one agent")


def pytest_generate_tests(metafunc):
    if "driver" in metafunc.fixturenames:
        metafunc.parametrize("driver", DRIVERS.values(), ids=list(DRIVERS), scope="module")


def pytest_collection_modifyitems(config, items):
    def is_wanted(item):
        name = item.callspec.params["driver"].name
        only = item.get_closest_marker("only")
        named = config.getoption("agent") or [name]
        return name in named and (not only or name in only.args)

    items[:] = filter(is_wanted, items)
