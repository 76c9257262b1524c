import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { workspaceMembers } from '../dist/discovery/workspace.js';
import { folder, shell } from './support.js';

const PACKAGES = ['apps/web', 'libs/a', 'libs/a/node_modules/c', 'libs/a/test/d', 'libs/b', 'my tools/#1'];

function workspaceWith(file, text) {
  const root = mkdtempSync(join(folder, 'workspace (1)-'));
  for (const path of PACKAGES) {
    mkdirSync(join(root, path), { recursive: true });
    writeFileSync(join(root, path, 'package.json'), '{}');
  }
  writeFileSync(join(root, file), text);
  return root;
}

test.each([
  ['pnpm-workspace.yaml', 'packages:\n  - libs/* # ours\nother:\n  - apps/*', ['libs/a', 'libs/b']],
  ['pnpm-workspace.yaml', "packages: ['libs/**', '!**/test/**']", ['libs/a', 'libs/b']],
  ['pnpm-workspace.yaml', "packages: ['./libs/*/', '!./libs/a']", ['libs/b']],
  ['pnpm-workspace.yaml', '"packages":\n- "my tools/#1"', ['my tools/#1']],
  ['pnpm-workspace.yaml', "all: &all ['{apps,libs}/*']\npackages: *all", ['apps/web', 'libs/a', 'libs/b']],
  ['pnpm-workspace.yaml', '# nothing yet', []],
  ['package.json', '{ "workspaces": ["apps/*", "libs/b", "absent/*"] }', ['apps/web', 'libs/b']],
  ['package.json', '{ "workspaces": { "packages": ["apps/*"] } }', ['apps/web']],
])('a %s with %j has the members %j', async (file, text, members) => {
  const root = workspaceWith(file, text);
  const found = await workspaceMembers(join(root, 'libs/a'));
  expect(found.map((path) => relative(root, path))).toEqual(members);
});

test("a workspace file that isn't YAML is skipped with a warning", () => {
  const cwd = workspaceWith('pnpm-workspace.yaml', 'packages: [libs/*');
  expect(shell('warpdock run add 1 2', { cwd })).toMatchObject({
    status: 0,
    stdout: '3\n',
    stderr: expect.stringMatching(/skipped the workspace in .*pnpm-workspace\.yaml/),
  });
});
