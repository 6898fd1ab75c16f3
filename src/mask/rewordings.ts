const MONTHS = 'january february march april may june july august september october november december'.split(' ');
const RUSSIAN_MONTHS = 'января февраля марта апреля мая июня июля августа сентября октября ноября декабря'.split(' ');

/** By the end of a name: how many letters to drop, and the endings of its other cases. The first match wins. */
const DECLENSIONS: [end: RegExp, drop: number, endings: string[]][] = [
  [/ая$/, 2, ['ой', 'ую']],
  [/я$/, 1, ['и', 'е', 'ю', 'ей']],
  [/а$/, 1, ['ы', 'и', 'е', 'у', 'ой', 'ей']],
  [/(?:кий|ый|ой)$/, 2, ['ого', 'ому', 'им', 'ым', 'ом']],
  [/[йь]$/, 1, ['я', 'ю', 'ем', 'е', 'и', 'ью']],
  [/^павел$/, 2, ['ла', 'лу', 'лом', 'ле']],
  [/^лев$/, 2, ['ьва', 'ьву', 'ьвом', 'ьве']],
  [/[б-джзк-нп-тф-щ]$/, 0, ['а', 'у', 'ом', 'ем', 'ым', 'е']],
];

/** The other cases of a Russian name, given in lower case. */
export function nameForms(name: string): string[] {
  const [, drop = 0, endings = []] = DECLENSIONS.find(([end]) => end.test(name)) ?? [];
  return endings.map((ending) => name.slice(0, name.length - drop) + ending);
}

/** Other ways to write a numeric date, as words without their punctuation. */
export function dateForms(date: string): string[] {
  const parts =
    /^(?<year>\d{4})[./-](?<month>\d\d?)[./-](?<day>\d\d?)/.exec(date) ??
    /^(?<day>\d\d?)[./-](?<month>\d\d?)[./-](?<year>\d{4})/.exec(date);
  if (!parts?.groups) return [];
  const { year = '', month, day } = parts.groups;
  // With slashes, either of the first two numbers may be the month.
  const swapped = /^\d\d?\//.test(date) ? formsOf(year, Number(day), Number(month)) : [];
  return [...formsOf(year, Number(month), Number(day)), ...swapped];
}

function formsOf(year: string, month: number, day: number): string[] {
  const name = MONTHS[month - 1];
  if (!name) return [];
  const [dd, mm] = [day, month].map((part) => String(part).padStart(2, '0'));
  const ordinal = day + ((day < 11 || day > 13 ? ['th', 'st', 'nd', 'rd'][day % 10] : undefined) ?? 'th');
  const forms = [
    `${year} ${mm} ${dd}`,
    `${dd} ${mm} ${year}`,
    `${mm} ${dd} ${year}`,
    `${day} ${month} ${year}`,
    `${month} ${day} ${year}`,
  ];
  forms.push(`${ordinal} of ${name} ${year}`);
  for (const d of new Set([String(day), dd, ordinal])) {
    forms.push(`${d} ${RUSSIAN_MONTHS[month - 1]} ${year}`);
    for (const m of [name, name.slice(0, 3)]) forms.push(`${m} ${d} ${year}`, `${d} ${m} ${year}`);
  }
  return forms;
}

/** Names that are also everyday words. */
export const EVERYDAY_NAMES: ReadonlySet<string> = new Set(
  `will may mark bill pat sue rob art chase grant hope faith grace joy rose june april august max min ray dawn frank rich
  page price cash banks day long short young best good love new case lane park hall hill wood stone field west north south
  east king white black brown green gray grey gold silver cook read post rice still free fee can van von der del
  вера надежда любовь роман лев слава лилия роза мир тема света поля тома мила сила канат алмаз булат султан август
  карп мина любим рая тая лука али`.split(/\s+/),
);

/** Words that stand in a name field without being anybody's name. They are masked there, and nowhere else. */
export const NOT_NAMES: ReadonlySet<string> = new Set(
  `the and for not you your our of id first last name full user customer client passenger guest test account card bank
  support team service mr mrs ms miss dr банк клиент карта счет имя для ооо ип`.split(/\s+/),
);
