import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { interaction, masker, maskerWith, replyAfter } from './support.ts';

// No list and no shape knows these values, so only their keys can give them away.
const PERSON = { last_name: 'Xorvath', dob: '1982-10-03', password: 'tr0ub!', ssn: '078051120', plan: 'Comfort' };
const SECRETS = /Xorvath|1982-10-03|tr0ub|078051120/;
const keys = Object.keys(PERSON);
const values = Object.values(PERSON);
const each = (write, between = '') =>
  Object.entries(PERSON)
    .map(([key, value]) => write(key, value))
    .join(between);
const listed = (write) => Object.entries(PERSON).map(([key, value]) => write(key, value));
const mapped = (wrap) => Object.fromEntries(listed((key, value) => [key, wrap(value)]));
const python = (value) => JSON.stringify(value, null, 1).replace(/\s+/g, ' ').replaceAll('"', "'");

const STRUCTURES = {
  'columns and rows': { columns: keys, rows: [values] },
  'rows before their columns': { data: [values], columns: keys },
  'columns as objects': { fields: keys.map((name) => ({ name, type: 'TEXT' })), rows: [values] },
  'a header row': [keys, values, values.map(() => null)],
  'typed cells': { schema: { fields: keys.map((name) => ({ name })) }, rows: [{ f: values.map((v) => ({ v })) }] },
  'name and value': listed((name, value) => ({ name, value })),
  'value and key': listed((key, value) => ({ value, key })),
  'OTLP attributes': listed((key, value) => ({ key, value: { stringValue: value } })),
  'a list of values': listed((label, value) => ({ label, values: [value] })),
  tuples: listed((key, value) => [key, value]),
  amoCRM: listed((field_name, value) => ({ field_id: 7, field_name, values: [{ value }] })),
  Salesforce: Object.fromEntries(listed((key, value) => [`${key}__c`, value])),
  DynamoDB: mapped((S) => ({ S })),
  Firestore: { fields: mapped((stringValue) => ({ stringValue })) },
  pandas: mapped((value) => ({ 0: value })),
};

const TEXTS = {
  XML: `<c>${each((key, value) => `<${key}>${value}</${key}>`)}</c>`,
  'XML with namespaces and CDATA': `<a:c>\n${each((key, value) => `<a:${key} t="s"><![CDATA[${value}]]></a:${key}>`, '\n')}</a:c>`,
  'XML attributes': `<c ${each((key, value) => `${key}="${value}"`, ' ')}/>`,
  'XML fields': `<c>${each((key, value) => `<field name="${key}">${value}</field>`)}</c>`,
  'XML pairs': `<c>${each((key, value) => `<p><name>${key}</name><value>${value}</value></p>`)}</c>`,
  'an HTML form': each((key, value) => `<input type="text" name="${key}" value="${value}">`),
  'an HTML table': `<table><tr><th>${keys.join('</th><th>')}</th></tr><tr><td>${values.join('</td><td>')}</td></tr></table>`,
  'an HTML table of pairs': `<table>${each((key, value) => `<tr><td><b>${key}</b></td><td>${value}</td></tr>`)}</table>`,
  'HTML labels': each((key, value) => `<b>${key}:</b> ${value}<br>`),
  Markdown: `Found one:\n\n| ${keys.join(' | ')} |\n|${'---|'.repeat(5)}\n| ${values.join(' | ')} |`,
  'Markdown of pairs': `| Field | Value |\n|---|---|\n${each((key, value) => `| **${key}** | ${value} |`, '\n')}`,
  psql: ` ${keys.join(' | ')}\n----+----\n ${values.join(' | ')}\n(1 row)`,
  CSV: `${keys}\r\n${values}\r\n`,
  'quoted CSV with a title': `Export\n"id";"${keys.join('";"')}"\n"7";"${values.join('";"')}"`,
  TSV: `${keys.join('\t')}\n${values.join('\t')}`,
  'a query string': `GET /api?${new URLSearchParams(PERSON)} failed`,
  'a form': `${new URLSearchParams(PERSON)}`,
  'labelled lines': each((key, value) => `${key.replace('_', ' ')}: ${value}`, '\n'),
  'a Markdown list': each((key, value) => `- **${key}:** ${value}`, '\n'),
  'a line of a log': `level=info ${each((key, value) => `${key}=${value}`, ' ')}`,
  SQL: `INSERT INTO clients (${keys.join(', ')}) VALUES ('${values.join("', '")}');`,
  'YAML blocks': each((key, value) => `${key}: |\n  ${value}`, '\n'),
  'a connection string': `User Id=sa;${each((key, value) => `${key}=${value}`, ';')}`,
  'cut-off JSON': JSON.stringify(PERSON).slice(0, -1),
  "Python's dict": python(PERSON),
  "Python's typed values": python(STRUCTURES.DynamoDB),
  "Python's pairs": python(STRUCTURES['name and value']),
  "Python's rows": python(STRUCTURES['columns and rows']),
  "Python's object": `Customer(${each((key, value) => `${key}='${value}'`, ', ')})`,
};

