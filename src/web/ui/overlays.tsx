import { Fragment, type ReactNode } from 'react';
import { createStore } from './store.js';

const overlays = createStore<{ id: number; node: ReactNode }[]>([]);
let lastId = 0;

/** Shows a dialog from an event handler: `openDialog((close) => <FormDialog onClose={close} …/>)`. */
export function openDialog(render: (close: () => void) => ReactNode): void {
  const id = ++lastId;
  const close = () => overlays.set(overlays.get().filter((overlay) => overlay.id !== id));
  overlays.set([...overlays.get(), { id, node: render(close) }]);
}

export const closeDialogs = (): void => overlays.set([]);

export function Dialogs() {
  return overlays.use().map(({ id, node }) => <Fragment key={id}>{node}</Fragment>);
}
