// A bare kafkajs consumer that parses each record of a topic, or does nothing with them.
import kafkajs from 'kafkajs';

const [broker, topic, groupId, records, work] = process.argv.slice(2);
const consumer = new kafkajs.Kafka({ brokers: [broker], logLevel: kafkajs.logLevel.NOTHING }).consumer({ groupId });
let read = 0;
process.send('started');
await consumer.connect();
await consumer.subscribe({ topic, fromBeginning: true });
await consumer.run({
  async eachBatch({ batch }) {
    if (work === 'parse') for (const { value } of batch.messages) JSON.parse(value.toString());
    read += batch.messages.length;
    if (read === Number(records)) process.send('read');
  },
});
