export { freePort } from './daemon.ts';
export { dataFile } from './data.ts';
export { type KafkaBroker, startKafka } from './kafka.ts';
export { type Prometheus, promtool, type Server, startAlertmanager, startPrometheus } from './prometheus.ts';
