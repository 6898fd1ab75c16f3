import type { Alert } from '../../domain/alert.ts';
import type { Attribution } from '../../domain/baseline.ts';
import { Refusal } from '../../domain/errors.ts';
import { audit } from '../../monitor/audit.ts';
import type { Monitor } from '../../monitor/monitor.ts';

/** Closes an alert by a person's word. Its series forgets what came before, and pages again if the drop goes on. */
export function resetAlert(monitor: Monitor, alert: Alert, attribution: Attribution): void {
  const { store } = monitor;
  store.write(() => {
    const { closed } = store.alerts.byId(alert.id) ?? alert;
    if (closed) throw new Refusal(`Alert ${alert.id} is not open: it is ${closed.as}.`);
    store.alerts.close(
      alert.id,
      store.measures.find(alert.instrumentId, alert.quantile)?.cursor ?? alert.minute,
      'reset',
    );
    store.ledger.raise('watch_epoch');
    audit(monitor, 'alerts reset', `alert ${alert.id}`, attribution);
  });
}
