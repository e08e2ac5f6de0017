import { type Engine, runChild } from './engine.js';

export const images: Engine = { name: 'sharp', needs: [], convert: (task) => runChild('image', task) };
