// Prints the ce_id and the size of a topic's first records, through kafkajs as it is installed.
import { Kafka, logLevel } from "kafkajs";

const [broker, topic, count] = process.argv.slice(2);
const consumer = new Kafka({ brokers: [broker], logLevel: logLevel.ERROR }).consumer({ groupId: `kafkajs-${process.pid}`, maxWaitTimeInMs: 200 });
consumer.on(consumer.events.CRASH, () => process.exit(1));
await consumer.subscribe({ topic, fromBeginning: true });
let left = Number(count);
await consumer.run({
  eachMessage: async ({ message }) => {
    const line = `${message.headers.ce_id} ${message.value.length}\n`;
    const isLast = --left === 0;
    process.stdout.write(line, () => isLast && process.exit(0));
  },
});
