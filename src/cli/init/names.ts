/** What teams call each field, in snake case. In each list the surer names come first. */
const names = (...groups: string[]): RegExp[] => groups.map((group) => new RegExp(`^(?:${group})$`, 'u'));

/** Any of the words, at the start of a word of the name. */
const words = (stems: string): RegExp => new RegExp(`(?:^|_)(?:${stems})`, 'u');

const ID = '(?:id|uuid|uid|guid|key|no|number|ref)';
const russianId = (of: string): string => `(?:id|ид|номер|код|идентификатор)_(?:${of})`;
const TEXT = '(?:_(?:text|txt|content|message|msg|body|utterance|said|says))';

export const REQUEST_ID = names(
  'request_?id',
  `(?:req|request|interaction|event|message|msg|run|call|generation|observation|completion|turn|log|record)_?${ID}|${russianId('запроса|сообщения|записи|ответа')}`,
  'id|uuid|uid|guid|rid|ид|идентификатор',
  `(?:trace|span|correlation)_?id|${russianId('обращения|заявки')}|номер`,
);
export const CONVERSATION_ID = names(
  'conversation_?id',
  `(?:.+_)?(?:conversation|conv|thread|chat|dialog|dialogue)_?${ID}|${russianId('диалога|чата|беседы|разговора')}`,
  `(?:.+_)?(?:session|sess)_?${ID}|${russianId('сессии')}`,
  `conversation|conv|session|sid|thread|chat|dialog|ticket(?:_${ID})?|диалог|сессия|чат`,
);
export const SUBJECT_ID = names('subject_id', `(?:user|customer|client)_?id|${russianId('клиента|пользователя')}`);
export const TURN = names('turn|turn_(?:index|idx|no|number)|номер_реплики');
export const TIME = names(
  'timestamp',
  '(?:request_)?(?:start|started|created|create|creation|event|logged|received|sent)(?:_?(?:at|time|on|date))?|ts|date_?time|дата_(?:и_)?время',
  'time|date|when|at|.+_(?:at|time|timestamp|ts|date)|(?:time|timestamp|ts|date)_.+|(?:дата|время).*|создано?',
  '.+',
);
export const CLOCK = names('time|время.*');
export const OUTPUT = names(
  `(?:(?:final|bot|agent|assistant|ai|llm|model|generated)_)?(?:answer|reply|completion)${TEXT}?|(?:текст_)?ответа?(?:_(?:бота|агента|ассистента|модели|помощника))?`,
  `(?:(?:final|bot|agent|assistant|ai|llm|model)_)?(?:outputs?|response|resp|generations?|prediction|result)${TEXT}?|(?:bot|agent|assistant|ai|generated)${TEXT}|(?:реплика|сообщение)_(?:бота|агента|ассистента)|результат`,
  `assistant|bot|ai|(?:out|res|a)${TEXT}?|бот`,
);
export const INPUT = names(
  `(?:(?:user|customer|client|human)_)?(?:question|query|utterance)${TEXT}?|(?:user|customer|client|human)(?:${TEXT}|_input|_prompt)|(?:текст_)?(?:вопроса?|запроса?|обращени[ея]|сообщени[ея]|реплика)(?:_(?:клиента|пользователя))?`,
  `(?:inputs?|prompt|request|req)${TEXT}?`,
  `(?:in|q|human)${TEXT}?|message|text|текст`,
);
/** Keys that say nothing themselves: the text is whatever the keys above them say. */
export const BARE_TEXT = /^(?:text|content|message|value|body)$/;
export const SYSTEM = names('system|instructions|system_(?:prompt|message|instructions?)|системный_промпт');
export const TOOL_CALLS = names(
  'tool_?calls',
  '.*(?:tool|function)_(?:calls|uses|invocations)|tools(?:_used|_called)?|calls|actions|steps|.*инструмент.*|вызовы',
);
export const CONTEXT = names(
  'contexts?',
  '(?:.+_)?(?:contexts?|documents|docs|chunks|passages)|retrieved|retrieval|sources|контекст|документы|источники',
);
export const REFERENCE = names(
  'reference|(?:ref|reference|expected|gold|ideal|correct)_(?:answer|output)|ground_truth|эталон.*|правильный_ответ',
);

export const VERSION = [
  ...names('model(?:_(?:name|id|version))?|(?:llm|ls)_model(?:_name)?|модель'),
  words('version|release|revision|build|deployment|variant|prompt_(?:id|name)|верси|релиз'),
];
export const SLICE = [
  words(
    'intent|topic|category|route|scenario|skill|use_case|task_type|интент|намерени|тем[аы]|тематик|категори|сценари',
  ),
  words(
    'lang(?:uage)?$|locale|channel|product|feature|segment|tier|plan$|platform|kind|dataset|queue|department|язык|канал|продукт|сегмент|тариф',
  ),
];
/** The path of what a tracing library says about itself. Its new version is no new release of the agent. */
export const TOOLING =
  /(?:^|[._])(?:scope|sdk|telemetry|instrumentation\w*|resource_?attributes|runtime|library|otel|schema\w*)(?:[._]|$)/i;
/** A name that may as well stand for a tool's result, or for a status. */
export const VAGUE_OUTPUT = /^(?:result|res|out|a|результат)(?:_|$)/;
/** Never a slice, however few its values in a sample: who it was, which one it was, or how it turned out. */
export const NO_SLICE = words(
  'id$|uuid|key$|name$|user$|customer$|client$|author|operator|manager|owner|login|e_?mail|phone|address|city|ip$|gender|birth|token|secret|password|authorization|status|reason|role$|object$|ид$|фио|имя|фамили|^клиент|^пользовател|оператор|менеджер|сотрудник|логин|почт|телефон|адрес|город|пол$|статус',
);

/** Settings of the request and counts that follow the question's length, which say nothing of the answer. */
export const NO_METRIC = words(
  'max_|min_|top_|limit|temperature|per_|id$|code$|prompt_tokens|input_tokens|input_cost|prompt_cost|cache|timeout_',
);
export const WORSE_HIGHER = words(
  'latency|duration|elapsed|took|delay|ttft|(?:response|processing)_time|time_to|cost|error|fail|wrong|incorrect|unresolved|escalat|hand(?:off|over|ed)|corrected|complain|toxic|hallucinat|dislike|thumbs_down|retries|fallback|задержк|длительност|время_ответа|стоимост|ошибк|эскалац|исправлен|жалоб|перевод_на|переведен|дизлайк',
);
export const WORSE_LOWER = words(
  'confidence|rating|csat|nps|satisf|helpful|accura|correct$|success|resolved|solved|passed|liked?$|thumbs_up|relevan|faithful|quality|reward|оценк|уверенност|рейтинг|решен|успе[хш]|удовлетвор|лайк',
);
export const UNCLEAR_METRIC = words('score|feedback|total_tokens|output_tokens|completion_tokens|балл|токен');
/** Turns a name's sense round, as in `no_errors`. */
export const NEGATION = words('(?:no|not|non|without|free|не|без|нет)(?:_|$)');
