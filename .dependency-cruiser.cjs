const core = ['accounts', 'workspaces', 'api-keys', 'plans', 'events', 'access'];
const content = ['buckets', 'files', 'uploads', 'scanning', 'signed-links', 'delivery'];
const features = (names) => `^src/server/features/(${names.join('|')})/`;

/** Code in `from` may import, of the project's own code, only what `allowed` matches. */
const only = (name, from, allowed) => ({
  name,
  severity: 'error',
  from: { path: from },
  to: { path: '^src/', pathNot: [from, '^src/contract/', ...allowed] },
});
const platform = '^src/server/(platform|settings)/';
const belowFeatures = [platform, '^src/server/http/', '^src/server/features/[^/]+\\.ts$'];

module.exports = {
  forbidden: [
    { name: 'no-cycles', severity: 'error', from: {}, to: { circular: true } },
    { name: 'resolvable', severity: 'error', from: {}, to: { couldNotResolve: true, path: '^\\.' } },
    only('contract-stands-alone', '^src/contract/', []),
    only('sdk-sees-contract', '^src/sdk/', []),
    only('browser-sees-sdk', '^src/widget/', ['^src/sdk/']),
    only('platform-knows-no-product', platform, []),
    only('http-sits-on-platform', '^src/server/http/', [platform]),
    only('core-features', features(core), belowFeatures),
    only('content-features', features(content), [features(core), ...belowFeatures]),
    only('features-below-app', '^src/server/features/', belowFeatures),
    {
      name: 'features-through-index',
      severity: 'error',
      from: { path: '^src/server/features/([^/]+)/' },
      to: { path: '^src/server/features/[^/]+/', pathNot: ['^src/server/features/$1/', '/features/[^/]+/index\\.ts$'] },
    },
    {
      name: 'no-node-in-browser',
      severity: 'error',
      from: { path: '^src/(contract|widget)/' },
      to: { dependencyTypes: ['core'] },
    },
  ],
  options: {
    parser: 'swc',
    doNotFollow: { path: 'node_modules' },
    // The parser cannot read JSX, so src/web/biome.json holds the same rules for that folder.
    exclude: { path: 'node_modules|^src/web/' },
  },
};
