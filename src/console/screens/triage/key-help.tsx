import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import { Facts } from '../../parts/card.tsx';
import { KeyButton } from './keys.tsx';

const KEYS = {
  'Accept as a golden case': 'A',
  'Accept, also from a text box': 'Ctrl/⌘ Enter',
  'Reject: the grader is wrong': 'G',
  'Reject: duplicate': 'D',
  "Reject: won't fix": 'W',
  'Edit the case': 'E',
  'Leave a text box': 'Esc',
  'Choose an example': '1–5',
  'Blind label: pass': 'P',
  'Blind label: fail': 'F',
  'Skip to the next': 'J or →',
  'Go back': 'K or ←',
  Undo: 'U',
};

export function KeyHelp(): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const toggle = (): void => (dialog.current?.open ? dialog.current.close() : dialog.current?.showModal());
  return (
    <>
      <KeyButton keys={['?']} label="Keys" look="quiet" act={toggle} />
      <dialog ref={dialog} class="card padded" aria-label="Keys">
        <div class="stack">
          <h2>Keys</h2>
          <Facts rows={Object.entries(KEYS).map(([what, key]) => [what, <kbd key={key}>{key}</kbd>])} />
          <button type="button" onClick={toggle}>
            Close
          </button>
        </div>
      </dialog>
    </>
  );
}
