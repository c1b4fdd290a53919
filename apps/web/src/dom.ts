// Text reaches the page only as text nodes, so no name in a file can become markup.

import type { ReportEntry } from 'sinew';

import { baseName } from './project.js';
import { reworded } from './wording.js';

export function find<Found extends HTMLElement = HTMLElement>(selector: string): Found {
  const found = document.querySelector<Found>(selector);
  if (!found) throw new Error(`the page has no ${selector}`);
  return found;
}

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** A checkbox or radio button, with its label and a remark. */
export function choiceRow(
  input: Partial<HTMLInputElement>,
  label: string,
  remark = '',
): HTMLElement {
  const parts = [element('input', input), element('span', {}, label), element('small', {}, remark)];
  return element('label', {}, ...parts);
}

/** An entry about one of the `named` files says which. */
export function reportItems(entries: readonly ReportEntry[], named: string[] = []): HTMLElement[] {
  return entries.map(({ severity, message, count, file }) => {
    const text = reworded(message) + (count > 1 ? ` (${count})` : '');
    const about = file && named.includes(file) ? `from ${baseName(file)}: ` : '';
    return element('li', { className: severity }, about + text);
  });
}

/** The library's own lines, under the name of what they are about. */
export function verdictCard(subject: string, verdict: string, isGood: boolean): HTMLElement {
  const [first = '', ...others] = reworded(verdict).trimEnd().split('\n');
  return element(
    'div',
    { className: `card ${isGood ? 'good' : 'warning'}` },
    element('small', {}, subject),
    element('strong', {}, first),
    ...others.map((line) => element('p', {}, line)),
  );
}

export function millimetres(amount: number): string {
  return `${amount.toLocaleString('en', { maximumFractionDigits: amount < 10 ? 2 : 0 })} mm`;
}
