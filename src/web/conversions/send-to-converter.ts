import { useEffect, useRef } from 'react';
import { useNavigate } from 'react-router';
import type { FileActionProps } from '../app/index.js';
import { useConversionQueue } from './workspace-queue.js';

/** Has no dialog of its own: the files appear on the Convert screen. */
export default function SendToConverter({ files, onClose }: FileActionProps) {
  const queue = useConversionQueue();
  const navigate = useNavigate();
  const isSent = useRef(false);
  useEffect(() => {
    if (isSent.current) return;
    isSent.current = true;
    queue.add(files);
    onClose();
    void navigate('/conversions');
  });
  return null;
}
