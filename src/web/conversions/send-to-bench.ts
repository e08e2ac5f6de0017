import { useEffect, useRef } from 'react';
import { useNavigate } from 'react-router';
import type { FileActionProps } from '../app/index.js';
import { useBench } from './workspace-bench.js';

/** Has no dialog of its own: the files appear on the Convert screen. */
export default function SendToBench({ files, onClose }: FileActionProps) {
  const [bench, navigate, isSent] = [useBench(), useNavigate(), useRef(false)];
  useEffect(() => {
    if (isSent.current) return;
    isSent.current = true;
    bench.add(files);
    onClose();
    void navigate('/conversions');
  });
  return null;
}
