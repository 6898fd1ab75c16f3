const KEY = 'shadoweval.theme';
const { dataset } = document.documentElement;

export function restoreTheme(): void {
  dataset.theme = localStorage.getItem(KEY) ?? 'system';
}

/** Toggling back to what the system shows follows the system again. */
export function toggleTheme(): void {
  const other = matchMedia('(prefers-color-scheme: dark)').matches ? 'light' : 'dark';
  localStorage.setItem(KEY, dataset.theme === other ? 'system' : other);
  restoreTheme();
}
