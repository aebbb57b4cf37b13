"""Starts PostgreSQL, Redis and workers for one KB on this machine's loopback."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import msgspec
import tomlkit
import yaml

from strata_resources.activity import activities
from strata_resources.errors import StrataError
from strata_resources.files import read_json, replacing, write_bytes
from strata_resources.store import KnowledgeBase

HOST = "127.0.0.1"
START_SECONDS = 120
DEBIAN_POSTGRES = Path("/usr/lib/postgresql")


class Servers(msgspec.Struct):
    postgres_port: int
    redis_port: int
    password: str


@contextmanager
def stack(kb: Path | str, workers: int = 2) -> Iterator[list[subprocess.Popen[bytes]]]:
    """Runs the stack until the block ends, and yields its workers. strata.toml is set to use it, and stays so."""
    opened = KnowledgeBase.create(kb)
    if activities(opened):
        raise StrataError(f"A run is in progress on {opened.root}. Start the stack when it has ended.")
    home = opened.root / "stack"
    write_bytes(home / ".gitignore", b"*\n")  # it holds the password, and teams keep the KB's settings in git
    if not (file := home / "servers.json").exists():
        _secret(file, msgspec.json.encode(Servers(_free_port(), _free_port(), secrets.token_hex(16))).decode())
    servers = read_json(file, Servers)
    with ExitStack() as running:
        _start_postgres(running, home, servers)
        _start_redis(running, home, servers)
        _configure(opened, home, servers, workers)
        from dagster_project.instance import open_instance
        from dagster_project.workers import count_workers

        configured = KnowledgeBase.open(kb)
        with open_instance(configured):  # creates the tables before the workers can race to
            command = [sys.executable, "-m", "strata", "worker", "--kb", str(opened.root)]
            started = [_start(running, command, home / f"worker-{number}.log") for number in range(workers)]
        while count_workers(configured, workers) < workers:
            if any(worker.poll() is not None for worker in started):
                raise StrataError(f"A worker did not start. Its log is in {home}.")
        yield started


def _start_postgres(running: ExitStack, home: Path, servers: Servers) -> None:
    programs = _program("initdb", "postgresql", *sorted(DEBIAN_POSTGRES.glob("*/bin"), reverse=True)).parent
    data = home / "postgres"
    owner: dict[str, Any] = (
        {"user": "postgres", "group": "postgres", "cwd": "/"} if os.geteuid() == 0 else {}
    )  # it refuses root
    if not (data / "PG_VERSION").exists():
        data.mkdir(mode=0o700, exist_ok=True)
        password = _secret(home / "password", servers.password)
        if owner:
            for path in (data, password):
                shutil.chown(path, "postgres", "postgres")
        command: list[str | Path] = [
            programs / "initdb",
            data,
            "-U",
            "strata",
            "-A",
            "scram-sha-256",
            "-E",
            "UTF8",
            f"--pwfile={password}",
        ]
        made = subprocess.run(command, capture_output=True, text=True, **owner)
        password.unlink()
        if made.returncode:
            raise StrataError(f"PostgreSQL could not make {data}: {made.stderr.strip()}")
    command = [programs / "postgres", "-D", data, "-h", HOST, "-p", str(servers.postgres_port), "-k", ""]
    server = _start(running, command, home / "postgres.log", signal.SIGINT, **owner)
    _await(server, [programs / "pg_isready", "-q", "-h", HOST, "-p", str(servers.postgres_port)], home / "postgres.log")


def _start_redis(running: ExitStack, home: Path, servers: Servers) -> None:
    program = _program("redis-server", "redis-server")
    lines = f'bind {HOST}\nport {servers.redis_port}\nrequirepass {servers.password}\nsave ""\n'
    settings = _secret(home / "redis.conf", lines)
    server = _start(running, [program, settings], home / "redis.log")
    _await(
        server, [program.with_name("redis-cli"), "-h", HOST, "-p", str(servers.redis_port), "ping"], home / "redis.log"
    )


def _configure(kb: KnowledgeBase, home: Path, servers: Servers, workers: int) -> None:
    from dagster_project.instance import STOCK_SETTINGS

    instance = yaml.safe_load(STOCK_SETTINGS.read_bytes())
    del instance["event_log_storage"]
    url = f"postgresql+psycopg2://strata:{servers.password}@{HOST}:{servers.postgres_port}/postgres"
    _secret(home / "dagster.yaml", yaml.safe_dump(instance | {"storage": {"postgres": {"postgres_url": url}}}))
    _secret(home / "broker", f"redis://:{servers.password}@{HOST}:{servers.redis_port}/0")
    settings = tomlkit.parse(kb.settings_file.read_text(encoding="utf-8-sig"))
    settings.setdefault("operations", {}).update(instance=home.name, broker=f"{home.name}/broker", workers=workers)
    write_bytes(kb.settings_file, tomlkit.dumps(settings).encode())


def _secret(file: Path, text: str) -> Path:
    with replacing(file) as aside:
        aside.touch(mode=0o600)
        aside.write_text(text, encoding="utf-8")
    return file


def _start(
    running: ExitStack, command: list[Any], log: Path, stop: int = signal.SIGTERM, **options: Any
) -> subprocess.Popen[bytes]:
    with log.open("ab") as output:
        # A session of its own, so that Ctrl-C stops the workers first and the servers last.
        process = subprocess.Popen(command, stdout=output, stderr=output, start_new_session=True, **options)
    running.enter_context(process)
    running.callback(process.send_signal, stop)
    return process


def _await(server: subprocess.Popen[bytes], probe: list[Any], log: Path) -> None:
    deadline = time.monotonic() + START_SECONDS
    while subprocess.run(probe, capture_output=True).returncode:
        if server.poll() is not None or time.monotonic() > deadline:
            raise StrataError(f"A server did not start. See {log}.")
        time.sleep(0.1)


def _program(name: str, package: str, *folders: Path) -> Path:
    if found := shutil.which(name, path=os.pathsep.join([*map(str, folders), os.environ.get("PATH", "")])):
        return Path(found)
    raise StrataError(f"{name} is not installed. On Debian: apt-get install {package}")


def _free_port() -> int:
    with socket.create_server((HOST, 0)) as listening:
        return int(listening.getsockname()[1])
