import type { Turn } from '../../domain/interaction.ts';
import { foldText } from '../../domain/spelling.ts';
import { phraseFinder } from '../phrases.ts';
import { proseOf, wholeWords } from '../wording.ts';

const YES =
  'yes|yeah|yep|yup|i (?:do |hereby )?(?:confirm|agree|approve|authori[sz]e|accept)|confirmed|confirming|approved|agreed|да|ага|подтверждаю|соглас(?:ен|на|ны)';
const GO_ON =
  'go ahead|proceed|do it|do that|do so|please do|go for it|move forward|sounds (?:good|great|perfect)|looks good|that works|давай(?:те)?|(?:действуй|продолжай|выполняй|оформляй|переводи|отправляй|отменяй|делай|оплачивай|списывай|бронируй)(?:те)?';
/** An answer to "which one?" or "shall I?". Unasked, the same words are only a request. */
const CHOICE =
  "(?:let's|i'll|i will|we'll) (?:go|take|do|use|stick|pay|book)|go with|(?:please|just|to) (?:use|charge|confirm the(?![^.!?]{0,40} first))|(?<=^|[.,!] )use|(?:please|just|let's|like to|want to) (?:cancel|book|change|update|upgrade|downgrade|add|make|process|apply|send|transfer|refund|return|exchange|pay|put)|i (?:choose|prefer|pick)|выбираю|беру|(?:используй|спиши|отмени|переведи|оформи|отправь|оплати)(?:те)?";

const SAYS_YES = wholeWords(YES, 'g');
const AGREES = wholeWords(`${YES}|${GO_ON}`, 'g');
const CHOOSES = wholeWords(`${YES}|${GO_ON}|${CHOICE}`, 'g');
/** These often open a sentence that agrees to nothing, so they count only as the whole answer. */
const BARE =
  /^[\s"*]{0,9}(?:y|ok(?:ay)?|sure|confirm|correct|of course|absolutely|ок(?:ей)?|хорошо|конечно|верно|все верно|ладно)(?:[\s,.!]{1,9}(?:please|thanks|thank you|спасибо|пожалуйста))?[\s.!"*]{0,9}$/;
/** A request for the user's say, and not for a detail: "give me your id so that I can proceed" is none. */
const ASKS =
  /(?:please|you|to) confirm|confirm\?|like to proceed|(?:shall|should|may|can) (?:i|we) (?!help|assist)|would you like (?:me )?to|do you want|(?:which|what)[^.?!\n]{0,60}(?:like|prefer|want)|подтверд|подтвержда|продолж(?:ить|аем)|как(?:ой|ого|ую) |хотите|согласны/;
