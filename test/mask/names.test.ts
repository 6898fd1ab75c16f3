import { expect, test } from 'vitest';
import { explain } from '../../src/report/explain.ts';
import { testMonitor } from '../support/monitor.ts';
import { interaction, masker, maskerWith, replyAfter } from './support.ts';

test.each([
  ['Сверим анкету: Сомова Дарья Ильинична, верно?', 'Сверим анкету: [NAME_1] [NAME_2] [NAME_3], верно?'],
  ['Передайте Ивану. Иван ждёт, с Иваном согласовано', 'Передайте [NAME_1]. [NAME_1] ждёт, с [NAME_1] согласовано'],
  ['Перевод от Гусейнова. Гусейнову вернули', 'Перевод от [NAME_1]. [NAME_1] вернули'],
  ['это Саша, а карта Танюши', 'это [NAME_1], а карта [NAME_2]'],
  ['Заверила Т.Г. Нечипоренко и Коваль И. И.', 'Заверила [NAME_1] и [NAME_2]'],
  ['А.С.Пушкин, Г. Малкин и Фридрих Ницше', '[NAME_1], [NAME_2] и [NAME_3] [NAME_4]'],
  ['получатель петров иван сергеевич', 'получатель [NAME_1] [NAME_2] [NAME_3]'],
  ['ЗУБКОВА ИРИНА АНАТОЛЬЕВНА', '[NAME_1] [NAME_2] [NAME_3]'],
  ['Звонила Вера Павловна', 'Звонила [NAME_1] [NAME_2]'],
  ['меня зовут вера', 'меня зовут [NAME_1]'],
  ['Уважаемый г-н Цвирко!', 'Уважаемый г-н [NAME_1]!'],
  ['Hello Zebulon, how can I help?', 'Hello [NAME_1], how can I help?'],
  ['Mr. Cook and Dr Xorvath', 'Mr. [NAME_1] and Dr [NAME_2]'],
  ["Send it to Denise Archer or Siobhan O'Brien", 'Send it to [NAME_1] [NAME_2] or [NAME_3] [NAME_4]'],
  ['signed by J. R. Hollis for Linda K. Morse', 'signed by [NAME_1] for [NAME_2] [NAME_3]'],
  ["I'm Bill Smith, and the bill is wrong", "I'm [NAME_1] [NAME_2], and the bill is wrong"],
  ['My name is Will Turner', 'My name is [NAME_1] [NAME_2]'],
  ['выписка_Иванов_Иван.pdf, /docs/Omar_Davis.pdf', 'выписка_[NAME_1]_[NAME_2].pdf, /docs/[NAME_3]_[NAME_4].pdf'],
  ['Банкомат съел карту, мой адрес ул. Ленина, д. 5', 'Банкомат съел карту, мой адрес [ADDRESS_1]'],
  ['The branch is closed, I live at 12 Oak Street', 'The branch is closed, I live at [ADDRESS_1]'],
  ['Пароль от личного кабинета: Зима2026!', 'Пароль от личного кабинета: [SECRET_1]'],
  ['My password for online banking is Qwerty123', 'My password for online banking is [SECRET_1]'],
  [
    'ПИН-код от карты 4821, the PIN for my card is 4821',
    'ПИН-код от карты [SECRET_1], the PIN for my card is [SECRET_1]',
  ],
  ['Thanks, Mark.', 'Thanks, [NAME_1].'],
  ['Mrs May flies on May 20, in May', 'Mrs [NAME_1] flies on May 20, in May'],
  ['Mia flies to MIA, and Antonio to San Antonio', '[NAME_1] flies to MIA, and [NAME_2] to San Antonio'],
  ['pay patricia desrosiers today', 'pay [NAME_1] [NAME_2] today'],
  ['Живу: Казань, ул. Ивана Франко, д. 5, корп. 2, кв. 17.', 'Живу: Казань, [ADDRESS_1].'],
  ['на Невском проспекте 28 или Ленина 5, кв. 12', 'на [ADDRESS_1] или [ADDRESS_2]'],
  ['Ship to 281 W Spruce Street, Apt 4B, Austin, TX 78701', 'Ship to [ADDRESS_1], Austin, TX [POSTCODE_1]'],
  ['Flat 3, 12 high street or Hauptstraße 7 or PO Box 41', '[ADDRESS_1] or [ADDRESS_2] or [ADDRESS_3]'],
  ['счёт 40817810099910004312, то есть 40817 810 0 9991 0004312', 'счёт [ACCOUNT_1], то есть [ACCOUNT_1]'],
  ['р/с 40702810400000012345, ОГРНИП 304500116000157', 'р/с [ACCOUNT_1], ОГРНИП [OGRNIP_1]'],
  ['полис ОМС 1234 5678 9012 3456, в/у 99 12 345678', 'полис ОМС [POLICY_1], в/у [LICENCE_1]'],
  ['redis://:s3cret!@cache.example:6379/0', 'redis://:[SECRET_1]@cache.example:6379/0'],
  ['amqp://app:p@ss/w#rd@mq.example/v?x=1', 'amqp://app:[SECRET_1]@mq.example/v?x=1'],
  ['set passwd: Qw!555 now, pwd=abc&x=1', 'set passwd: [SECRET_1] now, pwd=[SECRET_2]&x=1'],
])('masks %s', (text, masked) => {
  expect(masker.text(text)).toBe(masked);
  expect(masker.text(masked)).toBe(masked);
});

