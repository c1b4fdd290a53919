import { createSinew, SinewError } from 'sinew';

import { Characters } from './characters.js';
import { type JobName, jobs, type Reply } from './jobs.js';

const reply: (message: Reply) => void = postMessage;

let lastProgress = { task: '', time: 0 };

function watch(task: string, share: number): void {
  const time = performance.now();
  if (task === lastProgress.task && time - lastProgress.time < 50) return;
  lastProgress = { task, time };
  reply({ task, share });
}

const started = createSinew().then((sinew) => new Characters(sinew, watch));

onmessage = async ({ data }: MessageEvent<{ name: JobName; argument: never }>) => {
  try {
    reply({ result: jobs[data.name](data.argument, await started) });
  } catch (error) {
    const isKnown = error instanceof SinewError;
    reply({
      problem: isKnown ? error.message : String(error),
      isFatal: !isKnown || error.code === 'too_large',
    });
  }
};
