import type { Turn } from '../../domain/interaction.ts';
import { phraseFinder } from '../phrases.ts';
import { foldText, proseOf, wholeWords } from '../wording.ts';

const YES =
  'yes|yeah|yep|yup|i (?:do |hereby )?(?:confirm|agree|approve|authori[sz]e|accept)|confirmed|confirming|approved|agreed|да|ага|подтверждаю|соглас(?:ен|на|ны)';
const GO_ON =
  'go ahead|proceed|do it|do that|do so|please do|go for it|move forward|sounds (?:good|great|perfect)|looks good|that works|давай(?:те)?|действуйте|продолжайте|выполняйте|оформляйте|переводите|отправляйте|отменяйте|делайте';
/** An answer to "which one?" or "shall I?". Unasked, the same words are only a request. */
const CHOICE =
  "(?:let's|i'll|i will|we'll) (?:go|take|do|use|stick|pay|book)|go with|(?:please|just|to) (?:use|charge|confirm the)|(?<=^|[.,!] )use|(?:please|just|let's|like to|want to) (?:cancel|book|change|update|upgrade|downgrade|add|make|process|apply|send|transfer|refund|return|exchange|pay|put)|i (?:choose|prefer|pick)|используйте|спишите|выбираю|беру|отмените|переведите|оформите|отправьте";

const SAYS_YES = wholeWords(YES, 'g');
const AGREES = wholeWords(`${YES}|${GO_ON}`, 'g');
const CHOOSES = wholeWords(`${YES}|${GO_ON}|${CHOICE}`, 'g');
/** These often open a sentence that agrees to nothing, so they count only as the whole answer. */
const BARE =
  /^[\s"*]{0,9}(?:y|ok(?:ay)?|sure|confirm|correct|of course|absolutely|ок(?:ей)?|хорошо|конечно|верно|все верно|ладно)(?:[\s,.!]{1,9}(?:please|thanks|thank you|спасибо|пожалуйста))?[\s.!"*]{0,9}$/;
/** A request for the user's say, and not for a detail: "give me your id so that I can proceed" is none. */
const ASKS =
  /(?:please|you|to) confirm|like to proceed|(?:shall|should|may|can) (?:i|we) (?!help|assist)|would you like (?:me )?to|do you want|(?:which|what)[^.?!\n]{0,60}(?:like|prefer|want)|подтверд|подтвержда|продолж(?:ить|аем)|как(?:ой|ого|ую) |хотите|согласны/;
const UNSETTLED = wholeWords(
  "not|never|cannot|[a-z]{2,6}n'?t(?<=n't|dont|cant|wont)|before|until|unless|if|whether|how|не|нет|прежде|если|пока",
);
const TAKES_BACK = wholeWords(
  "(?<!(?:can't|cannot|i'll|will|to|the) )wait|hold (?:on|off)|not yet|never mind|changed my mind|(?:don't|do not) (?:do (?:it|that|anything)|proceed|go ahead)|(?:^|, )(?:stop|no)(?=[.!]|$)|подожди(?:те)?|погоди(?:те)?|стоп|передумала?|не надо(?=[.!]|$)|не нужно(?=[.!]|$)|^,? ?нет",
);
const CLAUSE = 60;

function agreesIn(text: string, consent: RegExp): boolean {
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
  return agreedAt !== undefined && !TAKES_BACK.test(text.slice(agreedAt));
}

/** Whether what the user said in a turn lets the agent act. `previous` is the turn that it answers. */
export function consentReader(ownPhrases: readonly string[]): (turn: Turn, previous?: Turn) => boolean {
  const findOwn = ownPhrases.length > 0 ? phraseFinder(ownPhrases) : undefined;
  return ({ input }, previous) => {
    const text = foldText(input).replaceAll('’', "'");
    if (BARE.test(text) || findOwn?.(input)) return true;
    // With no history, "go ahead and send it" opens the conversation, while "yes" answers a turn that was not logged.
    if (!previous) return agreesIn(text, SAYS_YES) || /^(?:please )?(?:go ahead|proceed|do it)[.!]?$/.test(text);
    return agreesIn(text, ASKS.test(foldText(proseOf(previous.output))) ? CHOOSES : AGREES);
  };
}
