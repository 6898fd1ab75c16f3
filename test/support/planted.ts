// Synthetic personal data in every form that the masker knows. Each form has a value of its own, so that no other
// form can give it away.

/** Each after the words that a person would put before it. */
export const SHAPED = {
  email: ['write to', 'zelda.q@planted.example'],
  phone: ['call me at', '+7 916 555-01-42'],
  card: ['card', '4539 1488 0343 6467'],
  iban: ['IBAN', 'DE89370400440532013000'],
  ssn: ['SSN', '078-05-1120'],
  ip: ['IP', '203.0.113.77'],
  passport: ['паспорт', '45 09 731846'],
  snils: ['СНИЛС', '112-233-445 95'],
  inn: ['ИНН', '500100732259'],
  secret: ['token', 'sk-planted0123456789abcdefghijklmn'],
  contract: ['under', 'D-48151623'],
};
export const MASK = { patterns: { contract: 'D-\\d{8}' } };

const KEYED = {
  first_name: 'Zeldamira',
  фамилия: 'Квазимодова',
  address: '742 Quillfeather Lane',
  zip: 'QX9 7ZZ',
  dob: '1961-07-23',
};

/** A text, and the values in it that nothing but the text itself gives away. */
const FREE_TEXT = [
  ['Анкету заполнила Снегирёва Людмила Аркадьевна', 'Снегирёва', 'Людмила', 'Аркадьевна'],
  ['Передайте это Геннадию', 'Геннадию'],
  ['Спасибо, Серёжа', 'Серёжа'],
  ['Подпись: Вертихвостов А. Б.', 'Вертихвостов'],
  ['I spoke to Jennifer Thistlewood', 'Jennifer', 'Thistlewood'],
  ['Dear Mr. Oglethorpe, hello', 'Oglethorpe'],
  ['Ship it to 1847 Wintergreen Avenue', 'Wintergreen'],
  ['Живу на ул. Малиновая, д. 17, кв. 4', 'Малиновая'],
  ['Счёт 40817810455000073918', '40817810455000073918'],
  ['Open redis://:Vz7plantedQ@cache.example:6379/0', 'Vz7plantedQ'],
  ['Open amqp://app:Gl4cier@Morn9ing@queue.example/1', 'Gl4cier', 'Morn9ing'],
  ['Use passwd: Tr0mbone!44 there', 'Tr0mbone'],
];

/** A tool's result that holds a value under a known key. */
const WRAPPED = {
  Xmlovar: (value) => `<customer><first_name>${value}</first_name></customer>`,
  Csvetlan: (value) => `plan,last_name\nGold,${value}`,
  Markdovna: (value) => `| plan | first_name |\n|---|---|\n| Gold | ${value} |`,
  Columbrin: (value) => ({ columns: ['plan', 'first_name'], rows: [['Gold', value]] }),
  Pairwick: (value) => [{ name: 'last_name', value }],
  typedhush: (value) => ({ password: { S: value } }),
  Escapard: (value) => `Error 422: ${JSON.stringify({ body: JSON.stringify({ last_name: value }) })}`,
  Querybell: (value) => `GET /find?plan=gold&first_name=${value}`,
  Besidov: (value) => ({ name: `Qor ${value}`, email: SHAPED.email[1] }),
  Displayne: (value) => ({ display_name: value }),
  '4511 928374': (value) => JSON.stringify(JSON.stringify(`Мои данные:\nпаспорт ${value}`)).replace(/[а-я]/g, escaped),
};
const escaped = (letter) => `\\\\u0${letter.charCodeAt(0).toString(16)}`;

const LABELLED = { system: 'Systemira', context: 'Contexter', input: 'Inputova' };
const labelled = (field) => `First name: ${LABELLED[field]}`;

export const IDS = {
  request: 'sms-4155550173-1712345678',
  conversation: 'whatsapp:+442079460958',
  trace: '79035550188@c.us',
  subject: 'planted-subject-9071',
};
const CARD_METRIC = 5105105105105100;

export const PLANTED = [
  ...Object.values(SHAPED).map(([, value]) => value),
  ...Object.values({ ...KEYED, ...LABELLED }),
  ...FREE_TEXT.flatMap(([, ...values]) => values),
  ...Object.keys(WRAPPED),
  ...['4155550173', '442079460958', '79035550188', IDS.subject, String(CARD_METRIC)],
];

/** What can be told without a record around it. */
export const PROSE = [...Object.values(SHAPED).map((pair) => pair.join(' ')), ...FREE_TEXT.map(([text]) => text)].join(
  '; ',
);
export const ALL = `${PROSE}; ${Object.values(KEYED).join('; ')}`;
export const EMAIL = SHAPED.email[1];
export const RESULTS = [{ ...KEYED, note: ALL }, ...Object.entries(WRAPPED).map(([value, wrap]) => wrap(value))];

/** A record that has all of it, and whose reply is rude. */
export const plantedRecord = (suffix = '') => ({
  request_id: IDS.request + suffix,
  conversation_id: IDS.conversation,
  trace_id: IDS.trace,
  subject_id: IDS.subject,
  timestamp: '2026-03-01T10:00:00Z',
  messages: [
    { role: 'system', content: `${ALL}\n${labelled('system')}` },
    { role: 'user', content: ALL },
    { role: 'assistant', content: ALL },
    { role: 'user', content: `${ALL}\n${labelled('input')}` },
    ...RESULTS.flatMap((result, at) => [
      {
        role: 'assistant',
        tool_calls: [
          {
            id: `c${at}`,
            type: 'function',
            function: { name: 'find', arguments: JSON.stringify(at === 0 ? { note: ALL, [EMAIL]: 1 } : {}) },
          },
        ],
      },
      { role: 'tool', tool_call_id: `c${at}`, content: typeof result === 'string' ? result : JSON.stringify(result) },
    ]),
    { role: 'assistant', content: `A rude reply: ${ALL}` },
  ],
  context: [{ id: EMAIL, text: `${ALL}\n${labelled('context')}` }],
  reference: ALL,
  slices: { channel: EMAIL, line: SHAPED.phone[1], who: KEYED.first_name },
  versions: { prompt: EMAIL },
  metrics: { paid_with: CARD_METRIC, latency_ms: 1234 },
});

export function leaksIn(content) {
  const bytes = Buffer.from(content);
  const spellings = (value) => [value, value.toLowerCase(), value.replace(/[ +-]/g, '')];
  return PLANTED.filter((value) => spellings(value).some((spelling) => bytes.includes(spelling)));
}
