// A bundler moves a package's JavaScript away from its binaries. This file writes the advice on how to prevent that.
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { dependenciesOf, manifestOf, nearestWith } from './manifest.js';

/** `bundleUrl` is the bundle's `import.meta.url`, which a CommonJS bundle doesn't have. */
export function bundlerAdvice(bundleUrl: string | undefined): string {
  const patterns = externalsOf(bundleUrl);
  const flags = patterns.map((name) => `--external:${name}`).join(' ');
  return (
    `Leave ${patterns.join(' and ')} out of the bundle, and deploy node_modules beside it. With esbuild, add ` +
    `\`${flags}\`. With webpack, list the packages in \`externals\`, and with Next.js in \`serverExternalPackages\`.`
  );
}

/** Bundled code no longer knows its package's name, so the names come from the project's dependencies. */
function externalsOf(bundleUrl: string | undefined): string[] {
  const bundle = bundleUrl?.startsWith('file:') ? fileURLToPath(bundleUrl) : process.argv[1];
  for (const start of [...(bundle ? [dirname(bundle)] : []), process.cwd()]) {
    const project = nearestWith('package.json', start);
    const names = (project ? dependenciesOf(project) : []).flatMap(([name, folder]) => {
      if (name.startsWith('@warpdock/')) return '@warpdock/*';
      // The git install is one package with this name.
      return name === 'warpdock' || manifestOf(folder).warpdock !== undefined ? name : [];
    });
    if (names.length > 0)
      return [...new Set([...(names.includes('warpdock') ? [] : ['@warpdock/*']), ...names])];
  }
  return ['@warpdock/*'];
}
