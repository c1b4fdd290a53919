import type { Change, Character, Sinew, Watched } from 'sinew';

import type { Project } from '../project.js';

interface Made {
  key: string;
  character: Character;
  repairs: string[];
  changes: Change[];
}

/** Makes the character of a project, and keeps the last two: as many as a comparison needs. */
export class Characters {
  readonly #kept: Made[] = [];

  constructor(
    readonly sinew: Sinew,
    readonly watch: Watched['watch'],
  ) {}

  make(project: Project): Pick<Made, 'character' | 'changes'> {
    const key = JSON.stringify([project.files.map((file) => file.id), project.inputs]);
    const repairs = project.repairs.map((repair) => JSON.stringify(repair));
    const at = this.#kept.findIndex(
      (made) => made.key === key && made.repairs.every((done, step) => done === repairs[step]),
    );
    const made = (at < 0 ? undefined : this.#kept.splice(at, 1)[0]) ?? this.#load(project, key);
    this.#kept.push(made);
    for (const repair of project.repairs.slice(made.repairs.length)) {
      this.watch?.('repairing', 0);
      made.changes.push(...made.character.fix(repair));
      made.repairs.push(JSON.stringify(repair));
    }
    return made;
  }

  #load({ files, inputs }: Project, key: string): Made {
    if (this.#kept.length > 1) this.#kept.shift()?.character.dispose();
    const chosen = inputs.flatMap((name) => files.filter((file) => file.name === name));
    const character = this.sinew.load(chosen, { linked: files, watch: this.watch });
    return { key, character, repairs: [], changes: [] };
  }
}
