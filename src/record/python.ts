/** A string in either quotes, or any other word. */
const TOKEN = /'[^'\\]*(?:\\[\s\S][^'\\]*)*'?|"[^"\\]*(?:\\[\s\S][^"\\]*)*"?|[A-Za-z]+|[()]/g;
const WORDS: Record<string, string> = { True: 'true', False: 'false', None: 'null', nan: 'null', '(': '[', ')': ']' };
const ESCAPE = /\\(?:x([\da-f]{2})|u([\da-f]{4})|U(000[\da-f]{5})|([\s\S]))/g;
const CONTROLS: Record<string, string> = { n: '\n', r: '\r', t: '\t' };

function stringOf(token: string): string {
  return token.slice(1, -1).replace(ESCAPE, (_all, byte?: string, unit?: string, point?: string, plain = '') => {
    const code = byte ?? unit ?? point;
    return code ? String.fromCodePoint(Number.parseInt(code, 16)) : (CONTROLS[plain] ?? plain);
  });
}

/** A list or a dict as Python prints it, which is how pandas fills a CSV cell, rewritten as JSON. */
export function pythonAsJson(text: string): string | undefined {
  if (!/^\s*(?:\[\s*){0,2}(?:\[\s*(?:\(\s*)?["']|\{\s*')/.test(text)) return undefined;
  let stringEnd = -1;
  return text.replace(TOKEN, (token, at: number) => {
    if (!/^['"]/.test(token)) return Object.hasOwn(WORDS, token) ? (WORDS[token] ?? token) : token;
    // NumPy leaves out the commas.
    const comma = stringEnd >= 0 && text.slice(stringEnd, at).trim() === '' ? ',' : '';
    stringEnd = at + token.length;
    return comma + JSON.stringify(stringOf(token));
  });
}
