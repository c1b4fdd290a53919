import type { ConvertOptions, FileFormat } from 'sinew';

import { element, find, reportItems, verdictCard } from '../dom.js';
import { type Opened, type Project, stemOf } from '../project.js';
import type { JobResult } from '../worker/jobs.js';

const format = find<HTMLSelectElement>('#format');
const keptClips = find<HTMLSelectElement>('#kept-clips');
const limit = find<HTMLInputElement>('#limit');
const compress = find<HTMLInputElement>('#compress');
const conversion = find('#conversion');

/** Fills the page's lists of formats from the library's. */
export function showFormats(formats: readonly FileFormat[]): void {
  const readable = formats.filter((one) => one.can_read && !one.is_weights_only);
  find('#formats').textContent = `Opens ${readable
    .map((one) => one.extension)
    .sort()
    .join(' ')}`;

  const group = (label: string, isWeights: boolean) => {
    const options = formats
      .filter((one) => one.can_write && one.is_weights_only === isWeights)
      .map((one) => new Option(`${one.name} (${one.extension})`, one.extension));
    return element('optgroup', { label }, ...options);
  };
  format.replaceChildren(group('The character', false), group('Its weights alone', true));
  format.value = '.glb';
  format.onchange = () => {
    compress.disabled = !formats.some((one) => one.extension === format.value && one.compresses);
  };
}

export function clearDownload(): void {
  const link = conversion.querySelector('a');
  if (link) URL.revokeObjectURL(link.href);
  conversion.replaceChildren();
}

export function offerDownload({ description }: Opened): void {
  clearDownload();
  // The library takes a name before a number, and names need not differ.
  const names = description.clips.map((clip) => clip.name);
  const options = names.map(
    (name, at) => new Option(name, name && names.indexOf(name) === at ? name : String(at)),
  );
  keptClips.replaceChildren(new Option('All', ''), ...options);
}

export function downloadRequest(project: Project): { name: string; options: ConvertOptions } {
  return {
    name: (stemOf(project.inputs[0] ?? '') || 'character') + format.value,
    options: {
      clips: keptClips.value ? [keptClips.value] : [],
      max_influences: limit.checked ? 4 : undefined,
      write: { compress: compress.checked && !compress.disabled },
    },
  };
}

export function showDownload({ file, conversion: result }: JobResult<'save'>): void {
  const size = `${Math.ceil(file.size / 1000).toLocaleString('en')} kB`;
  const card = verdictCard(`${file.name}, ${size}`, result.verdict, result.verified);
  const link = element(
    'a',
    { href: URL.createObjectURL(file), download: file.name },
    'Save it again',
  );
  card.append(link);
  conversion.append(card, element('ul', { className: 'report' }, ...reportItems(result.report)));
  link.click();
}
