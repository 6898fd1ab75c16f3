import { Sender } from './sender.mjs';

const monitor = new Sender(process.env.SHADOWEVAL_URL, { token: process.env.INGEST_TOKEN });

for (let n = 0; n < Number(process.argv[2] ?? 3); n++) {
  monitor.send({ request_id: `req-${n}`, input: 'Where is my card?', output: 'Thank you. It is on its way.' });
}

await monitor.close();
console.log(`dropped ${monitor.dropped}`);
