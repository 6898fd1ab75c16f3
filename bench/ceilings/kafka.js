// A bare kafkajs consumer that parses each record of a topic.
import kafkajs from 'kafkajs';

const [broker, topic, groupId, records] = process.argv.slice(2);
const consumer = new kafkajs.Kafka({ brokers: [broker], logLevel: kafkajs.logLevel.NOTHING }).consumer({ groupId });
let parsed = 0;
process.send('started');
await consumer.connect();
await consumer.subscribe({ topic, fromBeginning: true });
await consumer.run({
  async eachBatch({ batch }) {
    for (const { value } of batch.messages) JSON.parse(value.toString());
    parsed += batch.messages.length;
    if (parsed === Number(records)) process.send('parsed');
  },
});
