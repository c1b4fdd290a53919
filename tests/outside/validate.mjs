// node validate.mjs FOLDER: runs the Khronos validator on each glTF and VRM in a folder.
// Prints each error, and then how many files were checked.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import validator from 'gltf-validator';

const folder = process.argv[2];
const bytesOf = name => new Uint8Array(readFileSync(join(folder, name)));
const names = readdirSync(folder).filter(name => /\.(glb|gltf|vrma?)$/.test(name));

for (const name of names) {
  const { issues } = await validator.validateBytes(bytesOf(name), {
    maxIssues: 0,
    externalResourceFunction: async uri => bytesOf(decodeURIComponent(uri)),
  });
  const errors = issues.messages.filter(issue => issue.severity === 0);
  for (const { code, pointer, message } of errors.slice(0, 5)) {
    console.log(`${name}: ${code} at ${pointer}: ${message}`);
  }
}
console.log(`${names.length} checked`);
