"""A real `whowrote serve` on a free loopback port."""

import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def serving(*options, log=None):
    """Yield the server's address."""
    command = [Path(sys.executable).with_name("whowrote"), "serve", "--port=0", "--model=fast"]
    with subprocess.Popen([*command, *options], stdout=subprocess.PIPE, stderr=log) as server:
        try:
            yield re.search(r"http\S+", server.stdout.readline().decode())[0]
        finally:
            server.terminate()
        assert not server.stdout.read()