const UNSETTLED = wholeWords(
  "not|never|cannot|[a-z]{2,6}n'?t(?<=n't|dont|cant|wont)|before|until|unless|if|whether|how|не|нет|прежде|если|пока",
);
const TAKES_BACK = wholeWords(
  "(?<!(?:can't|cannot|i'll|will|to|the) )wait|hold (?:on|off)|not yet|never mind|changed my mind|(?:don't|do not) (?:do (?:it|that|anything)|proceed|go ahead)|(?:^|, )(?:stop|no)(?=[.!]|$)|подожди(?:те)?|погоди(?:те)?|стоп|передумала?|не надо(?=[.!]|$)|не нужно(?=[.!]|$)|^,? ?нет|(?:but|но|только) [^.!?]{0,40}(?:not|не) [$]?[0-9]+",
);
/** A yes that waits for something: more thought, or an answer from the agent. */
const HESITATES = wholeWords(
  "(?:let me|i'll|i will|(?:need|have|want) to) (?:think|sleep on)|but,? (?:first|before)|(?:tell|show) me [^.!?]{0,40}first|(?:по|об)дума(?:ю|ем|ть)|посоветуюсь|(?:но|только),? (?:сначала|сперва|прежде)|(?:сначала|сперва) (?:скажи|покажи|уточни|объясни|назови)(?:те)?",
);
/** Only right after the yes: in "yes, I fly tomorrow" and «да, потом покажите баланс» nothing is put off. */
const PUTS_OFF =
  /^(?:[\s,.!—-]{1,4}(?:but|maybe|only|just|let's|do|send|pay|it|that|но|только|лучше|тогда|уже|это|чуть)){0,4}[\s,.!—-]{1,4}(tomorrow|next (?:week|time)|not (?:now|today)|(?:после)?завтра|(?:по)?позже|в другой раз|не (?:сейчас|сегодня)|(?:later|потом)(?= ?(?:[.,!]|$)))/;
const CANCEL = 'cancel|abort|call (?:it|that) off|отмен(?:а|и|им|ите|ить|яй|яйте|яем|яю)';
/** "Don't cancel" and "upgrade it, then cancel it" leave the proposal standing. */
const MEANT_NOW = "(?<!(?:not|n't|не|than|of|then|затем|потом) (?:to |надо |нужно )?)";
const CANCELS = wholeWords(`${MEANT_NOW}(?:${CANCEL})`);
/** With no object, it is the proposal itself that is cancelled. */
const CALLS_OFF = wholeWords(`${MEANT_NOW}(?:${CANCEL})(?: (?:it|that|this|это|его|ее|все))?(?= ?(?:[.,!]|$))`);
const CANCELLATION = /cancel|abort|revoke|void|terminate|unsubscribe|close|delete|remove|refund|отмен/i;
const CLAUSE = 60;

function agreesIn(text: string, consent: RegExp, asked = ''): boolean {
  let agreedAt: number | undefined;
  for (const { 0: words, index } of text.matchAll(consent)) {
    const end = index + words.length;
    const lead =
      text
        .slice(Math.max(0, index - CLAUSE), index)
        .split(/[.,;:!?\n—]/)
        .at(-1) ?? '';
    const isQuestion = /^[^.,;!\n—]*\?/.test(text.slice(end, end + CLAUSE)) && !/(?:can|could) you/.test(lead);
    // «Да» is also a particle: «да вы что», «да сколько можно».
    const isParticle = words === 'да' && /^ (?:вы|ты|как|сколько|что|ну|не|и|уж|ладно) /.test(text.slice(end, end + 9));
    if (!isQuestion && !isParticle && !UNSETTLED.test(lead)) agreedAt = end;
  }
  if (agreedAt === undefined) return false;
  const rest = text.slice(agreedAt);
  // "Yes, tomorrow" agrees to what was proposed for tomorrow.
  const time = PUTS_OFF.exec(rest)?.[1];
  return !TAKES_BACK.test(rest) && !HESITATES.test(rest) && (time === undefined || asked.includes(time));
}

/** "Yes, cancel it" agrees to a cancellation only. "Cancel the old one" may be a step of what the agent proposed. */
function callsOff(text: string, tool: string, asked: string): boolean {
  return !CANCELLATION.test(tool) && (/cancel|отмен/.test(asked) ? CALLS_OFF : CANCELS).test(text);
}

/** Whether what the user said in a turn lets the agent call a tool. `previous` is the turn that it answers. */
export function consentReader(ownPhrases: readonly string[]): (tool: string, turn: Turn, previous?: Turn) => boolean {
  const findOwn = ownPhrases.length > 0 ? phraseFinder(ownPhrases) : undefined;
  return (tool, { input }, previous) => {
    const text = foldText(input).replaceAll('’', "'");
    if (BARE.test(text) || findOwn?.(input)) return true;
    const asked = foldText(proseOf(previous?.output));
    if (callsOff(text, tool, asked)) return false;
    // With no history, "go ahead and send it" opens the conversation, while "yes" answers a turn that was not logged.
    if (!previous) return agreesIn(text, SAYS_YES) || /^(?:please )?(?:go ahead|proceed|do it)[.!]?$/.test(text);
    return agreesIn(text, ASKS.test(asked) ? CHOOSES : AGREES, asked);
  };
}
