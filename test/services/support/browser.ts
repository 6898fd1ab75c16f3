import { createRequire } from 'node:module';
import { type Browser, chromium, type Page } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import { programPath } from './install.ts';

const axeSource: string = createRequire(import.meta.url)('axe-core').source;

export function startBrowser(): Promise<Browser> {
  return chromium.launch({
    executablePath: programPath('chromium', 'chromium'),
    args: ['--disable-gpu', '--disable-quic'],
  });
}

/** A page with a profile of its own. The test fails if it throws, breaks its content policy or asks another host. */
export async function openPage(browser: Browser, address: string, options = {}): Promise<Page> {
  const page = await browser.newPage(options);
  const faults: string[] = [];
  page.setDefaultTimeout(15_000);
  page.on('pageerror', ({ message }) => faults.push(message));
  page.on('console', (line) => line.text().includes('Content Security Policy') && faults.push(line.text()));
  page.on('request', (request) => new URL(request.url()).host !== new URL(address).host && faults.push(request.url()));
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await page.goto(address);
  return page;
}

/** What axe finds serious or critical on the page as it now is. */
export async function seriousFindings(page: Page): Promise<string[]> {
  await page.evaluate(`window.axe || (() => { ${axeSource}\n })(); undefined`);
  const { violations } = await page.evaluate<import('axe-core').AxeResults>("axe.run({ resultTypes: ['violations'] })");
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .map(({ id, nodes }) => `${id}: ${nodes[0]?.html} ${nodes[0]?.failureSummary}`);
}