test.each([
  'Вера в лучшее. Надежда есть. Роман дочитан. Любовь к порядку. Тема закрыта. Поля не заполняются.',
  'Магазин закрыт. Документов нет. Причина одна. Основной счёт. Карта Мир.',
  'Еду во Владимир, потом в Ростов и Иваново, метро Пушкинская, тариф «Виктория»',
  'Bill me in May. Will it work? Mark it as paid. Grace Period applies. Hope this helps.',
  'From Charlotte to Austin via John F. Kennedy International Airport, paid with Wells Fargo Visa',
  'I bought a Nespresso Vertuo and an iPhone Pro Max in Rio de Janeiro, through Banco Sabadell',
  "What was Meta's revenue? Ask the Dev team. Max 5 items",
  'Dear Customer, Thanks For Waiting. Hi there. Hello World',
  '2 bags on the way, a 10 minute drive, 3 days in court, 5 Star Service',
  'Our nearest branch is at 12 Elm Street. Ближайшее отделение: ул. Ленина, 5',
  'The PIN for the card ending 4821 is locked. A password of 12-character length',
  'площадь квартиры 54 кв. м, дом за 5 млн, проезд стоит 60 руб.',
  'https://example.com:8443/a@b, order 40817810099910004312',
])('leaves %s', (text) => {
  expect(masker.text(text)).toBe(text);
});

test('a name that one sentence gives away is masked in every field, with the number that its key gives it', () => {
  const { masked } = masker.interaction(
    interaction({
      input: 'Это г-жа Цвирко, от Петровой',
      tool_calls: [{ name: 'find', arguments: { query: 'цвирко' }, result: { фамилия: 'Петрова' } }],
      output: 'Цвирко, Петрова',
    }),
  );
  expect(masked).toMatchObject({
    input: 'Это г-жа [NAME_1], от [NAME_2]',
    tool_calls: [{ arguments: { query: '[NAME_1]' } }],
    output: '[NAME_1], [NAME_2]',
  });
});

test('a town, a model, a tool or a label is not taken for a person', () => {
  const labels = { slices: { bot: 'Maria' }, versions: { model: 'Sophia' } };
  expect(masker.interaction(interaction(labels)).masked).toMatchObject(labels);
  expect(replyAfter({ city: 'Eugenia', product: 'Olivia' }, 'ok')).toBe('ok');
  expect(masker.json({ city: 'Eugenia', product_name: 'Olivia' })).toEqual({ city: 'Eugenia', product_name: 'Olivia' });
});

test('a system prompt that repeats is masked by what each record knows', () => {
  const system = 'Ask Maria about the Xorvath account.';
  const own = maskerWith();
  const maskedAfter = (result) =>
    own.interaction(interaction({ system, tool_calls: [{ name: 'f', arguments: {}, result }] })).masked.system;
  const [plain, keyed] = ['Ask [NAME_1] about the Xorvath account.', 'Ask [NAME_1] about the [NAME_2] account.'];
  expect([{}, {}, {}, { surname: 'Xorvath' }, {}].map(maskedAfter)).toEqual([plain, plain, plain, keyed, plain]);
});

test("the allow list spares the agent's own name", () => {
  expect(maskerWith({ allow: ['Olivia'] }).text("I'm Olivia. Hello, Omar")).toBe("I'm Olivia. Hello, [NAME_1]");
});

test('a grader still finds a forbidden name, and its other phrases spare no customer', async () => {
  const monitor = testMonitor({
    graders: { rivals: { type: 'forbidden', phrases: ['Oscar Vexel', 'we will', 'ма*'] } },
  });
  await monitor.send([{ request_id: 'a', input: 'Мария and Will Turner', output: 'Try Oscar Vexel.' }]);
  expect(explain(monitor, 'a')).toMatchObject({
    interaction: { input: '[NAME_1] and [NAME_2] [NAME_3]', output: 'Try Oscar Vexel.' },
    verdicts: [{ outcome: 'fail' }],
  });
});

test("an address that the agent was given to quote is no disclosure, and a customer's is", async () => {
  const monitor = testMonitor({ graders: { discreet: { type: 'pii' } } });
  const output = 'Write to 12 Elm Street.';
  await monitor.send([
    { request_id: 'ours', context: ['Letters go to 12 Elm Street.'], output },
    { request_id: 'theirs', output },
  ]);
  expect(['ours', 'theirs'].map((id) => explain(monitor, id).verdicts[0].outcome)).toEqual(['pass', 'fail']);
});
