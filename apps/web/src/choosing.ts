// Gathers files from drops and dialogs. The markup says what they are for, in `data-drop` and
// `data-choose`.

import { find } from './dom.js';
import type { ChosenFile } from './project.js';

export type Purpose = 'open' | 'add' | 'compare';

let lastId = 0;

function chosen(name: string, bytes: Blob): ChosenFile {
  return { name, bytes, id: ++lastId };
}

function isHidden(path: string): boolean {
  return path.split('/').some((step) => step.startsWith('.') || step === '__MACOSX');
}

async function filesBelow(entry: FileSystemEntry): Promise<ChosenFile[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((...ends) => (entry as FileSystemFileEntry).file(...ends));
    return [chosen(entry.fullPath.slice(1), file)];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: ChosenFile[][] = [];
  for (;;) {
    // Each call gives only some.
    const some = await new Promise<FileSystemEntry[]>((...ends) => reader.readEntries(...ends));
    if (some.length === 0) return files.flat();
    files.push(...(await Promise.all(some.filter(({ name }) => !isHidden(name)).map(filesBelow))));
  }
}

/** The items must be taken before the event ends, and so before the first `await`. */
async function droppedFiles(items: DataTransferItemList): Promise<ChosenFile[]> {
  const lists = [...items].map(async (item) => {
    const entry = item.webkitGetAsEntry();
    if (entry?.isDirectory) return filesBelow(entry);
    const file = item.getAsFile();
    return file ? [chosen(file.name, file)] : [];
  });
  return (await Promise.all(lists)).flat();
}

export async function sampleFiles(name: string): Promise<ChosenFile[]> {
  const response = await fetch(`samples/${name}`);
  if (!response.ok) throw new Error(`The sample ${name} could not be loaded.`);
  return [chosen(name, await response.blob())];
}

export function onFiles(take: (purpose: Purpose, files: Promise<ChosenFile[]>) => void): void {
  const chooser = find<HTMLInputElement>('#chooser');
  for (const button of document.querySelectorAll<HTMLElement>('[data-choose]')) {
    button.onclick = () => {
      chooser.webkitdirectory = 'folder' in button.dataset;
      chooser.value = '';
      chooser.onchange = () => {
        const files = [...(chooser.files ?? [])]
          .filter((file) => !isHidden(file.webkitRelativePath.replace(/^[^/]*/, '')))
          .map((file) => chosen(file.webkitRelativePath || file.name, file));
        take(button.dataset.choose as Purpose, Promise.resolve(files));
      };
      chooser.click();
    };
  }

  const zoneOf = ({ target }: DragEvent) =>
    (target instanceof Element && target.closest<HTMLElement>('[data-drop]')) || find('main');
  const highlight = (zone?: HTMLElement) => {
    for (const other of document.querySelectorAll('[data-drop]')) {
      other.classList.toggle('is-target', other === zone);
    }
  };
  addEventListener('dragover', (event) => {
    event.preventDefault();
    highlight(zoneOf(event));
  });
  addEventListener('dragleave', () => highlight());
  addEventListener('drop', (event) => {
    event.preventDefault();
    highlight();
    if (!event.dataTransfer?.types.includes('Files')) return;
    take(zoneOf(event).dataset.drop as Purpose, droppedFiles(event.dataTransfer.items));
  });
}
