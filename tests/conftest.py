import os
import secrets
import shutil
import subprocess
import sys
from functools import cache

import pytest
from hypothesis import HealthCheck, settings
from jinja2 import FileSystemBytecodeCache
from sqlalchemy import NullPool, create_engine

from companion import create_app
from companion.storage.database import db
from companion.storage.location import locate
from tests.people import NO_RATES, Person
from tests.servers import Server, require

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

POSTGRES = os.environ.get("COMPANION_TEST_POSTGRES")

# The tests must never reach the data of whoever runs them.
for name in ("COMPANION_DATA", "COMPANION_DATABASE_URL", "COMPANION_PUBLIC_URL", "COMPANION_INVITE_ONLY", "PORT"):
    os.environ.pop(name, None)
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each server and worker would compile the whole app again


def pytest_xdist_auto_num_workers():
    return min(os.cpu_count() + 1, 8)  # a test in a browser spends much of its time waiting


def pytest_generate_tests(metafunc):
    if metafunc.definition.get_closest_marker("both_databases"):
        metafunc.parametrize("database_url", ["sqlite", "postgres"] if POSTGRES else ["sqlite"], indirect=True)


@pytest.fixture
def postgres_url():
    require(POSTGRES, "PostgreSQL is not set up: put a server's URL in COMPANION_TEST_POSTGRES")
    url, name = locate(".", POSTGRES).url, f"test_{secrets.token_hex(6)}"
    with create_engine(url, isolation_level="AUTOCOMMIT", poolclass=NullPool).connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name}")
        yield url.set(database=name).render_as_string(hide_password=False)
        connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def database_url(request):
    return request.getfixturevalue("postgres_url") if getattr(request, "param", "") == "postgres" else None


@pytest.fixture
def some_database(request):
    """PostgreSQL where there is one, since it refuses values that SQLite takes."""
    return request.getfixturevalue("postgres_url") if POSTGRES else None


@pytest.fixture(scope="session")
def prepared(tmp_path_factory):
    """A folder with what every new app would else make again: an empty database, and compiled templates."""
    folder = tmp_path_factory.mktemp("prepared")
    with create_app({"DATA": folder, "AUTOMATIC_BACKUPS": False}).app_context():
        db.engine.dispose()
    return folder


@pytest.fixture
def make_app(tmp_path, prepared):
    apps = []

    def make(folder="data", **config):
        location = locate(tmp_path / folder, config.get("DATABASE_URL"))
        if location.file and not location.folder.exists():
            location.make_folder()
            shutil.copy(prepared / location.file.name, location.file)
        apps.append(create_app({"DATA": location.folder, "TESTING": True, **config}))
        apps[-1].jinja_env.bytecode_cache = FileSystemBytecodeCache(prepared)
        return apps[-1]

    yield make
    for app in apps:
        with app.app_context():
            db.engine.dispose()


@pytest.fixture(scope="session")
def shared_app(tmp_path_factory, prepared):
    app = create_app({"DATA": tmp_path_factory.mktemp("shared"), "TESTING": True, "PER_MINUTE": NO_RATES})
    app.jinja_env.bytecode_cache = FileSystemBytecodeCache(prepared)
    yield app
    with app.app_context():
        db.engine.dispose()


@pytest.fixture
def app(request, make_app, database_url):
    if request.node.get_closest_marker("shares_app") and not database_url:
        return request.getfixturevalue("shared_app")
    return make_app(DATABASE_URL=database_url)


@pytest.fixture
def host(app):
    return Person(app)


@pytest.fixture
def guest(app):
    return Person(app)


@pytest.fixture
def server(tmp_path, database_url):
    with Server(tmp_path / "data", COMPANION_DATABASE_URL=database_url) as running:
        yield running


@cache
def has_pango():
    return subprocess.run([sys.executable, "-c", "import weasyprint"], capture_output=True).returncode == 0


@pytest.fixture
def pango():
    require(has_pango(), "Pango is not installed, so no PDF can be made")
