import semver from 'semver';
import { expect, test } from 'vitest';
import lock from '../../package-lock.json';

const { engines, dependencies } = lock.packages[''];
const oldestNode = semver.minVersion(engines.node).version;

test('every production dependency supports the oldest Node that Holdfast does', () => {
  const unfit = Object.entries(lock.packages)
    .filter(([, { dev, engines }]) => !dev && engines?.node && !semver.satisfies(oldestNode, engines.node))
    .map(([path, { version, engines }]) => `${path}@${version} needs Node ${engines.node}`);
  expect(unfit).toEqual([]);
});

// AWS drops Node 20 in a minor release, in January 2027.
test('the AWS SDK is held at releases that are known to support it', () => {
  const ranges = Object.entries(dependencies).filter(([name]) => name.startsWith('@aws-sdk/'));
  expect(ranges).not.toEqual([]);
  expect(ranges.filter(([, range]) => !semver.valid(range))).toEqual([]);
});
