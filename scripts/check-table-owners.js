// Fails if a feature writes to a table that another feature declares. Usage: check-table-owners.js [FEATURES_FOLDER]
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';

const root = process.argv[2] ?? 'src/server/features';

const declaration = /interface Tables \{\n(.*?)\n {2}\}/gs;
const declaredName = /^ {4}(\w+):/gm;
/** Each captures the table: a quoted name, a bare name in SQL, or whatever expression stands in its place. */
const builderWrite = /\.(?:insertInto|replaceInto|mergeInto|updateTable|deleteFrom)\(\s*([^,)]+)/g;
const helperWrite = /\b(?:insertRow|deleteBatch|prune)\(\s*[\w.]+,\s*([^,)]+)/g;
const sqlWrite = /\b(?:insert\s+into|delete\s+from|update(?=\s+\w+\s+set\b))\s+(\w+)/gi;

const sources = readdirSync(root, { recursive: true })
  .filter((path) => path.endsWith('.ts'))
  .map((path) => ({ path: join(root, path), text: readFileSync(join(root, path), 'utf8') }));

/** The folder that declares each table. The platform's own tables, such as `jobs`, are not among them. */
const owners = new Map();
for (const { path, text } of sources) {
  for (const [, body] of text.matchAll(declaration)) {
    for (const [, table] of body.matchAll(declaredName)) owners.set(table, dirname(path));
  }
}

const problems = owners.size === 0 ? [`${root}: no table is declared here`] : [];
for (const { path, text } of sources) {
  const report = (match, problem) =>
    problems.push(`${path}:${text.slice(0, match.index).split('\n').length}: ${problem}`);
  const checkOwner = (match, table) => {
    const owner = owners.get(table);
    if (owner && !path.startsWith(owner + sep))
      report(match, `${table} belongs to ${owner}, which alone may write to it`);
  };
  for (const match of [...text.matchAll(builderWrite), ...text.matchAll(helperWrite)]) {
    const table = /^'(\w+)/.exec(match[1])?.[1];
    if (table) checkOwner(match, table);
    else report(match, 'name the table with a string literal, so that its owner can be checked');
  }
  for (const match of text.matchAll(sqlWrite)) checkOwner(match, match[1]);
}

for (const problem of problems) console.error(problem);
process.exitCode = problems.length === 0 ? 0 : 1;
