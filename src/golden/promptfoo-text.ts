/** Where Nunjucks would start a tag or a comment, or end a comment. */
const LIVE = /\{(?=[{%#])|#(?=\})/g;
const NOTHING = '{{ "" }}';

/**
 * Promptfoo loads a string that starts with `file://` or `package:`, drops a last line break, and renders the rest as a
 * template. This is the template that renders as the text itself. Ordinary text is left as it is.
 */
export function inertText(text: string): string {
  return text
    .replace(LIVE, '{{ "$&" }}')
    .replace(/^(?=file:|package:)/, NOTHING)
    .replace(/(?<=\n)$/, NOTHING);
}

/** JSON text with nothing for Nunjucks in it. As a structure, its `$ref` keys and `file://` strings would be followed. */
export function inertJson(value: unknown): string {
  return JSON.stringify(value).replace(LIVE, (live) => (live === '{' ? '\\u007b' : '\\u0023'));
}
