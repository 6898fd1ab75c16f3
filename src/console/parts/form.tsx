import type { ComponentChildren, JSX } from 'preact';

interface FormProps {
  class: string;
  onSubmit(values: Record<string, string>): void;
  children: ComponentChildren;
}

/** Hands over its named fields, since the content security policy lets no form be posted. */
export function Form({ onSubmit, ...rest }: FormProps): JSX.Element {
  return (
    <form
      {...rest}
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit(
          Object.fromEntries([...new FormData(event.currentTarget)].map(([key, value]) => [key, String(value)])),
        );
      }}
    />
  );
}

export function Field(props: {
  label: string;
  hint?: string;
  wide?: boolean;
  children: ComponentChildren;
}): JSX.Element {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is its child.
    <label class={props.wide ? 'field wide' : 'field'}>
      <span>{props.label}</span>
      {props.children}
      {props.hint && <small class="muted">{props.hint}</small>}
    </label>
  );
}
