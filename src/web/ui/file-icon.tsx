import {
  File,
  FileArchive,
  FileCode,
  FileImage,
  FileMusic,
  FilePlay,
  FileSpreadsheet,
  FileText,
  Folder,
  type LucideIcon,
} from 'lucide-react';
import { cx } from './cx.js';

const kinds: [RegExp, LucideIcon, string][] = [
  [/^image\//, FileImage, 'text-[light-dark(#7c4dde,#b69cff)]'],
  [/^video\//, FilePlay, 'text-[light-dark(#c92a7b,#f78cc0)]'],
  [/^audio\//, FileMusic, 'text-warning'],
  [/pdf$/, FileText, 'text-danger'],
  [/csv|spreadsheet|excel/, FileSpreadsheet, 'text-success'],
  [/word|opendocument|presentation|rtf/, FileText, 'text-[light-dark(#1c64d9,#7db1ff)]'],
  [/zip|tar$|compressed|rar/, FileArchive, 'text-muted'],
  [/json|xml|html|css|javascript/, FileCode, 'text-muted'],
  [/^text\//, FileText, 'text-muted'],
];

export function FileIcon({ contentType, className }: { contentType: string; className?: string }) {
  const [, Icon = File, colour = 'text-muted'] = kinds.find(([pattern]) => pattern.test(contentType)) ?? [];
  return <Icon className={cx(colour, className)} />;
}

export const FolderIcon = ({ className }: { className?: string }) => (
  <Folder className={cx('fill-accent/20 text-accent', className)} />
);
