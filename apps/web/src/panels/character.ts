// What the character is, which files make it, and what reading them reported.

import type { Description, FileFormat } from 'sinew';

import { choiceRow, element, find, reportItems } from '../dom.js';
import { baseName, formatOf, type Opened, type Project } from '../project.js';

function showFacts({ format, bounds, meshes }: Description): void {
  const joints = new Set(meshes.flatMap((mesh) => mesh.influences.map(({ joint }) => joint)));
  const triangles = meshes.reduce((sum, mesh) => sum + mesh.triangles, 0);
  const facts = {
    Format: format,
    Height: bounds ? `${Number((bounds.max[1] - bounds.min[1]).toPrecision(3))} m` : 'None',
    Triangles: triangles.toLocaleString('en'),
    'Skin joints': String(joints.size),
  };
  find('#facts').replaceChildren(
    ...Object.entries(facts).map(([name, value]) =>
      element('div', {}, element('dt', {}, name), element('dd', {}, value)),
    ),
  );
}

function showSources(project: Project, names: string[], use: (inputs: string[]) => void): void {
  const [main = '', ...added] = project.inputs;
  const others = names.filter((name) => name !== main);
  find('#sources').hidden = others.length === 0;

  const select = find<HTMLSelectElement>('#main-file');
  select.replaceChildren(...[main, ...others].map((name) => new Option(name, name)));
  select.onchange = () => {
    use([select.value, ...added.filter((name) => name !== select.value)]);
    select.value = main;
  };

  const list = find('#other-files');
  const focused = list.querySelector<HTMLInputElement>(':focus')?.value;
  list.replaceChildren(
    ...others.map((name) => {
      const checked = added.includes(name);
      const onclick = (event: Event) => {
        // It shows what is so, and the change may yet fail or be cancelled.
        event.preventDefault();
        use(checked ? project.inputs.filter((input) => input !== name) : [...project.inputs, name]);
      };
      return choiceRow({ type: 'checkbox', value: name, checked, onclick }, name);
    }),
  );
  [...list.querySelectorAll('input')].find((input) => input.value === focused)?.focus();
}

function previewNotes({ meshes }: Description): HTMLElement[] {
  const isExact = meshes.every(
    (mesh) => mesh.max_influences <= 4 && (mesh.skinning ?? 'linear') === 'linear',
  );
  const note =
    'This preview uses linear skinning and the 4 largest weights of each point. ' +
    'Checks, comparisons and downloads use the skin as it is.';
  return isExact ? [] : [element('li', { className: 'note' }, note)];
}

export function showCharacter(
  { project, description }: Opened,
  formats: readonly FileFormat[],
  useInputs: (inputs: string[]) => void,
): void {
  find('#title').textContent = baseName(project.inputs[0] ?? '');
  showFacts(description);
  const names = project.files
    .map((file) => file.name)
    .filter((name) => project.inputs.includes(name) || formatOf(name, formats)?.can_read);
  showSources(project, names.sort(), useInputs);

  find('#lacks-textures').hidden = !description.report.some(({ id }) => id === 'missing-texture');
  find('#reading-report').replaceChildren(
    ...reportItems(description.report, project.inputs.slice(1)),
    ...previewNotes(description),
  );
}
