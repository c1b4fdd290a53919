// The library's remedies are for the command line. These are the ones that the page has its own for.

const replacements: [RegExp, string][] = [
  [/with --clip\b/, 'under "Clips to keep"'],
  [/--forward \+z rotates/, 'a repair under Check rotates'],
  [/; --no-retarget copies their keys/, ''],
  [/: put it beside the input, or name its folder with --search-path/, ''],
  [/name (the \.pmx or \.pmd that it was made for) before it/, 'drop $1 below the clips'],
  [/this Sinew was built without the means to (run .*?) \(\w+=OFF\)/, 'a browser cannot $1'],
  [/build Sinew with -D\w+=ON/, 'use the `sinew` program'],
];

export function reworded(message: string): string {
  return replacements.reduce((text, [from, to]) => text.replace(from, to), message);
}
