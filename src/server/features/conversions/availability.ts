import { fail } from '../../http/errors.js';
import { sandboxProblem } from '../../platform/sandbox/index.js';
import type { Settings } from '../../settings/index.js';
import { type FormatGroup, groups } from './groups.js';

const isOutside = (group: FormatGroup): boolean => group.engine.needs.length > 0;

const sandboxRemedy = (problem: string): string =>
  `provide a sandbox (${problem}), or set HOLDFAST_UNSANDBOXED_ENGINES=on`;

/** What the operator must do before this server can make `output` in `group`; nothing if it can. */
export async function unavailableReason(
  settings: Settings,
  group: FormatGroup,
  output: string,
  describeSandboxProblem = sandboxRemedy,
): Promise<string | undefined> {
  for (const need of group.engine.needs) {
    const applies = need.outputs?.includes(output) ?? true;
    if (applies && !(await need.isMet())) return `install the package ${need.packageName}`;
  }
  const problem = isOutside(group) && settings.unsandboxedEngines === 'off' && (await sandboxProblem());
  return problem ? describeSandboxProblem(problem) : undefined;
}

export async function allowsAnonymous(settings: Settings, group: FormatGroup): Promise<boolean> {
  return settings.anonymousConversions === 'on' && !(isOutside(group) && (await sandboxProblem()));
}

/** The groups, cut down to the outputs that this server can make. */
export async function availableGroups(settings: Settings): Promise<FormatGroup[]> {
  const available: FormatGroup[] = [];
  for (const group of groups) {
    const obstacles = await Promise.all(group.outputs.map((output) => unavailableReason(settings, group, output)));
    const outputs = group.outputs.filter((_, at) => !obstacles[at]);
    if (outputs.length > 0) available.push({ ...group, outputs });
  }
  return available;
}

/** The first group that has the pair and can run. Plain text is both a document and an ebook. */
export async function chooseGroup(settings: Settings, input: string, output: string): Promise<FormatGroup> {
  const readers = groups.filter(({ inputs }) => inputs.includes(input));
  const candidates = readers.filter(({ outputs }) => outputs.includes(output));
  if (candidates.length === 0) {
    const offered = [...new Set(readers.flatMap(({ outputs }) => outputs))].join(', ');
    const hint = offered ? `${input} converts to ${offered}` : `${input} is not an input format`;
    fail(422, `Unsupported conversion from ${input} to ${output}: ${hint}`);
  }
  const obstacles = await Promise.all(candidates.map((group) => unavailableReason(settings, group, output)));
  const message = `This server cannot convert ${input} to ${output}. Its operator must ${obstacles[0]}.`;
  return candidates[obstacles.indexOf(undefined)] ?? fail(503, { code: 'engine_unavailable', message });
}
