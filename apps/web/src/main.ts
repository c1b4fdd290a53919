// Keeps the character on show, and connects the worker, the player and the panels.

import type { FileFormat, RuleInfo } from 'sinew';

import { onFiles, type Purpose, sampleFiles } from './choosing.js';
import { find } from './dom.js';
import { showCharacter } from './panels/character.js';
import { showChanges, showFindings } from './panels/check.js';
import { showComparison } from './panels/compare.js';
import {
  clearDownload,
  downloadRequest,
  offerDownload,
  showDownload,
  showFormats,
} from './panels/download.js';
import type { ChosenFile, Opened, Project } from './project.js';
import { setUpTabs } from './tabs.js';
import { Player } from './view/player.js';
import { perform, type RunJob, showProblems } from './work.js';

const player = new Player();
let library: { formats: readonly FileFormat[]; rules: readonly RuleInfo[] } | undefined;
let shown: Opened | undefined;

async function libraryOf(run: RunJob) {
  if (!library) showFormats((library = await run('library', null)).formats);
  return library;
}

/** For an action of the user's, which makes the last one's problem stale. */
function act(task: string, action: (run: RunJob, project?: Project) => Promise<void>): void {
  showProblems([]);
  perform(task, (run) => action(run, shown?.project));
}

function check(): void {
  perform('checking', async (run) => {
    if (!shown) return;
    const { rules } = await libraryOf(run);
    showFindings(await run('check', shown.project), rules, {
      locate: (place) => player.locate(place),
      repair: (options) => change((old) => ({ ...old, repairs: [...old.repairs, options] })),
    });
  });
}

async function display(opened: Opened, run: RunJob): Promise<void> {
  const { formats } = await libraryOf(run);
  const idOf = (of?: Opened) => of?.project.files.find((f) => f.name === of.project.inputs[0])?.id;
  const isNew = idOf(opened) !== idOf(shown);
  shown = opened;
  find('#welcome').hidden = true;
  find('#stage').hidden = find('aside').hidden = false;
  showProblems(opened.problems);
  showCharacter(opened, formats, (inputs) =>
    change((old) => ({ ...old, inputs, repairs: inputs[0] === old.inputs[0] ? old.repairs : [] })),
  );
  showChanges(opened);
  showComparison();
  offerDownload(opened);
  await player.show(opened, isNew);
  check();
}

function change(edit: (project: Project) => Project): void {
  act('reading', async (run, project) => {
    if (project) await display(await run('show', edit(project)), run);
  });
}

function take(purpose: Purpose, chosen: Promise<ChosenFile[]>): void {
  act('reading', async (run, project) => {
    const files = await chosen;
    if (files.length === 0) throw new Error('There is no file in that.');
    if (purpose === 'compare' && project) {
      showComparison();
      showComparison(await run('compare', { project, files }), (place) => player.locate(place));
    } else {
      await display(
        await run('open', { files, current: project, addition: purpose === 'add' }),
        run,
      );
    }
  });
}

setUpTabs();
onFiles(take);
find('#sample').onclick = () => take('open', sampleFiles('hero.fbx'));
find('#sample-clip').onclick = () => take('add', sampleFiles('run.bvh'));
find('#run-check').onclick = check;
find('#undo').onclick = () => change((old) => ({ ...old, repairs: old.repairs.slice(0, -1) }));
find('#save').onclick = () =>
  act('converting', async (run, project) => {
    clearDownload();
    if (project) showDownload(await run('save', { project, ...downloadRequest(project) }));
  });
perform('starting', async (run) => void (await libraryOf(run)));
