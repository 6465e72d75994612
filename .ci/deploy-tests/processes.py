"""Starts programs, and waits for what they do."""

import os
import socket
import ssl
import subprocess
import tempfile
import time
import urllib.error
import urllib.request
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LAUNCHER = ROOT / "cli/src/main/bin/semel"
ROLES = ["ingest", "dedup", "ledger", "api", "forward"]
# These JVMs live for seconds, and the optimising compiler would only slow their start.
QUICK_START = "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=128m"
ENVIRONMENT = {
    "JAVA_OPTS": QUICK_START,
    "PATH": os.environ["PATH"],
    "JAVA_HOME": os.environ.get("JAVA_HOME", ""),
    "SEMEL_JAR": str(ROOT / "cli/target/semel.jar"),
}

if [name for _, name in socket.if_nameindex()] != ["lo"]:
    raise SystemExit("These tests need a network with loopback alone. Run them through .ci/deploy.")


def run(*command, stdin=None, env=ENVIRONMENT):
    """Returns the standard output. A failure raises an AssertionError with all that was printed."""
    done = subprocess.run(command, input=stdin, env=env, text=True, capture_output=True, timeout=180)
    assert done.returncode == 0, f"{command[0]} exited with {done.returncode}: {done.stdout}{done.stderr}"
    return done.stdout


def until(what, condition):
    deadline = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Timed out waiting until {what}"
        time.sleep(0.2)
    return result


def status_of(url):
    """The HTTP status, or 0 without an answer. Like a kubelet, it does not verify a certificate."""
    try:
        with urllib.request.urlopen(url, timeout=5, context=ssl._create_unverified_context()) as answer:
            return answer.status
    except urllib.error.HTTPError as refusal:
        return refusal.code
    except OSError:
        return 0


def scratch_folder(add_cleanup):
    folder = tempfile.TemporaryDirectory()
    add_cleanup(folder.cleanup)
    return Path(folder.name)


def make_certificate(folder):
    certificate, key = folder / "tls.crt", folder / "tls.key"
    run("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "30", "-subj", "/CN=localhost",
        "-addext", "subjectAltName=IP:127.0.0.1", "-out", certificate, "-keyout", key)
    return certificate, key


class Server:
    def __init__(self, add_cleanup, command, env=ENVIRONMENT):
        self.log = tempfile.TemporaryFile("a+")
        self.process = subprocess.Popen(command, env=env, cwd="/", stdout=self.log, stderr=self.log)
        add_cleanup(self.log.close)
        add_cleanup(self.stop)

    def output(self):
        self.log.seek(0)
        return self.log.read()

    def await_status(self, url, status):
        def answers():
            assert self.process.poll() is None, f"Exited with {self.process.returncode}: {self.output()[-3000:]}"
            return status_of(url) == status

        until(f"{url} answers {status}", answers)

    def stop(self):
        self.process.terminate()
        try:
            return self.process.wait(60)
        except subprocess.TimeoutExpired:
            self.process.kill()
            return self.process.wait()
