import { bundleServer } from './bundle-server.js';

export default async function setup() {
  process.env.TEST_SERVER_BUNDLE = await bundleServer();
}
