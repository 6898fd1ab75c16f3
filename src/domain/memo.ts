/** Remembers what `work` gives for each text. After `limit` texts it starts afresh, so that memory stays bounded. */
export function memoized<T extends {}>(limit: number, work: (text: string) => T): (text: string) => T {
  const answers = new Map<string, T>();
  return (text) => {
    const known = answers.get(text);
    if (known !== undefined) return known;
    if (answers.size >= limit) answers.clear();
    // A copy, since a slice would keep the whole record that it was cut from in memory.
    const copy = ` ${text}`.slice(1);
    const answer = work(copy);
    answers.set(copy, answer);
    return answer;
  };
}
