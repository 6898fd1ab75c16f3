import { parseIfJson } from '../../domain/json.ts';

/** In backticks or quotes a tag is being spoken of. */
const TAG = /(?<![`'"])<(think|thinking)>|<\/(?:think|thinking)>(?![`'"])|```/g;
/** These may be an answer's own markup, so they count only at its start. */
const LEADING =
  /^\s*(?:<(reasoning|thought)>[\s\S]*?(?:<\/\1>|$)|\[THINK\][\s\S]*?(?:\[\/THINK\]|$)|◁think▷[\s\S]*?(?:◁\/think▷|$)|(?:<\|start\|>assistant)?<\|channel\|>analysis[\s\S]*?(?:<\|channel\|>final<\|message\|>|$)|<\|channel>thought[\s\S]*?(?:<channel\|>|$))\s*/;
/** gpt-oss's channels, from a server that drops the special tokens between their names. */
const BARE_CHANNELS =
  /^\s*(?:(?:assistant)?(?:analysis|commentary)[\s\S]*?assistantfinal|assistantfinal|(?:assistant)?analysis(?:The|We|User|Need|I) [\s\S]*)\s*/;

/** What an agent said, without the thoughts that its server left in the text. */
export function withoutThoughts(written: string): string {
  const text = written.replace(LEADING, '').replace(BARE_CHANNELS, '');
  if (!(text.includes('<think') || text.includes('</think')) || parseIfJson(text) !== text) return text;
  const isInSentence = (tag: string, at: number): boolean =>
    text[at - 1] === ' ' && /^ \p{Ll}/u.test(text.slice(at + tag.length, at + tag.length + 2));
  let kept = '';
  let from = 0;
  let state: 'speaking' | 'thinking' | 'quoting' = 'speaking';
  for (const { 0: tag, 1: opens, index } of text.matchAll(TAG)) {
    if (tag === '```') {
      if (state !== 'thinking') state = state === 'quoting' ? 'speaking' : 'quoting';
    } else if (opens && state === 'speaking') {
      kept += text.slice(from, index);
      from = index;
      state = 'thinking';
    } else if (!opens && (state === 'thinking' || (state === 'speaking' && from === 0 && !isInSentence(tag, index)))) {
      // Where the chat template opens the thought, only its closing tag is in the text.
      from = index + tag.length;
      state = 'speaking';
    }
  }
  // A thought that is never closed counts only at the start. Elsewhere it would hide a reply's end from the graders.
  const isCutShort = state === 'thinking' && kept.trim() === '';
  const reply = isCutShort ? '' : kept + text.slice(from);
  return reply.length === text.length ? text : reply.trim();
}
