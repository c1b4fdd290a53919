// The findings of `check`, and their repairs.

import type { Finding, FixOptions, RuleInfo } from 'sinew';

import { element, find, millimetres } from '../dom.js';
import type { Opened } from '../project.js';
import type { Place } from '../view/player.js';

interface Actions {
  locate(place: Place): void;
  repair(options: FixOptions): void;
}

const badge = find('#finding-count');
const summary = find('#check-summary');
const safeButton = find('#repair-safe');

function placeText({ mesh, point, face, node, clip, time }: Finding['place']): string {
  const at = time === undefined ? undefined : `${time.toFixed(2)} s`;
  const parts = { mesh, point, face, node, clip, at };
  return Object.entries(parts)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name} ${value}`)
    .join(', ');
}

function card(finding: Finding, rules: readonly RuleInfo[], actions: Actions): HTMLElement {
  const { rule, severity, place, effect_mm: effect } = finding;
  const buttons = element('p', { className: 'buttons' });
  const info = rules.find(({ id }) => id === rule);
  if (info && info.repair !== 'none') {
    const ignore = rules.map(({ id }) => id).filter((id) => id !== rule);
    const onclick = () => actions.repair({ rules: [rule], check: { ignore } });
    buttons.append(element('button', { onclick, ariaLabel: `Repair ${rule}` }, 'Repair'));
  }
  if (place.clip ?? place.node) {
    const onclick = () => actions.locate({ ...place, joint: place.node });
    buttons.append(element('button', { onclick, ariaLabel: `Show ${rule}` }, 'Show'));
  }
  const details = [placeText(place), effect ? `off by ${millimetres(effect)}` : ''].filter(Boolean);
  return element(
    'li',
    { className: `card ${severity}` },
    element('small', {}, `${severity}: ${rule}`),
    element('strong', {}, info?.summary ?? rule),
    element('p', {}, finding.message),
    ...(details.length > 0 ? [element('p', { className: 'quiet' }, details.join('; '))] : []),
    // The finding's own remedy also names a command.
    element('p', { className: 'quiet' }, `By hand: ${info?.remedy ?? finding.remedy}`),
    buttons,
  );
}

/** Shows what the repairs did, and clears the findings, which are now out of date. */
export function showChanges({ project, changes }: Opened): void {
  // The button that was pressed is about to go.
  if (find('#check').matches(':focus-within')) find('#check').focus();
  const items = changes.map(({ message, moved_mm: moved }) =>
    element('li', { className: 'good' }, `${message}; the surface moved ${millimetres(moved)}`),
  );
  if (project.repairs.length > 0 && changes.length === 0) {
    items.push(element('li', { className: 'note' }, 'Nothing could be repaired automatically.'));
  }
  find('#changes').replaceChildren(...items);
  find('#undo').hidden = project.repairs.length === 0;
  find('#findings').replaceChildren();
  find('#run-check').hidden = false;
  badge.hidden = safeButton.hidden = true;
  summary.textContent = 'Not checked yet.';
}

export function showFindings(findings: Finding[], rules: readonly RuleInfo[], actions: Actions) {
  const tally = (['error', 'warning', 'note'] as const).map((severity) => {
    const count = findings.filter((finding) => finding.severity === severity).length;
    return `${count} ${severity}${count === 1 ? '' : 's'}`;
  });
  summary.textContent = findings.length > 0 ? tally.join(', ') : 'Nothing is wrong with it.';
  badge.hidden = findings.length === 0;
  badge.textContent = String(findings.length);
  badge.className = `badge ${findings[0]?.severity ?? ''}`;
  find('#run-check').hidden = true;
  safeButton.hidden = !rules.some(
    ({ id, repair }) => repair === 'safe' && findings.some(({ rule }) => rule === id),
  );
  safeButton.onclick = () => actions.repair({});
  find('#findings').replaceChildren(...findings.map((finding) => card(finding, rules, actions)));
}
