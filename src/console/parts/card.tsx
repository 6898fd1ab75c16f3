import type { ComponentChildren, JSX } from 'preact';

interface Titled {
  title: ComponentChildren;
  note?: ComponentChildren;
  children?: ComponentChildren;
}

export function PageHead({ title, note, children }: Titled): JSX.Element {
  return (
    <div class="spread">
      <div class="stack tight">
        <h1>{title}</h1>
        {note && <div class="muted row">{note}</div>}
      </div>
      {children}
    </div>
  );
}

/** `flush` is for tables and lists, which run to the card's edges. */
export function Card({ title, note, flush, children }: Titled & { flush?: boolean }): JSX.Element {
  return (
    <section class="card">
      <div class="card-head">
        <h2>{title}</h2>
        {note && <div class="muted small">{note}</div>}
      </div>
      <div class={flush ? 'flush' : 'padded stack'}>{children}</div>
    </section>
  );
}

export function Empty({ title, children }: Titled): JSX.Element {
  return (
    <div class="empty">
      <strong>{title}</strong>
      <p class="muted">{children}</p>
    </div>
  );
}

/** A row whose value is missing is left out. */
export function Facts({ rows, tiles }: { rows: [string, ComponentChildren][]; tiles?: boolean }): JSX.Element {
  return (
    <dl class={tiles ? 'tiles' : 'facts'}>
      {rows.map(
        ([name, value]) =>
          value && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}