describe.each([
  ['as it is', (text) => text],
  ['escaped inside an error', (text) => `Error 422: ${JSON.stringify({ body: text })}`],
  ['escaped twice', (text) => `Error: ${JSON.stringify(JSON.stringify({ body: text }))}`],
])('%s', (_way, encode) => {
  test.each(Object.entries({ ...STRUCTURES, ...TEXTS }))('a key counts in %s', (name, wrapped) => {
    const result = encode(typeof wrapped === 'string' ? wrapped : JSON.stringify(wrapped));
    const places = [{ tool_calls: [{ name: 'f', arguments: {}, result }] }, { system: result }, { input: result }];
    for (const place of places) {
      const { masked } = masker.interaction(interaction({ ...place, output: 'Xorvath has Comfort' }));
      expect(JSON.stringify(masked), name).not.toMatch(SECRETS);
      expect(masked.output).toBe('[NAME_1] has Comfort');
      expect(masker.interaction(masked).masked).toEqual(masked);
    }
  });
});

test.each([
  [{ id: 'cus_1', name: 'Xorvath Quill', email: 'x@b.example' }, '[NAME_1] [NAME_2]'],
  [{ display_name: 'Xorvath' }, '[NAME_1] Quill'],
  ['name,email\nXorvath,x@b.example', '[NAME_1] Quill'],
  ['<customer><name>Xorvath</name></customer>', '[NAME_1] Quill'],
  [{ name: 'Xorvath', price: 5 }, 'Xorvath Quill'],
  [{ name: 'Quill Street Branch', phone: '+1 202 555 0143' }, 'Xorvath Quill'],
  [{ display_name: 'Quill Premium Plan' }, 'Xorvath Quill'],
])('a vague name in %j', (result, masked) => {
  expect(replyAfter(result, 'Xorvath; Quill').replace(';', '')).toBe(masked);
});

test.each([
  ['<cvv>123</cvv> costs 123', '<cvv>[SECRET_1]</cvv> costs 123'],
  ['паспорт 4509123456'.replace(/[а-я]/g, (c) => `\\u0${c.charCodeAt(0).toString(16)}`), /\[PASSPORT_1\]$/],
  [`/find?${new URLSearchParams({ фамилия: 'Зюзя Ктор', n: '1' })}`, /=\[NAME_1\]\+\[NAME_2\]&n=1$/],
  ['{&quot;pin&quot;: &quot;4821&quot;}', '{&quot;pin&quot;: &quot;[SECRET_1]&quot;}'],
  ['Address: 12 Larkspur Ln\nTotal: 12', 'Address: [ADDRESS_1]\nTotal: 12'],
  ["{'dob': datetime.date(1985, 3, 12)}", "{'dob': datetime.date([BIRTH_DATE_1])}"],
  ['{"birthday":{"year":1985,"day":12}}', '{"birthday":{"year":"[BIRTH_DATE_1]","day":"[BIRTH_DATE_2]"}}'],
  ['Дата рождения клиента: 12.03.1985', 'Дата рождения клиента: [BIRTH_DATE_1]'],
  ['Пароль: Ромашка', 'Пароль: [SECRET_1]'],
])('masks %s in place', (text, masked) => {
  expect(masker.text(text)).toMatch(masked);
});

test.each([
  'First name: Please enter it as on your card\nPassword: must have 8 characters\nPIN: blocked',
  'Address: the one on file\nPhone: 2 numbers\nCard: Visa Gold\nDate of birth: DD/MM/YYYY',
  '| PIN | Free |\n| Адрес | Бесплатно |',
  '{"pin": "blocked", "otp": "sent", "change_pin": 150, "password": "expired"}',
  'Лимит по телефону: 1500000',
  'Password, please.\nPhone, please.',
  '| Plan | Price |\n|---|---|\n| Mobile | 15 |\n| Card | 20 |',
  '{"required": ["first_name", "last_name"], "order": ["password", "asc"], "kinds": [["email", "phone"]]}',
  '{"name": "password", "type": "string", "description": "What the user types"}',
  'Use <first_name> and <dob> in the template, </b> at 10:15',
])('leaves %s', (text) => {
  expect(masker.text(text)).toBe(text);
});

test("a user's key counts in any wrapping, and their pattern in escaped text", () => {
  const own = maskerWith({ keys: ['policy_no'], patterns: { code: 'k%3D\\w+', word: 'тайна' } });
  expect(own.text('<policy_no>XK</policy_no> k%3Dabc %D1%82%D0%B0%D0%B9%D0%BD%D0%B0')).toBe(
    '<policy_no>[POLICY_NO_1]</policy_no> [CODE_1] [WORD_1]',
  );
});

test('whatever the marks and keys, masking twice is masking once, and only values are replaced', async () => {
  const piece = fc.constantFrom(
    ...'\n\n,,;|:="\'<>{}[]() \\&?',
    ...[': ', '</', '\\"', '%20', 'name', 'value', 'first_name', 'password', 'dob', 'address', 'email', 'td', 'tr'],
    ...['Omar', 'Xorvath', 'Will', 'Ивану', 'Dear ', 'И. ', '1982-10-03', '12 Elm St', 'x7!', '[NAME_1]', 'Gold'],
  );
  const texts = fc.array(piece, { maxLength: 14 }).map((pieces) => pieces.join(''));
  await fc.assert(
    fc.property(texts, (text) => {
      const masked = masker.text(text);
      expect(masker.text(masked)).toBe(masked);
      const spans = masker.find(text);
      expect(spans.every(({ start, end }, at) => start < end && start >= (spans[at - 1]?.end ?? 0))).toBe(true);
    }),
    { seed: 3, numRuns: 5000 },
  );
});
