/** A stretch of a resumable upload that has arrived and is on disk. */
export interface PieceRow {
  slot_id: string;
  /** From 0, without gaps. */
  position: number;
  /** The upload's offset after this piece. */
  end_offset: number;
  blob_id: string;
}

declare module '../../../platform/db/types.js' {
  interface Tables {
    tus_pieces: PieceRow;
  }
}
