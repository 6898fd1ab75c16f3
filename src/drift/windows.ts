/**
 * Every window ends now and starts two or three multiples of 2^j minutes back, for j = 0..14: from 3 minutes to
 * 45 days. So the only past moments that matter are the last four multiples of each 2^j, called marks.
 */
const TOP_LEVEL = 14;
const TOP_SIZE = 1 << TOP_LEVEL;

/** A level's even multiples belong to the level above, which leaves it two marks. The top level keeps four. */
export const SLOTS = 2 * TOP_LEVEL + 4;

export interface Window {
  from: number;
  /** Where a counter keeps the mark for `from`. */
  slot: number;
}

/** A new mark takes the slot of the one that it makes useless. */
export function slotOf(mark: number): number {
  const bits = mark | TOP_SIZE;
  const level = 31 - Math.clz32(bits & -bits);
  return 2 * level + (level < TOP_LEVEL ? (mark >> (level + 1)) & 1 : (mark >> level) & 3);
}

/** Writes into `marks` those in use at `now` that are later than `after`, in no order, and says how many. */
export function marksBetween(after: number, now: number, marks: Float64Array): number {
  let count = 0;
  for (let size = 1; size <= TOP_SIZE; size *= 2) {
    const last = now - (now & (size - 1));
    if (last <= after) break;
    const top = size === TOP_SIZE;
    const end = Math.max(after, last - 4 * size);
    for (let mark = top || last & size ? last : last - size; mark > end; mark -= top ? size : 2 * size) {
      marks[count++] = mark;
    }
  }
  return count;
}

/** The windows that end with `minute`, shortest first. */
export function windowsAt(minute: number): Window[] {
  const windows: Window[] = [];
  for (let size = 1; size <= TOP_SIZE; size *= 2) {
    for (let back = 2; back <= 3; back++) windows.push(windowAt(minute, size, back));
  }
  return windows;
}

export function longestWindowAt(minute: number): Window {
  return windowAt(minute, TOP_SIZE, 3);
}

function windowAt(minute: number, size: number, back: number): Window {
  const from = minute - (minute & (size - 1)) - back * size;
  return { from, slot: slotOf(from) };
}
