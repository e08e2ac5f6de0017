import type { Feature, Services } from '../../feature.js';
import { deliveryObservers } from '../delivery/index.js';
import { backlogFolder, foldBacklog } from './fold-backlog.js';
import { analyticsRoutes } from './routes.js';
import { TrafficCounter } from './traffic-counter.js';
import { clearRollups, pruneRollups } from './windows.js';

export function analytics(services: Services): Feature {
  const counter = new TrafficCounter(services);
  deliveryObservers(services).push((delivered) => counter.count(delivered));
  return {
    routes: analyticsRoutes(services),
    flush: () => counter.flush(),
    chores: [foldBacklog(services), pruneRollups(services)],
    listeners: [clearRollups],
    stop: () => backlogFolder(services).close(),
  };
}
