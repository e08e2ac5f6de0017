/** The areas of src/server/features. Each may import from itself and from those before it. */
const areas = ['core', 'alerts', 'library', 'links', 's3', 'conversions', 'imports', 'intake', 'sharing', 'operator'];
const features = '^src/server/features';
/** A feature is a folder in an area. The areas `s3` and `conversions` are one feature each. */
const featureFolder = `${features}/(s3|conversions|(?!s3/|conversions/)[^/]+/[^/]+)/`;
const featureIndex = `${featureFolder}index\\.ts$`;

/** Code in `from` may import, of the project's own code, only what `allowed` matches. */
const only = (name, from, allowed) => ({
  name,
  severity: 'error',
  from: { path: from },
  to: { path: '^src/', pathNot: [from, '^src/contract/', ...allowed] },
});
const platform = '^src/server/(platform|settings)/';
const belowFeatures = [platform, '^src/server/http/', `${features}/[^/]+\\.ts$`];
const area = (name) => `${features}/${name}/`;

module.exports = {
  forbidden: [
    { name: 'no-cycles', severity: 'error', from: {}, to: { circular: true } },
    { name: 'resolvable', severity: 'error', from: {}, to: { couldNotResolve: true, path: '^\\.' } },
    only('contract-stands-alone', '^src/contract/', []),
    only('sdk-sees-contract', '^src/sdk/', []),
    only('browser-sees-sdk', '^src/widget/', ['^src/sdk/']),
    only('platform-knows-no-product', platform, []),
    only('http-sits-on-platform', '^src/server/http/', [platform]),
    ...areas.map((name, index) =>
      only(`${name}-imports-earlier-areas`, area(name), [...areas.slice(0, index).map(area), ...belowFeatures]),
    ),
    {
      name: 'features-live-in-areas',
      severity: 'error',
      from: {},
      to: { path: `${features}/[^/]+/`, pathNot: areas.map(area) },
    },
    {
      name: 'features-through-index',
      severity: 'error',
      from: { path: featureFolder },
      to: { path: featureFolder, pathNot: [`${features}/$1/`, featureIndex] },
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
