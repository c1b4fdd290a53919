// Runs the user's actions one after another, and shows their progress and their problems.

import { element, find } from './dom.js';
import { reworded } from './wording.js';
import type { JobArgument, JobName, JobResult, Reply } from './worker/jobs.js';

const progress = find('#progress');
const progressText = find('#progress span');
const progressBar = find<HTMLProgressElement>('#progress progress');
const problem = find('#problem');

let worker: Worker | undefined;
let rejectJob: ((reason: unknown) => void) | undefined;
let queue = Promise.resolve();
/** Is replaced once it has cancelled the actions that were waiting. */
let cancelling = new AbortController();

function stopWorker(): void {
  worker?.terminate();
  worker = undefined;
}

/** A task that cannot tell how far it has come says 0. */
function showProgress(task: string, share = 0): void {
  progress.hidden = false;
  if (progressText.textContent !== `${task}…`) progressText.textContent = `${task}…`;
  if (share > 0) progressBar.value = share;
  else progressBar.removeAttribute('value');
}

export function showProblems(messages: readonly string[]): void {
  problem.hidden = messages.length === 0;
  find('#problem div').replaceChildren(
    ...messages.map((message) => element('p', {}, reworded(message))),
  );
}

function runJob<Name extends JobName>(name: Name, argument: JobArgument<Name>) {
  const running = (worker ??= new Worker(new URL('worker.js', import.meta.url), {
    type: 'module',
  }));
  return new Promise<JobResult<Name>>((resolve, reject) => {
    rejectJob = reject;
    running.onerror = () => {
      stopWorker();
      reject(new Error('Sinew could not start. Reload the page, or try a newer browser.'));
    };
    running.onmessage = ({ data }: MessageEvent<Reply>) => {
      if ('task' in data) return showProgress(data.task, data.share);
      if ('result' in data) return resolve(data.result as JobResult<Name>);
      if (data.isFatal) stopWorker();
      reject(new Error(data.problem));
    };
    running.postMessage({ name, argument });
  });
}

export type RunJob = typeof runJob;

/** `action` starts when those before it have ended, and its jobs throw if it is cancelled. */
export function perform(task: string, action: (run: RunJob) => Promise<void>): void {
  const { signal } = cancelling;
  const run: RunJob = (name, argument) => {
    signal.throwIfAborted();
    return runJob(name, argument);
  };
  const last = queue.then(async () => {
    try {
      showProgress(task);
      await action(run);
    } catch (error) {
      if (!signal.aborted) showProblems([error instanceof Error ? error.message : String(error)]);
    }
    if (queue === last) progress.hidden = true;
  });
  queue = last;
}

// A busy worker handles no message, and shared memory would need headers that a static host lacks.
function cancel(): void {
  if (progress.hidden) return;
  cancelling.abort();
  rejectJob?.(cancelling.signal.reason);
  cancelling = new AbortController();
  stopWorker();
}

find('#progress button').onclick = cancel;
find('#problem button').onclick = () => showProblems([]);
addEventListener('keydown', (event) => {
  if (event.key !== 'Escape') return;
  cancel();
  showProblems([]);
});
