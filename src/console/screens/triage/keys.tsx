import type { JSX } from 'preact';
import { useLayoutEffect } from 'preact/hooks';

/** Keys are known by their place on the keyboard, so they work in any layout. */
function nameOf({ code, key, ctrlKey, metaKey, altKey, shiftKey, target }: KeyboardEvent): string | undefined {
  if (key === 'Enter' && (ctrlKey || metaKey)) return 'Submit';
  if (ctrlKey || metaKey || altKey) return undefined;
  if (target instanceof Element && target.matches('input, textarea, select')) return key === 'Escape' ? key : undefined;
  if (key === '?' || (code === 'Slash' && shiftKey)) return '?';
  return code.replace(/^(Key|Digit|Arrow)/, '');
}

/** A held key counts once, or it would decide on items that nobody saw. */
export function useKeys(names: string[], act: (() => void) | undefined): void {
  useLayoutEffect(() => {
    const listen = (event: KeyboardEvent): void => {
      const name = nameOf(event);
      if (!act || event.repeat || !name || !names.includes(name)) return;
      if (name !== '?' && document.querySelector('dialog[open]')) return;
      event.preventDefault();
      act();
    };
    addEventListener('keydown', listen);
    return () => removeEventListener('keydown', listen);
  });
}

interface Props {
  /** The first is shown. */
  keys: string[];
  label: string;
  look?: 'primary' | 'quiet';
  disabled?: boolean;
  act(): void;
}

/** A key works exactly when its button is on the screen and enabled. */
export function KeyButton({ keys, label, look, disabled, act }: Props): JSX.Element {
  useKeys(keys, disabled ? undefined : act);
  return (
    <button type="button" class={look} disabled={disabled} onClick={act} aria-keyshortcuts={keys[0]}>
      {label} <kbd>{keys[0]}</kbd>
    </button>
  );
}
