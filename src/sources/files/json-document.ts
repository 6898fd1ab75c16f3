import { Tokenizer, TokenType } from '@streamparser/json';
import type { Delivery } from '../../domain/delivery.ts';
import { ceilingOf } from '../../record/attachments.ts';
import { tooLarge } from '../../record/invalid.ts';
import type { Chunks } from './bytes.ts';
import { deliveryWithin } from './json-lines.ts';

/** Keeps each number as it was written, since a long one does not survive parsing. */
class VerbatimTokenizer extends Tokenizer {
  lastNumber = '';

  protected override parseNumber(text: string): number {
    this.lastNumber = text;
    return 0;
  }
}

/**
 * Reads an array, or a run of values over many lines. Each item is handed on as text, like a line of JSON Lines. With
 * `listKey` the values are an API's pages, and the items are in the list under that key.
 */
export async function* readJsonDocument(chunks: Chunks, maxBytes: number, listKey?: string): AsyncIterable<Delivery[]> {
  const tokenizer = new VerbatimTokenizer();
  const batch: Delivery[] = [];
  let inArray = false;
  let depth = 0;
  let count = 0;
  let text = '';
  const ceiling = ceilingOf(maxBytes);
  const page = { depth: 0, lastString: '' };

  tokenizer.onToken = ({ token, value }) => {
    const opens = token === TokenType.LEFT_BRACE || token === TokenType.LEFT_BRACKET;
    const closes = token === TokenType.RIGHT_BRACE || token === TokenType.RIGHT_BRACKET;
    if (listKey && !inArray) {
      inArray = token === TokenType.LEFT_BRACKET && page.depth === 1 && page.lastString === listKey;
      if (!inArray) page.depth += Number(opens) - Number(closes);
      if (token === TokenType.STRING) page.lastString = String(value);
      return;
    }
    if (depth === 0) {
      if (token === TokenType.COMMA) return;
      if (token === (inArray ? TokenType.RIGHT_BRACKET : TokenType.LEFT_BRACKET)) {
        inArray = !inArray;
        return;
      }
    }
    depth += Number(opens) - Number(closes);
    if (depth < 0) throw new SyntaxError();
    if (text.length <= ceiling) {
      if (token === TokenType.STRING) text += JSON.stringify(value);
      // The space keeps two numbers with no comma between them from becoming one.
      else text += token === TokenType.NUMBER ? `${tokenizer.lastNumber} ` : String(value);
    }
    if (depth > 0) return;
    count += 1;
    const place = `item ${count}`;
    batch.push(text.length > ceiling ? { place, ...tooLarge(maxBytes) } : deliveryWithin(place, text, maxBytes));
    text = '';
  };

  function* feed(chunk?: Buffer): Iterable<Delivery[]> {
    let broken = false;
    try {
      if (chunk) tokenizer.write(chunk);
      else tokenizer.end();
    } catch {
      // The tokenizer's message quotes the text.
      broken = true;
    }
    yield batch.splice(0);
    if (broken || (!chunk && (inArray || depth > 0 || page.depth > 0))) {
      const cause = chunk ? 'is not valid UTF-8 JSON' : 'is cut short';
      throw new Error(`item ${count + 1} ${cause}, so nothing after it can be read; mend it, or export JSON Lines`);
    }
  }

  for await (const chunk of chunks) yield* feed(chunk);
  yield* feed();
}
