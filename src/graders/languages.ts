import { foldText } from '../domain/spelling.ts';

/** Words that are common in one language and rare in the others of its alphabet. */
const COMMON_WORDS = {
  en: 'the and you your is are to of for with that this it have has been will would can cannot could not what which how why when where please thanks thank my be we our from at on any there here hello hi yes need want get sorry now if or i',
  es: 'el los las del es y usted puedo puede gracias hola cuenta muy pero qué cuál cómo quiero necesito sus hay tiene tengo ayuda también',
  fr: 'les des est et vous votre vos je pas une pour avec dans merci bonjour sur nous mon été du au ce qui quel',
  de: 'der das und ist sie ihr ihre ich nicht ein eine für mit bitte danke ihnen mein meine wie wurde zu auf kann haben',
  pt: 'não você uma obrigado obrigada olá seu meu minha com é são foi posso quero em ao qual',
  it: 'che di è per sono grazie ciao mio suo della gli questo può vorrei il non tuo stato',
};

const SCRIPTS = {
  ru: /[а-яіїєґәғқңөұүһў]/,
  ja: /[\u3040-\u30ff]/,
  zh: /[\u4e00-\u9fff]/,
  ko: /[\uac00-\ud7af]/,
  ar: /[\u0620-\u064a]/,
  he: /[\u05d0-\u05ea]/,
  el: /[α-ω]/,
  hi: /[\u0900-\u097f]/,
  th: /[\u0e00-\u0e7f]/,
};

export const LANGUAGES = [...Object.keys(COMMON_WORDS), ...Object.keys(SCRIPTS), 'uk', 'kk'];

const LANGUAGE_OF = new Map(
  Object.entries(COMMON_WORDS).flatMap(([language, words]) => words.split(' ').map((word) => [word, language])),
);
const BY_SCRIPT = Object.entries(SCRIPTS);
const NOT_PROSE = /```[^`]*(?:```|$)|`[^`\n]*`|https?:\/\/\S*|\[\w{1,40}\]/g;
const QUOTED = /"[^"]{0,1000}"|«[^«»]{0,1000}»|[“„][^“”„]{0,1000}[”“]|^>.*/gm;
/** Clipped English drops its common words, but keeps its endings. A capital would make the word a name. */
const CLIPPED_ENGLISH =
  /[A-Za-z],? (?:[a-z]{3,20}(?:ed|ing|ful|ly)|[A-Za-z]{2,6}day|tomorrow|sent|paid)\b|\b[A-Z][a-z]{2,20}(?:ed|ing) [a-z]{2}/;
const WORD = /[\w\u00c0-\u1fff\u3040-\ud7af]+/g;
const LATIN = /^[a-zß-ÿ]+$/;
/** The opening of a text is enough, and bounds the work. */
const SAMPLE = 1500;

/** Undefined when there is too little to go on: "OK", an id, a product's name. */
export function languageOf(written: string): string | undefined {
  const prose = written.replace(NOT_PROSE, ' ').slice(0, SAMPLE);
  // What is quoted is someone else's wording, unless the quotes are around the whole message.
  const unquoted = prose.replace(QUOTED, ' ');
  const own = /\p{L}/u.test(unquoted) ? unquoted : prose;
  const text = foldText(own);
  const votes = new Map<string, number>();
  let latinWords = 0;
  for (const word of text.match(WORD) ?? []) {
    const isLatin = LATIN.test(word);
    if (isLatin) latinWords++;
    // Names and terms stay Latin in any language, so only common words vote for one. They are a third of its prose.
    const language = isLatin ? LANGUAGE_OF.get(word) : BY_SCRIPT.find(([, script]) => script.test(word))?.[0];
    const weight = isLatin ? 2 : language === 'zh' || language === 'ja' || language === 'th' ? word.length / 2 : 1;
    if (language) votes.set(language, (votes.get(language) ?? 0) + weight);
  }
  if (votes.size === 0) return CLIPPED_ENGLISH.test(own) ? 'en' : undefined;
  const [[language, most] = [], [, next = 0] = []] = [...votes].sort((a, b) => b[1] - a[1]);
  if (!language || !most || most === next) return undefined;
  if (language in COMMON_WORDS) return latinWords >= 2 && most * 4 >= latinWords - 4 ? language : undefined;
  if (most * 5 < latinWords) return undefined;
  if (language === 'zh' && votes.has('ja')) return 'ja';
  if (language !== 'ru') return language;
  const count = (letters: RegExp): number => text.match(letters)?.length ?? 0;
  if (count(/[әғқңөұүһ]/g) * 5 > most) return 'kk';
  return count(/[іїєґ]/g) > count(/[ыэъ]/g) && count(/[іїєґ]/g) * 10 > most ? 'uk' : 'ru';
}
