export { hashPagePassword, PasswordGate } from './password-gate.js';
