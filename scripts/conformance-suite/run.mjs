// Runs each scenario that a revision requires of clients, and fails unless all pass with at least one check.
import { spawnSync } from 'node:child_process';
import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const REQUIRED = { '2025-11-25': 18, '2026-07-28': 32 };
const [suite, client, results] = process.argv.slice(2);

function scenariosOf(revision) {
  const list = readFileSync(join(suite, 'requirements', `${revision}.yaml`), 'utf8');
  const section = list.split(/^client:$/m)[1].split(/^\w/m)[0];
  return [...section.matchAll(/^ {2}- (\S+)/gm)].map((match) => match[1]);
}

function passes(revision, scenario) {
  const folder = join(results, revision, scenario);
  const flags = ['--scenario', scenario, '--spec-version', revision, '--output-dir', folder];
  const run = spawnSync(
    process.execPath,
    ['--require', join(import.meta.dirname, 'loopback.cjs'), join(suite, 'dist/index.js'), 'client', '--command', client, ...flags],
    { encoding: 'utf8' },
  );
  const checks = globSync(join(folder, '**/checks.json')).flatMap((file) => JSON.parse(readFileSync(file, 'utf8')));
  const good = checks.filter((check) => check.status === 'SUCCESS');
  const bad = checks.filter((check) => ['FAILURE', 'WARNING'].includes(check.status));
  const passed = run.status === 0 && good.length > 0 && bad.length === 0;
  console.log(`${passed ? 'pass' : 'FAIL'}  ${revision}  ${scenario}: ${good.length} of ${good.length + bad.length} checks`);
  for (const check of bad) console.log(`      ${check.id}: ${check.errorMessage ?? check.description}`);
  if (!passed && bad.length === 0) console.log(run.stderr.slice(-2000));
  return passed;
}

for (const [revision, required] of Object.entries(REQUIRED)) {
  const scenarios = scenariosOf(revision);
  const passed = scenarios.filter((scenario) => passes(revision, scenario)).length;
  console.log(`${revision}: ${passed} of ${required} required scenarios passed\n`);
  if (passed !== required || scenarios.length !== required) process.exitCode = 1;
}
