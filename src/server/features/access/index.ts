export { createAuthorize } from './authorize.js';
export { deliveryGate, restrictsCountries } from './delivery-gate.js';
