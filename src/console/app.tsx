import { render } from 'preact';
import { SessionGate } from './session.tsx';
import { Shell } from './shell.tsx';
import { restoreTheme } from './theme.ts';

restoreTheme();
render(
  <SessionGate>
    <Shell />
  </SessionGate>,
  document.body.appendChild(document.createElement('div')),
);
