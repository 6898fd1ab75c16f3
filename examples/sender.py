"""Sends records to shadoweval without ever making the agent wait. Copy it into your project."""

import atexit
import json
import threading
import time
import urllib.error
import urllib.request
from collections import deque
from itertools import islice

BATCH = 500
BATCH_SIZE = 4_000_000


class Sender:
    """Make it after any fork: its thread does not survive one."""

    def __init__(self, url, token=None, max_records=10_000, max_size=32_000_000):
        # Records that were given up: the queue was full, the monitor refused them, or time ran out at close.
        self.dropped = 0
        self._url = f"{url}/v1/interactions"
        self._headers = {"Content-Type": "application/x-ndjson"}
        if token:
            self._headers["Authorization"] = f"Bearer {token}"
        self._max_records, self._max_size = max_records, max_size
        self._queue, self._size, self._closed = deque(), 0, False
        self._changed = threading.Condition()
        threading.Thread(target=self._drain, daemon=True).start()
        atexit.register(self.close)

    def send(self, record):
        """Returns at once, and never raises."""
        try:
            line = json.dumps({"timestamp": time.time(), **record}, default=str).encode()
        except Exception:
            line = None
        with self._changed:
            full = len(self._queue) >= self._max_records
            if line is None or full or self._closed or self._size + len(line) > self._max_size:
                self.dropped += 1
                return
            self._queue.append(line)
            self._size += len(line)
            self._changed.notify_all()

    def close(self, seconds=2):
        """Sends what is left, for at most so long. It also runs at exit."""
        with self._changed:
            self._changed.wait_for(lambda: not self._queue, seconds)
            self._closed = True
            self.dropped += len(self._queue)
            self._queue.clear()

    def _drain(self):
        while True:
            batch, size = [], 0
            with self._changed:
                self._changed.wait_for(lambda: self._queue)
                for line in islice(self._queue, BATCH):
                    if size > BATCH_SIZE:
                        break
                    batch.append(line)
                    size += len(line)
            refused = self._post(batch)
            with self._changed:
                if self._closed:
                    return
                for _ in batch:
                    self._queue.popleft()
                self._size -= size
                self.dropped += refused
                self._changed.notify_all()

    def _post(self, batch):
        """Tries until the monitor answers, and gives the number that it refused. A repeat does no harm."""
        while not self._closed:
            pause = "1"
            try:
                request = urllib.request.Request(self._url, b"\n".join(batch), self._headers)
                with urllib.request.urlopen(request, timeout=10) as response:
                    return len(json.load(response)["rejected"])
            except urllib.error.HTTPError as error:
                if error.code < 500 and error.code != 429:
                    break
                pause = error.headers.get("Retry-After", pause)
            except Exception:
                pass
            time.sleep(int(pause) if pause.isdigit() else 1)
        return len(batch)
