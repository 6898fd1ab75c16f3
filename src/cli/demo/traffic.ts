import type { Interaction, Turn } from '../../domain/interaction.ts';
import { DAY, isoOf, SECOND } from '../../domain/time.ts';
import { seededRandom } from '../../stats/random.ts';
import { converse, type Intent, pick, type Scene } from './bot.ts';

export interface TrafficDay {
  /** Days from the demo's start. It is also the seed. */
  day: number;
  startsAt: number;
  /** The share of conversations that the new model and knowledge base answer. */
  rollout: number;
}

const CONVERSATIONS_A_DAY = 400;
const INTENTS: Intent[] = [
  'refund',
  'refund',
  'refund',
  'balance',
  'balance',
  'balance',
  'balance',
  'transfer',
  'transfer',
];
/** The bot logs this many earlier turns with each reply. */
const MEMORY = 2;

function conversation(id: string, startsAt: number, scene: Scene): Interaction[] {
  const { random, language, changed } = scene;
  const length = 10 + Math.floor(random() * 11);
  const topic = pick(INTENTS, random);
  const versions = changed ? { model: 'small-2', knowledge_base: 'v7' } : { model: 'large-1', knowledge_base: 'v6' };
  const records: Interaction[] = [];
  const turns: Turn[] = [];
  while (records.length < length) {
    const intent = random() < 0.7 ? topic : pick(INTENTS, random);
    for (const { wrong, context, ...turn } of converse(intent, scene)) {
      records.push({
        request_id: `${id}-${records.length + 1}`,
        timestamp: isoOf(startsAt + records.length * 30 * SECOND),
        conversation_id: id,
        turn: records.length + 1,
        ...turn,
        earlier_turns: turns.slice(-MEMORY),
        context,
        slices: { intent, language },
        versions,
        metrics: {
          latency_ms: Math.round(400 / (1.05 - random()) ** 0.6),
          manually_corrected: random() < (wrong ? 0.1 : 0.03),
        },
      });
      turns.push(turn);
    }
  }
  return records;
}

/** One synthetic day of a bank's support bot, busier by day than by night. The same day is always the same. */
export function trafficOf({ day, startsAt, rollout }: TrafficDay): Interaction[] {
  const random = seededRandom(day + 1);
  return Array.from({ length: CONVERSATIONS_A_DAY }, (_none, index) => {
    const evenly = (index + random()) / CONVERSATIONS_A_DAY;
    const timeOfDay = 0.99 * (evenly + (0.5 * Math.sin(2 * Math.PI * evenly)) / (2 * Math.PI));
    const scene: Scene = { random, language: random() < 0.45 ? 'ru' : 'en', changed: random() < rollout };
    return conversation(`d${day + 1}-c${index + 1}`, startsAt + Math.floor((timeOfDay * DAY) / SECOND) * SECOND, scene);
  }).flat();
}
