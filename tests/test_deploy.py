"""The hub's configuration, the scripts beside it, and Binder. benchmarks/hub.py runs a real hub."""

import importlib
import json
import os
import pkgutil
import runpy
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
from packaging.specifiers import SpecifierSet
from traitlets.config import Config

from helpers.course.layout import CHECKOUT, CourseError

DEPLOY, BINDER = CHECKOUT / "deploy", CHECKOUT / "binder"

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="The hub runs on Linux")


@pytest.fixture
def script(monkeypatch):
    """Import a module of deploy/."""
    monkeypatch.syspath_prepend(DEPLOY)
    return importlib.import_module


@pytest.fixture
def accounts(monkeypatch, tmp_path):
    """A stand-in for the system's accounts, holding root, ada and bo."""
    table = {
        name: SimpleNamespace(pw_uid=number, pw_dir=str(tmp_path / name))
        for name, number in [("root", 0), ("ada", 1001), ("bo", 1002)]
    }
    for name in table:
        (tmp_path / name / "course" / "exercises").mkdir(parents=True)
    monkeypatch.setattr("pwd.getpwnam", table.__getitem__)
    return table


@pytest.fixture
def configure(script, tmp_path):
    """Load the configuration as JupyterHub does, for a given class list."""

    def load(students):
        (tmp_path / "students.txt").write_text(students, encoding="utf-8")
        config, path = Config(), shutil.copy(DEPLOY / "jupyterhub_config.py", tmp_path)
        runpy.run_path(path, {"get_config": lambda: config})
        return config

    return load


def test_only_the_class_logs_in_and_only_through_the_tls_proxy(configure):
    c = configure("\ufeffada\r\n\n# Tuesday's group\n bo  # late\nada\n")
    assert c.Authenticator == {"allowed_users": {"ada", "bo"}, "allow_existing_users": False}
    assert (c.JupyterHub.authenticator_class, c.JupyterHub.spawner_class) == ("pam", "localprocess")
    urls = [c.JupyterHub.bind_url, c.JupyterHub.hub_bind_url, c.ConfigurableHTTPProxy.api_url]
    assert {urlsplit(url).hostname for url in urls} == {"127.0.0.1"}
    assert f"reverse_proxy {urlsplit(urls[0]).netloc}" in (DEPLOY / "Caddyfile").read_text("utf-8")


@pytest.mark.parametrize(
    ("students", "cause"),
    [("# soon\n", "names nobody")]
    + [(f"bo\n{name}", "line 2") for name in ["Ada", "a b", "../a", "-r", "zoë", "a:b", "a" * 33]],
)
def test_a_bad_class_list_stops_the_hub(configure, students, cause):
    with pytest.raises(SystemExit, match=cause):
        configure(students)


def test_a_missing_class_list_is_named(script, tmp_path):
    with pytest.raises(CourseError, match=r"absent\.txt must list the class"):
        script("class_list").read_class_list(tmp_path / "absent.txt")


def test_a_server_starts_for_a_listed_student_alone_in_a_closed_home(configure, accounts, tmp_path):
    admit = configure("ada\nroot\nnew").Spawner.pre_spawn_hook

    def spawn(name):
        admit(SimpleNamespace(user=SimpleNamespace(name=name), environment={}))

    (tmp_path / "ada").chmod(0o755)
    spawn("ada")
    assert (tmp_path / "ada").stat().st_mode & 0o777 == 0o700
    for name, cause in [("bo", "not enrolled"), ("new", "not enrolled"), ("root", "system's own")]:
        with pytest.raises(CourseError, match=cause):
            spawn(name)


def test_the_memory_limit_is_enforced(configure):
    *limits, _ = configure("ada").Spawner.cmd
    done = subprocess.run([*limits, sys.executable, "-c", "bytes(3 * 10**9)"], capture_output=True)
    assert b"MemoryError" in done.stderr


def test_servers_get_the_settings_of_the_start_command(configure):
    options = dict(word.split("=", 1) for word in configure("ada").Spawner.args)
    settings = json.loads(Path(options["--LabApp.app_settings_dir"], "overrides.json").read_bytes())
    notices = settings["@jupyterlab/apputils-extension:notification"]
    assert (notices["fetchNews"], notices["checkForUpdates"]) == ("false", False)
    assert callable(pkgutil.resolve_name(options["--ContentsManager.pre_save_hook"]))
    assert options["--KernelManager.transport"] == "ipc"


def test_enrolling_adds_only_new_accounts_and_keeps_passwords_private(
    script, accounts, monkeypatch, tmp_path
):
    enrol, calls, passwords = script("enrol"), [], tmp_path / "passwords.txt"
    monkeypatch.setattr(enrol, "_run", lambda command, given="": calls.append((command, given)))
    with pytest.raises(CourseError, match="system's own"):
        enrol.enrol(["cy", "root"], passwords)
    assert calls == []
    enrol.enrol(["ada", "cy"], passwords)
    enrol.enrol(["di"], passwords)
    assert [command[-1] for command, _ in calls] == ["cy", "chpasswd", "di", "chpasswd"]
    assert passwords.read_text("utf-8").split() == [given for _, given in calls if given]
    assert passwords.stat().st_mode & 0o777 == 0o600


def test_collecting_takes_each_students_own_files_and_nothing_else(
    script, accounts, monkeypatch, tmp_path, capsys
):
    collect, target = script("collect"), tmp_path / "week 3"
    monkeypatch.setattr(collect, "account", accounts.get)
    monkeypatch.setattr(collect, "LARGEST_NOTEBOOK_MB", 1)
    accounts["ada"].pw_uid, accounts["bo"].pw_uid = os.getuid(), os.getuid() + 1
    ada, bo = (tmp_path / name / "course" / "exercises" for name in ("ada", "bo"))
    for name in ("03_map.ipynb", "03_notes.txt", "04_posterior.ipynb"):
        (ada / name).write_bytes("θ".encode())
    (ada / "03_huge.ipynb").write_bytes(bytes(10**6 + 1))
    (ada / "03_link.ipynb").symlink_to(ada / "03_map.ipynb")
    os.mkfifo(ada / "03_pipe.ipynb")
    bo.rmdir()
    bo.symlink_to(ada)

    collect.collect(["ada", "bo", "cy"], target, "03*")
    found = {path.relative_to(target).as_posix() for path in target.rglob("*")}
    assert found == {"ada", "ada/03_map.ipynb", "bo", "cy"}
    assert (target / "ada" / "03_map.ipynb").read_bytes() == "θ".encode()
    said = capsys.readouterr().out
    for words in ("larger than 1 MB", "is a link", "not this student's own", "no such account"):
        assert words in said
    with pytest.raises(CourseError, match="exists"):
        collect.collect(["ada"], target)


def test_binder_installs_this_project_on_a_python_that_it_supports(tmp_path):
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text("utf-8"))["project"]
    version = (BINDER / "runtime.txt").read_text("utf-8").strip().removeprefix("python-")
    assert version in SpecifierSet(project["requires-python"])
    lines = (BINDER / "requirements.txt").read_text("utf-8").splitlines()
    assert [line for line in lines if not line.startswith("#")] == ["-e ."]
    environment = os.environ | {"NB_PYTHON_PREFIX": str(tmp_path)}
    subprocess.run(["bash", BINDER / "postBuild"], cwd=CHECKOUT, env=environment, check=True)
    assert (tmp_path / "share/jupyter/lab/settings/overrides.json").is_file()
