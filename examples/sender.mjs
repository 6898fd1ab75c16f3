// Sends records to shadoweval without ever making the agent wait. Copy it into your project.
import { setTimeout as sleep } from 'node:timers/promises';

const BATCH = 500;
const BATCH_SIZE = 4_000_000;

export class Sender {
  /** Records that were given up: the queue was full, the monitor refused them, or time ran out at `close`. */
  dropped = 0;
  #queue = [];
  #size = 0;
  #stop = new AbortController();
  #sending;

  constructor(url, { token, maxRecords = 10_000, maxSize = 32_000_000 } = {}) {
    Object.assign(this, { url: `${url}/v1/interactions`, maxRecords, maxSize });
    this.headers = { 'content-type': 'application/x-ndjson', ...(token && { authorization: `Bearer ${token}` }) };
  }

  /** Returns at once, and never throws. */
  send(record) {
    try {
      const line = JSON.stringify({ timestamp: Date.now(), ...record });
      const isFull = this.#queue.length >= this.maxRecords || this.#size + line.length > this.maxSize;
      if (isFull || this.#stop.signal.aborted) return void this.dropped++;
      this.#queue.push(line);
      this.#size += line.length;
      this.#sending ??= this.#drain();
    } catch {
      this.dropped++;
    }
  }

  /** Call it as the agent shuts down. It sends what is left, for at most `ms`. */
  async close(ms = 2000) {
    const timer = setTimeout(() => this.#stop.abort(), ms);
    await this.#sending;
    clearTimeout(timer);
    this.#stop.abort();
  }

  async #drain() {
    const { signal } = this.#stop;
    let pause = 100;
    while (this.#queue.length > 0 && !signal.aborted) {
      await sleep(pause, undefined, { signal }).catch(() => {});
      const batch = [];
      let size = 0;
      for (const line of this.#queue) {
        if (batch.length === BATCH || size > BATCH_SIZE) break;
        batch.push(line);
        size += line.length;
      }
      pause = await this.#post(batch);
      if (pause > 0) continue;
      this.#queue.splice(0, batch.length);
      this.#size -= size;
    }
    this.dropped += this.#queue.splice(0).length;
    this.#sending = undefined;
  }

  /** Gives the milliseconds after which to send the batch again, or 0 if it is done with. A repeat does no harm. */
  async #post(batch) {
    try {
      const signal = AbortSignal.any([this.#stop.signal, AbortSignal.timeout(10_000)]);
      const response = await fetch(this.url, { method: 'POST', headers: this.headers, body: batch.join('\n'), signal });
      const answer = await response.text();
      if (response.status >= 500 || response.status === 429)
        return 1000 * (Number(response.headers.get('retry-after')) || 1);
      this.dropped += response.ok ? JSON.parse(answer).rejected.length : batch.length;
      return 0;
    } catch {
      return 1000;
    }
  }
}
