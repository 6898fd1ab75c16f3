/** Rounding never turns "almost all" into 100% or "a few" into 0%. */
export function percent(share: number): string {
  const isNearAnEnd = share > 0 && share < 1 && Math.min(share, 1 - share) < 0.0005;
  if (isNearAnEnd) return share < 0.5 ? '<0.1%' : '>99.9%';
  return `${(share * 100).toFixed(1)}%`;
}

export function formatNumber(value: number): string {
  return value.toLocaleString('en-US', { maximumFractionDigits: value < 1 ? 2 : 1 });
}

export function plural(value: number, one: string, many = `${one}s`): string {
  return `${formatNumber(value)} ${value === 1 ? one : many}`;
}

/** An ISO time to the minute. Every time that we show is in UTC. */
export function formatTime(iso: string): string {
  return iso.slice(0, 16).replace('T', ' ');
}

/** A length of time in its largest natural unit. */
export function formatDuration(milliseconds: number): string {
  const minutes = milliseconds / 60_000;
  if (minutes < 90) return plural(Math.max(1, Math.round(minutes)), 'minute');
  return minutes < 48 * 60 ? plural(Math.round(minutes / 60), 'hour') : plural(Math.round(minutes / 1440), 'day');
}

/** A change in a rate, with its sign. */
export function points(change: number): string {
  return `${(change * 100).toLocaleString('en-US', { maximumFractionDigits: 1, signDisplay: 'exceptZero' })} points`;
}
