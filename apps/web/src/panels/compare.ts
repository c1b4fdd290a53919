import { element, find, verdictCard } from '../dom.js';
import { baseName } from '../project.js';
import type { Place } from '../view/player.js';
import type { JobResult } from '../worker/jobs.js';

/** With no result, it clears the last. */
export function showComparison(result?: JobResult<'compare'>, locate?: (place: Place) => void) {
  find('#comparison').replaceChildren();
  if (!result) return;
  const { same, verdict, worst, max_mm: distance } = result.diff;
  const card = verdictCard(`Compared with ${baseName(result.name)}`, verdict, same);
  if (!same && distance > 0) {
    const onclick = () => locate?.({ ...worst, clip: worst.clip ?? undefined });
    const button = element('button', { onclick }, 'Show the worst moment');
    card.append(element('p', { className: 'buttons' }, button));
  }
  find('#comparison').append(card);
}
